// Before a scatter: counts the items of each digit, or only a share of them, and gives each bucket its room.

#define COUNT_ITEMS (KEY_BITS == 64 ? 8 : 16)
#define CHECK_ITEMS 8

// Counts one run of ROW items, chosen at random, of every `stride` such runs.
INLINE void count_items(Io io, Pass pass, Segment segment, uint skipped, uint count, local const Item* tree,
                        local uint* counts) {
  uint t = get_local_id(0), stride = segment.stride, step = PLAN_THREADS * stride;
  for (uint batch = 0; batch < ceil_div(count, step * COUNT_ITEMS); batch++) {
    uint run = batch * step * COUNT_ITEMS + t / ROW * ROW * stride;
    uint place = run + mul_hi(scramble(pass.seed + skipped + run), stride) * ROW + t % ROW;
    int left = min(sub_sat(count, place), (uint)INT_MAX);
    Item items[COUNT_ITEMS];
    uint digits[DIGIT_BATCH];
    load_items(items, COUNT_ITEMS, io, segment.span.start + skipped + place, segment.span.start, step, left);
    encode_items(items, COUNT_ITEMS, io);
    UNROLLED for (int j = 0; j < COUNT_ITEMS; j += DIGIT_BATCH) {
      find_digits(digits, items + j, segment, tree);
      UNROLLED for (int i = 0; i < DIGIT_BATCH; i++)
        atomic_inc(&counts[(int)((j + i) * step) < left ? digits[i] : SCATTER_DIGITS]);
    }
  }
}

// Whether this thread finds one of `count` items that is on the wrong side of the one that follows it.
INLINE bool finds_disorder(Io io, uint start, uint count, bool reversed) {
  bool found = false;
  for (long i = get_local_id(0); i < count && !found; i += PLAN_THREADS * CHECK_ITEMS) {
    Item low[CHECK_ITEMS], high[CHECK_ITEMS];
    int left = min(count - i, (long)INT_MAX);
    load_items(low, CHECK_ITEMS, io, start + i + reversed, 0, PLAN_THREADS, left);
    load_items(high, CHECK_ITEMS, io, start + i + !reversed, 0, PLAN_THREADS, left);
    encode_items(low, CHECK_ITEMS, io);
    encode_items(high, CHECK_ITEMS, io);
    FOR_PRESENT(j, CHECK_ITEMS, PLAN_THREADS, left) found |= before(high[j], low[j]);
  }
  return found;
}

// A work-group takes an equal share of all the tiles.
kernel GROUP_SIZE(PLAN_THREADS) void count(RADIX_PARAMETERS) {
  Io io = IO;
  local Item tree[SCATTER_DIGITS];
  local uint counts[SCATTER_DIGITS + 1];  // The last is for places beyond the end.
  uint t = get_local_id(0);
  uint next = get_group_id(0) * (ulong)io.tally[TILES] / get_num_groups(0);
  uint end = (get_group_id(0) + 1) * (ulong)io.tally[TILES] / get_num_groups(0);
  while (next < end) {
    Segment segment = LIST(Segment, segments)[LIST(uint, tiles)[next]];
    uint skipped = (next - segment.tiles) * SCATTER_TILE, rest = segment.span.count - skipped;
    uint count = min((ulong)(end - next) * SCATTER_TILE, (ulong)rest);
    if (t < SCATTER_DIGITS) counts[t] = 0;
    plant_bounds(tree, io, pass, segment, PLAN_THREADS);
    if (segment.order != UNORDERED &&
        finds_disorder(io, segment.span.start + skipped, min(count, rest - 1), segment.order == REVERSED))
      atomic_or(LIST(uint, counters) + segment.digits + segment.digit_count, 1);
    sync_group();
    count_items(io, pass, segment, skipped, count, tree, counts);
    sync_group();
    if (t < segment.digit_count) atomic_add(LIST(uint, counters) + segment.digits + t, counts[t]);
    KEEP_BRANCHES_APART;
    next += ceil_div(count, SCATTER_TILE);
  }
}

// One work-group a segment, one thread a digit. The counters start again, for the scatter to count exactly.
kernel GROUP_SIZE(PLAN_THREADS) void allot(RADIX_PARAMETERS) {
  Io io = IO;
  local GroupScratch group;
  global Segment* listed = LIST(Segment, segments) + get_group_id(0);
  Segment segment = *listed;
  uint digit = get_local_id(0), entry = segment.digits + digit, slack = segment.stride > 1 ? pass.slack : 0;
  uint estimate = digit < segment.digit_count ? LIST(uint, counters)[entry] * segment.stride : 0;
  uint rank = segment.span.rank + group_prefix_sum(estimate, PLAN_THREADS, &group);
  if (digit == 0 && LIST(uint, counters)[entry + segment.digit_count]) listed->order = UNORDERED;
  if (digit >= segment.digit_count) return;

  uint start = row_of(io, segment.span.row).start + rank + digit * slack - pass.shift;
  uint padding = slack > 0 ? -start % ROW : 0;
  LIST(uint2, rooms)[entry] = (uint2)(start + padding, estimate + slack - padding);
  LIST(uint, counters)[entry] = 0;
  // This is what makes a top-k a selection: buckets beyond the limit stay where they lie.
  if (io.job.limit != NO_LIMIT && rank >= io.job.limit) LIST(uchar, fates)[entry] = DROPPED;
}
