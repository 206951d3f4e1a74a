// One work-group a tile: groups its keys by digit in local memory, claims room in each bucket with one global atomic,
// and writes each digit's keys together. The order within a bucket is arbitrary, so no group waits for another.

// For keys beyond the tile's end, and those of a bucket that is filled or dropped.
#define NO_DIGIT DIGITS

typedef struct {
  Item items[TILE_ITEMS];
  uint positions[DIGITS];  // First each digit's count, then its next free place in `items`.
  uint4 runs[DIGITS];      // Its start in `items`, its length in words, its start in the target, and its misalignment.
  Key tree[DIGITS];
  uchar stays[DIGITS];
  GroupScratch group;
} ScatterMemory;

// Here and below, `plain` says at compile time that the tile is whole, moves whole, and has its keys on a line.
INLINE void find_digits(uint* digits, const Item* items, bool plain, int left, Segment segment,
                        local const ScatterMemory* memory) {
  if (plain) {
    UNROLLED for (int j = 0; j < SCATTER_ITEMS; j++) digits[j] = line_digit(segment, items[j].key);
    return;
  }
  Key keys[SCATTER_ITEMS];
  split_keys(keys, items, SCATTER_ITEMS, segment);
  if (segment.by_bounds) {
    search_digits(digits, keys, SCATTER_ITEMS, memory->tree, segment.digit_bits);
  } else {
    UNROLLED for (int j = 0; j < SCATTER_ITEMS; j++) digits[j] = line_digit(segment, keys[j]);
  }
  UNROLLED for (int j = 0; j < SCATTER_ITEMS; j++) if (memory->stays[digits[j]]) digits[j] = NO_DIGIT;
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
  if (t < DIGITS)
    memory->runs[t] = (uint4)(position, count * ITEM_WORDS, claimed, claimed * ITEM_WORDS % (32 / sizeof(Word)));
  sync_group();
}

// A row of threads writes one digit's items, starting on a sector of the target.
INLINE void write_runs(global Packed* target, uint digit_bits, local const ScatterMemory* memory) {
  uint t = get_local_id(0);
#pragma unroll 1
  for (uint digit = t / ROW; digit < 1 << digit_bits; digit += SCATTER_THREADS / ROW) {
    uint4 run = memory->runs[digit];
    int at = t % ROW - run.w, left = run.y - at;
    local const TileWord* from = (local const TileWord*)(memory->items + run.x) + at;
    global Word* to = (global Word*)(target + run.z) + at;
    if (at >= 0 && left > 0) to[0] = from[0];
    if (left > ROW) to[ROW] = from[ROW];
#pragma unroll 1
    for (int i = 2 * ROW; i < left; i += 4 * ROW) FOR_PRESENT(j, 4, ROW, left - i) to[i + j * ROW] = from[i + j * ROW];
  }
}

INLINE void gather_tile(Io io, Pass pass, uint start, uint count, Segment segment, bool plain,
                        local ScatterMemory* memory) {
  uint t = get_local_id(0);
  int left = plain ? ALL_PRESENT : count - t;
  Item items[SCATTER_ITEMS];
  uint digits[SCATTER_ITEMS];
  // Only the first level reads the input, and its segments are whole rows.
  load_items(items, SCATTER_ITEMS, io, start + t, segment.span.start, SCATTER_THREADS, left);
  if (t < DIGITS) memory->positions[t] = 0;
  if (!plain && t < 1 << segment.digit_bits) {
    bool stays = t >= segment.kept_digits;
    if (segment.by_bounds) {
      Line line = bucket_line(segment, LIST(Key, bounds), t);
      plant_bound(memory->tree, segment.digit_bits, t, line.low);
      stays |= is_filled(line);
    }
    memory->stays[t] = stays;
  }
  sync_group();

  encode_items(items, SCATTER_ITEMS, io);
  find_digits(digits, items, plain, left, segment, memory);
  group_by_digit(items, digits, plain, LIST(uint, cursors) + segment.digits, memory);
}

kernel GROUP_SIZE(SCATTER_THREADS) void scatter(RADIX_PARAMETERS) {
  Io io = IO;
  local ScatterMemory memory;
  Segment segment = LIST(Segment, segments)[LIST(uint, tiles)[get_group_id(0)]];
  if (!segment.moves) return;
  uint skipped = (get_group_id(0) - segment.tiles) * TILE_ITEMS;
  uint start = segment.span.start + skipped, count = min(segment.span.count - skipped, (uint)TILE_ITEMS);
  // Plain tiles are most of the work, and get a copy of the code with no checks in it.
  // Keep this kernel within 64 registers: with more, an H100 runs one group a unit and takes a third longer.
  if (count == TILE_ITEMS && !segment.by_bounds && !segment.span.by_index && io.job.limit == NO_LIMIT)
    gather_tile(io, pass, start, count, segment, true, &memory);
  else
    gather_tile(io, pass, start, count, segment, false, &memory);
  write_runs(io.target, segment.digit_bits, &memory);
}
