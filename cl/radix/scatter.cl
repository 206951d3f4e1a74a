// One work-group a tile: groups its keys by digit in local memory, claims room in each bucket with one global atomic,
// and writes each digit's keys together. The order within a bucket is arbitrary, so no group waits for another.

// For keys beyond the tile's end, and those of a bucket that is filled instead.
#define NO_DIGIT DIGITS

typedef struct {
  Item items[TILE_ITEMS];
  uint positions[DIGITS];  // First each digit's count, then its next free place in `items`.
  uint4 runs[DIGITS];      // Its start and end in `items`, the offset from there to the target, and its misalignment.
  Key tree[DIGITS];
  uchar filled[DIGITS];
  GroupScratch group;
} ScatterMemory;

// Here and below, `plain` says at compile time that the tile is whole and takes its digits from a line.
INLINE void find_digits(uint* digits, const Item* items, bool plain, int left, Segment segment,
                        local const ScatterMemory* memory) {
  if (!plain && segment.by_bounds) {
    search_digits(digits, items, SCATTER_ITEMS, memory->tree, segment.digit_bits);
    UNROLLED for (int j = 0; j < SCATTER_ITEMS; j++) if (memory->filled[digits[j]]) digits[j] = NO_DIGIT;
  } else {
    UNROLLED for (int j = 0; j < SCATTER_ITEMS; j++) digits[j] = line_digit(segment, items[j].key);
  }
  UNROLLED for (int j = 0; j < SCATTER_ITEMS; j++) if (j * SCATTER_THREADS >= left) digits[j] = NO_DIGIT;
}

INLINE void group_by_digit(const Item* items, const uint* digits, bool plain, global uint* cursors,
                           local ScatterMemory* memory) {
  uint t = get_local_id(0);
  UNROLLED for (int j = 0; j < SCATTER_ITEMS; j++)
    if (plain || digits[j] != NO_DIGIT) atomic_inc(&memory->positions[digits[j]]);
  sync_group();

  uint count = t < DIGITS ? memory->positions[t] : 0;
  uint claimed = count > 0 ? atomic_add(&cursors[t], count) : 0;
  uint position = group_prefix_sum(count, SCATTER_THREADS, &memory->group);
  if (t < DIGITS) memory->positions[t] = position;
  sync_group();

  UNROLLED for (int j = 0; j < SCATTER_ITEMS; j++)
    if (plain || digits[j] != NO_DIGIT) memory->items[atomic_inc(&memory->positions[digits[j]])] = items[j];
  if (t < DIGITS) memory->runs[t] = (uint4)(position, position + count, claimed - position, claimed % SECTOR);
  sync_group();
}

// A row of threads writes one digit's keys, starting on a sector of the target.
INLINE void write_runs(global Stored* target, uint digit_bits, local const ScatterMemory* memory) {
  uint t = get_local_id(0);
#pragma unroll 1
  for (uint digit = t / ROW; digit < 1 << digit_bits; digit += SCATTER_THREADS / ROW) {
    uint4 run = memory->runs[digit];
    int start = run.x, end = run.y, at = start + t % ROW - run.w;
    if (at >= start && at < end) store_item(target, run.z + at, memory->items[at]);
    at += ROW;
    if (at < end) store_item(target, run.z + at, memory->items[at]);
#pragma unroll 1
    for (at += ROW; at < end; at += 4 * ROW) {
      UNROLLED for (int j = 0; j < 4; j++)
        if (at + j * ROW < end) store_item(target + (run.z + at), j * ROW, memory->items[at + j * ROW]);
    }
  }
}

INLINE void gather_tile(global const Stored* source, global uchar* scratch, Pass pass, Span span, Segment segment,
                        bool plain, local ScatterMemory* memory) {
  uint t = get_local_id(0);
  int left = plain ? ALL_PRESENT : span.count - t;
  Item items[SCATTER_ITEMS];
  uint digits[SCATTER_ITEMS];
  load_items(items, SCATTER_ITEMS, source + span.start + t, SCATTER_THREADS, left);
  if (t < DIGITS) memory->positions[t] = 0;
  if (!plain && segment.by_bounds && t < 1 << segment.digit_bits) {
    Line line = bucket_line(segment, LIST(Key, bounds), t);
    plant_bound(memory->tree, segment.digit_bits, t, line.low);
    memory->filled[t] = holds_one_key(line);
  }
  sync_group();

  if (!pass.encoded) encode_items(items, SCATTER_ITEMS, pass.order);
  find_digits(digits, items, plain, left, segment, memory);
  group_by_digit(items, digits, plain, LIST(uint, cursors) + segment.digits, memory);
}

kernel GROUP_SIZE(SCATTER_THREADS) void scatter(PASS_PARAMETERS) {
  local ScatterMemory memory;
  Segment segment = LIST(Segment, segments)[LIST(uint, tiles)[get_group_id(0)]];
  if (!segment.moves) return;
  uint skipped = (get_group_id(0) - segment.tiles) * TILE_ITEMS;
  Span tile = {segment.span.start + skipped, min(segment.span.count - skipped, (uint)TILE_ITEMS)};
  // Plain tiles are most of the work, and get a copy of the code with no checks in it.
  // Keep this kernel within 64 registers: with more, an H100 runs one group a unit and takes a third longer.
  if (tile.count == TILE_ITEMS && !segment.by_bounds) gather_tile(source, scratch, pass, tile, segment, true, &memory);
  else gather_tile(source, scratch, pass, tile, segment, false, &memory);
  write_runs(target, segment.digit_bits, &memory);
}
