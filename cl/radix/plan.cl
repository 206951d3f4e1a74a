// One work-group a span: makes it a segment, with digits chosen from a sample. A sample only steers the work.

#define SAMPLES_A_SCATTERED_DIGIT 128
#define SAMPLES_A_DEALT_DIGIT 16
#define MOST_SAMPLES_PASSED 4u

// Even rows need no list, and no tally that the host has cleared.
INLINE uint reserve(Io io, Pass pass, uint list, uint amount) {
  return pass.spans == EVEN_ROWS ? get_group_id(0) * amount : atomic_add(&io.tally[list], amount);
}

// Reserves its entries among the tiles, the digits and the table.
INLINE Segment open_segment(Io io, Pass pass, local uint* reserved) {
  uint t = get_local_id(0), number = get_group_id(0);
  Span span = {number * io.job.row_length, io.job.row_length, number, 0};
  if (pass.spans != EVEN_ROWS) span = (pass.dealing ? LIST(Span, medium_spans) : LIST(Span, long_spans))[number];
  uint digits = clamp(ceil_div(span.count, pass.digit_items), pass.least_digits, pass.most_digits);
  uint tiles = pass.dealing ? ceil_div(span.count, DEAL_TILE) : ceil_div(span.count, SCATTER_TILE);
  if (pass.spans == EVEN_ROWS && number == 0 && t < TALLIES) io.tally[t] = t == TILES ? io.job.rows * tiles : 0;
  uint entries = t == 0 ? tiles : t == 1 ? digits + 1 : pass.dealing * tiles * digits;
  if (t < 3) reserved[t] = reserve(io, pass, TILES + t, entries);
  sync_group();
  for (uint i = t; i < tiles; i += PLAN_THREADS) LIST(uint, tiles)[reserved[0] + i] = number;
  return (Segment){
      .span = span, .tiles = reserved[0], .digits = reserved[1], .table = reserved[2], .digit_count = digits};
}

// The many spans of a list would keep the memory busy, so they are sampled in pairs, which mostly share a sector.
INLINE uint sample_place(uint number, uint samples, Span span, Pass pass, uint seed) {
  uint paired = pass.spans == LISTED_MEDIUM;
  return sampled_place(number >> paired, samples >> paired, span.count, seed) + (number & paired);
}

INLINE Item load_sample(Io io, Span span, uint place) {
  return load_item(io, span.start + min(place, span.count - 1), span.start);
}

// Reaches beyond the sample, since the keys do.
INLINE Line line_around(Key low, Key high, uint samples, uint digits, bool exact) {
  if (exact) {
    Key first = sub_sat(low, (digits - 1 - (high - low)) / 2);
    return exact_line(first, min(add_sat(first, (Key)digits - 1), LAST_KEY));
  }
  Key margin = (high - low) >> (31 - clz(samples / 4));
  return line_over(sub_sat(low, margin), min(add_sat(high, margin), LAST_KEY), digits);
}

// A line fits unless a digit has more of the sample than chance explains, and more than a long leaf would hold.
INLINE bool line_fits(const Item* sample, uint samples, Segment segment, local uint* counts,
                      local GroupScratch* group) {
  counts[get_local_id(0)] = 0;
  sync_group();
  FOR_PLACED(j, samples, atomic_inc(&counts[bin_of(segment.line, sample[j].key)]));
  sync_group();
  float mean = (float)samples / segment.digit_count;
  float most = max(mean + 4.5f * sqrt(mean), 0.7f * LONG_LEAF_ITEMS * samples / segment.span.count);
  return group_count(counts[get_local_id(0)] > most, PLAN_THREADS, group) == 0;
}

// A few samples a digit give uneven digits. So a bound moves towards the middle of its neighbours, if keys differ
// there and it passes only a few samples. That keeps the bounds in order.
INLINE Item evened_bound(local const Item* sample, uint samples, uint digits, uint digit) {
  uint place = digit * samples / digits, step = samples / digits, reach = min(step / 2, MOST_SAMPLES_PASSED);
  Item bound = sample[place];
  Key key = hadd(bound.key, hadd(sample[place - step].key, sample[min(place + step, samples - 1)].key));
  bool alone = sample[place - 1].key < bound.key && bound.key < sample[min(place + 1, samples - 1)].key;
  return choose(alone && sample[place - reach].key < key && key < sample[place + reach].key, item_of(key), bound);
}

// Without indices, a key that would be two bounds gets the digit between them.
INLINE Item sampled_bound(local const Item* sample, uint samples, uint digits, uint digit) {
  if (digit == 0) return item_of(0);
  Item bound = evened_bound(sample, samples, digits, digit);
  bool repeats = !INDEXED && digit > 1 && bound.key == sample[(digit - 1) * samples / digits].key;
  bound.key += repeats && bound.key < LAST_KEY;
  return bound;
}

// A rarer key does better to share a leaf with its neighbours.
INLINE bool holds_one_frequent_key(local const Item* sample, uint samples, uint digits, uint digit) {
  Key key = sampled_bound(sample, samples, digits, digit).key;
  Key last = digit + 1 < digits ? sampled_bound(sample, samples, digits, digit + 1).key - 1 : LAST_KEY;
  return !INDEXED && key == last && key == sample[min((2 * digit + 3) * samples / (2 * digits), samples - 1)].key;
}

// Each thread looks at one item, the next, and one far ahead.
INLINE void judge_neighbours(Segment* segment, const Item* probes, Io io, Pass pass, local const Item* tree,
                             local GroupScratch* group) {
  uint digits[DIGIT_BATCH];
  find_digits(digits, probes, *segment, tree);
  uint near = group_count(digits[0] == digits[1], PLAN_THREADS, group);
  segment->crowded = near > PLAN_THREADS / 4;
  if (pass.dealing) return;
  // Counting goes by runs of neighbours, which say little if they cluster.
  uint far = group_count(digits[0] == digits[2], PLAN_THREADS, group);
  segment->stride = near > far + PLAN_THREADS / 8 ? 1 : pass.stride;
  bool falls = group_count(before(probes[1], probes[0]), PLAN_THREADS, group) > 0;
  bool rises = group_count(before(probes[0], probes[1]), PLAN_THREADS, group) > 0;
  // Keys that are all equal are quicker to fill than to copy.
  segment->order = !io.job.from_input || falls == rises ? UNORDERED : rises ? IN_ORDER : REVERSED;
}

kernel GROUP_SIZE(PLAN_THREADS) void plan(RADIX_PARAMETERS) {
  Io io = IO;
  TILE_MEMORY(PLAN_THREADS);
  local uint reserved[3];
  if (pass.spans == LISTED_MEDIUM && get_group_id(0) >= io.tally[MEDIUM_SPANS]) return;
  Segment segment = open_segment(io, pass, reserved);
  uint digit = get_local_id(0), digits = segment.digit_count, seed = pass.seed + segment.span.start;
  uint wanted = digits * (pass.dealing ? SAMPLES_A_DEALT_DIGIT : SAMPLES_A_SCATTERED_DIGIT);
  uint samples = min(wanted, (uint)(PLAN_THREADS * RUN));

  Item items[RUN], probes[DIGIT_BATCH];
  UNROLLED for (int j = 0; j < RUN; j++)
    items[j] = load_sample(io, segment.span, sample_place(held_place(j, samples), samples, segment.span, pass, seed));
  uint probed = sampled_place(digit / ROW, PLAN_THREADS / ROW, segment.span.count, seed) + digit % ROW;
  UNROLLED for (int j = 0; j < DIGIT_BATCH; j++)
    probes[j] = load_sample(io, segment.span, add_sat(probed, j < 2 ? j : ROW * pass.stride));
  encode_items(items, RUN, io);
  encode_items(probes, DIGIT_BATCH, io);

  Key low, high;
  fit_range(&low, &high, items, PLAN_THREADS, &group);
  bool exact = !INDEXED & (digits > 2) & (high - low < digits - 2);
  segment.line = line_around(low, high, samples, digits, exact);
  segment.by_bounds = !(line_fits(items, samples, segment, bins, &group) & (bool)pass.lines) && !exact;

  // An exact line's ends also take the keys beyond them.
  Item bound = item_of(segment.line.low + digit);
  Key last = segment.line.high - segment.line.low;
  bool filled = exact && digit <= last && (digit > 0 || bound.key == 0) && (digit < last || bound.key == LAST_KEY);
  if (segment.by_bounds) {
    sort_tile(items, samples, PLAN_THREADS, tile, bins, &group);
    sync_group();
    bound = sampled_bound(tile, samples, digits, min(digit, digits - 1));
    filled = holds_one_frequent_key(tile, samples, digits, min(digit, digits - 1));
    KEEP_BRANCHES_APART;
  }
  if (digit < digits) {
    LIST(Item, bounds)[segment.digits + digit] = bound;
    LIST(uchar, fates)[segment.digits + digit] = filled ? FILLED : MOVED;
    LIST(uint, counters)[segment.digits + digit] = 0;
  }
  segment.all_move = group_count(filled, PLAN_THREADS, &group) == 0 && (pass.dealing || io.job.limit == NO_LIMIT);
  sync_group();
  plant_bounds(tile, io, pass, segment, PLAN_THREADS);
  sync_group();
  judge_neighbours(&segment, probes, io, pass, tile, &group);
  if (digit == 0) {
    LIST(uint, counters)[segment.digits + digits] = 0;
    LIST(Segment, segments)[get_group_id(0)] = segment;
  }
  KEEP_BRANCHES_APART;
}
