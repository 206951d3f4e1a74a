// Counts the keys of each digit, and of each next digit within it. A work-group takes a share of the uncounted tiles.

#define BATCH (COUNT_THREADS * COUNT_ITEMS)

// Local counters have 16 bits, two to a word. A thread that sees a top bit set moves it to the global counter before
// its next batch, so a counter gains less than 2^15 meanwhile and cannot overflow.
#define TOP_BITS 0x80008000u
#if BATCH > 0x4000
#error "a batch could overflow a local counter"
#endif

typedef struct {
  uint pairs[1 << (COUNTER_BITS - 1)];
  Key tree[DIGITS], lows[DIGITS];
  uint slopes[DIGITS];  // scale << 8 | shift
} CountMemory;

INLINE uint add_to_counter(local uint* pairs, uint bin, uint amount) {
  return atomic_add(&pairs[bin / 2], amount << bin % 2 * 16);
}

// Bounds often mean a few frequent keys. Where there is room, threads share out 2^COPY_BITS copies of each counter.
#define COPY_BITS 4
INLINE uint copy_bits(Segment segment) { return segment.by_bounds && segment.next_bits == 0 ? COPY_BITS : 0; }

INLINE void publish_pair(global uint* counters, Segment segment, uint pair, uint packed) {
  if (packed & 0xffff) atomic_add(&counters[2 * pair >> copy_bits(segment)], packed & 0xffff);
  if (packed >> 16) atomic_add(&counters[(2 * pair + 1) >> copy_bits(segment)], packed >> 16);
}

INLINE void find_bins(uint* bins, const Key* keys, Segment segment, local const CountMemory* memory) {
  if (segment.by_bounds) {
    search_digits(bins, keys, COUNT_ITEMS, memory->tree, segment.digit_bits);
    if (segment.next_bits == 0) {
      UNROLLED for (int j = 0; j < COUNT_ITEMS; j++)
        bins[j] = bins[j] << COPY_BITS | get_local_id(0) % (1 << COPY_BITS);
      return;
    }
    UNROLLED for (int j = 0; j < COUNT_ITEMS; j++) {
      uint slope = memory->slopes[bins[j]];
      Line line = {memory->lows[bins[j]], LAST_SPLIT_KEY, slope & 0xff, slope >> 8};
      bins[j] = (bins[j] << segment.next_bits) + bin_within(line, keys[j]);
    }
  } else {
    UNROLLED for (int j = 0; j < COUNT_ITEMS; j++) bins[j] = bin_of(segment.line, keys[j]);
  }
}

INLINE void count_batch(Io io, uint first, int left, Segment segment, local CountMemory* memory,
                        global uint* counters) {
  Item items[COUNT_ITEMS];
  Key keys[COUNT_ITEMS];
  uint bins[COUNT_ITEMS];
  load_items(items, COUNT_ITEMS, io, first, 0, ROW, left);
  encode_items(items, COUNT_ITEMS, io);
  split_keys(keys, items, COUNT_ITEMS, segment);
  find_bins(bins, keys, segment, memory);

  // Threads that add to one counter wait for each other, so repeats of the first bin are added together.
  uint repeats = 0, seen = 0;
  FOR_PRESENT(j, COUNT_ITEMS, ROW, left) {
    if (bins[j] == bins[0]) repeats++;
    else seen |= add_to_counter(memory->pairs, bins[j], 1);
  }
  seen |= add_to_counter(memory->pairs, bins[0], repeats);
  if (seen & TOP_BITS) {
    FOR_PRESENT(j, COUNT_ITEMS, ROW, left)
      publish_pair(counters, segment, bins[j] / 2, atomic_and(&memory->pairs[bins[j] / 2], ~TOP_BITS) & TOP_BITS);
  }
}

INLINE void count_span(Io io, uint start, uint count, Segment segment, local CountMemory* memory,
                       global uint* counters) {
  // A thread's keys lie close together, so on ordered input they share a bin.
  uint t = get_local_id(0), first = t / ROW * ROW * COUNT_ITEMS + t % ROW;
  for (; count >= BATCH; count -= BATCH, start += BATCH)
    count_batch(io, start + first, ALL_PRESENT, segment, memory, counters);
  if (first < count) count_batch(io, start + first, count - first, segment, memory, counters);
}

// Looks at `count` keys, each beside the one that follows it.
INLINE void check_order(Io io, uint start, uint count, global uint* in_order) {
  bool descent = false;
  for (long i = get_local_id(0); i < count && !descent; i += 4 * COUNT_THREADS)
    descent = descents(io, start + i, 4, COUNT_THREADS, min(count - i, (long)INT_MAX));
  if (descent) atomic_and(in_order, 0);
}

kernel GROUP_SIZE(COUNT_THREADS) void count(RADIX_PARAMETERS) {
  Io io = IO;
  local CountMemory memory;
  uint t = get_local_id(0);
  uint next = get_group_id(0) * (ulong)pass.uncounted_tile_count / get_num_groups(0);
  uint end = (get_group_id(0) + 1) * (ulong)pass.uncounted_tile_count / get_num_groups(0);
  while (next < end) {
    uint index = LIST(uint, uncounted_tiles)[next];
    Segment segment = LIST(Segment, segments)[index];
    uint skipped = (next - segment.uncounted_tiles) * TILE_ITEMS;
    uint keys = min((ulong)(end - next) * TILE_ITEMS, (ulong)(segment.span.count - skipped));
    uint pairs = 1 << (segment.digit_bits + segment.next_bits + copy_bits(segment) - 1);
    global uint* counters = LIST(uint, counters) + segment.counters;

    for (uint i = t; i < pairs; i += COUNT_THREADS) memory.pairs[i] = 0;
    if (segment.by_bounds && t < 1 << segment.digit_bits) {
      Line line = bucket_line(segment, LIST(Key, bounds), t);
      plant_bound(memory.tree, segment.digit_bits, t, line.low);
      memory.lows[t] = line.low;
      memory.slopes[t] = line.scale << 8 | line.shift;
    }
    uint start = segment.span.start + skipped, followed = min(keys, segment.span.count - skipped - 1);
    if (segment.looks_in_order) check_order(io, start, followed, LIST(uint, in_order) + index);
    sync_group();
    count_span(io, start, keys, segment, &memory, counters);
    sync_group();
    for (uint i = t; i < pairs; i += COUNT_THREADS) publish_pair(counters, segment, i, memory.pairs[i]);
    next += ceil_div(keys, TILE_ITEMS);
  }
}
