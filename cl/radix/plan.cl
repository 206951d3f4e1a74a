// One work-group a segment: lists its tiles and, unless its parent has counted it, chooses its digits from a sample.

// A line fits if no WINDOW neighbours in the sorted sample lie much closer together than average.
#define WINDOW 128
#define LEAST_SPREAD 0.6f

INLINE uint scramble(uint x) {
  x = (x ^ x >> 16) * 0x85ebca6bu;
  x = (x ^ x >> 13) * 0xc2b2ae35u;
  return x ^ x >> 16;
}

INLINE void set_all(global uint* entries, uint count, uint value) {
  for (uint i = get_local_id(0); i < count; i += PLAN_THREADS) entries[i] = value;
}

INLINE bool is_crowded(local const Item* sample, uint samples) {
  float least = (float)(sample[samples - 1].key - sample[0].key) * (LEAST_SPREAD * WINDOW) / samples;
  bool crowded = false;
  for (uint i = get_local_id(0); i + WINDOW < samples; i += PLAN_THREADS)
    crowded |= (float)(sample[i + WINDOW].key - sample[i].key) < least;
  return crowded;
}

// Reaches a little beyond the sample, since the keys do.
INLINE Line sample_line(Key low, Key high, uint samples, uint bins) {
  Key margin = (high - low) / (samples / 8);
  return line_over(sub_sat(low, margin), min(add_sat(high, margin), LAST_SPLIT_KEY), bins);
}

// Some sampled key always ends up apart from the others or in a digit of its own, so every level makes progress.
INLINE Key sample_bound(local const Item* sample, uint samples, uint digit_bits, uint digit) {
  uint last_digit = (1 << digit_bits) - 1;
  Key low = sample[0].key;
  if (digit == 0) return 0;
  if (sample[samples - 1].key - low <= last_digit)
    return min(sub_sat(low, (Key)1), LAST_SPLIT_KEY - last_digit) + digit;
  Key bound = sample[digit * samples >> digit_bits].key;
  bool repeats = digit > 1 && bound == sample[(digit - 1) * samples >> digit_bits].key;
  return bound + (repeats && bound < LAST_SPLIT_KEY);
}

kernel GROUP_SIZE(PLAN_THREADS) void plan(RADIX_PARAMETERS) {
  Io io = IO;
  TILE_MEMORY(PLAN_THREADS);
  uint t = get_local_id(0), index = get_group_id(0);
  global Segment* listed = LIST(Segment, segments) + index;
  Span span = listed->span;
  if (index == 0 && t < TALLIES) io.tally[t] = 0;
  set_all(LIST(uint, tiles) + listed->tiles, ceil_div(span.count, TILE_ITEMS), index);
  if (listed->counted) return;

  uint digit_bits = listed->digit_bits;
  set_all(LIST(uint, uncounted_tiles) + listed->uncounted_tiles, ceil_div(span.count, TILE_ITEMS), index);
  set_all(LIST(uint, counters) + listed->counters, 1 << (digit_bits + listed->next_bits), 0);

  // The seed is new for every job, so no input can be built to mislead the sample.
  uint samples = min((uint)(PLAN_THREADS * RUN), (uint)WINDOW << digit_bits), salt = scramble(pass.seed + index);
  Item items[RUN];
  UNROLLED for (uint j = 0; j < RUN; j++) {
    uint number = min(j * PLAN_THREADS + t, samples - 1);
    items[j] = load_item(io, span.start + mul_hi(scramble(salt + number), span.count), 0);
  }
  encode_items(items, RUN, io);
  UNROLLED for (uint j = 0; j < RUN; j++) items[j] = item_of(split_key(items[j], span.by_index));
  sort_tile(items, samples, false, PLAN_THREADS, tile, bins, &group);
  sync_group();

  Key low = tile[0].key, high = tile[samples - 1].key;
  uint buckets = min(wanted_buckets(span.count), 1u << (digit_bits + listed->next_bits));
  bool by_bounds = group_count(is_crowded(tile, samples), PLAN_THREADS, &group) > 0 || high - low < buckets;
  bool descent = !io.job.from_input || descents(io, span.start + mul_hi(scramble(salt - t), span.count - 1), 1, 1, 1);
  // Keys that are all equal are quicker to fill than to copy.
  bool looks_in_order = group_count(descent || (!INDEXED & (low == high)), PLAN_THREADS, &group) == 0;
  for (uint digit = t; digit < 1 << digit_bits; digit += PLAN_THREADS)
    LIST(Key, bounds)[listed->digits + digit] = sample_bound(tile, samples, digit_bits, digit);
  if (t == 0) {
    listed->looks_in_order = LIST(uint, in_order)[index] = looks_in_order;
    listed->by_bounds = by_bounds;
    listed->line = sample_line(low, high, samples, buckets);
  }
}
