// One work-group sorts up to RUN items a thread in local memory. Spreading them over about as many bins as there are
// items leaves each near its place, and small sorting networks finish the job. Crowded bins are left to a merge sort.

#define BIN_VECTORS 2
#define MENDING_ROUNDS 6
#define TILE_BINS(threads) ((threads) * BIN_VECTORS * 4)

// OpenCL wants local arrays declared in the kernel itself.
#define TILE_MEMORY(threads)                 \
  local Item tile[((threads) + 1) * RUN];    \
  local uint4 bins[(threads) * BIN_VECTORS]; \
  local GroupScratch group

INLINE void counts_to_starts(local uint4* bins, uint threads, local GroupScratch* group) {
  local uint4* mine = bins + get_local_id(0) * BIN_VECTORS;
  uint4 counts[BIN_VECTORS];
  uint sum = 0;
  UNROLLED for (int j = 0; j < BIN_VECTORS; j++) {
    counts[j] = mine[j];
    sum += counts[j].x + counts[j].y + counts[j].z + counts[j].w;
  }
  uint at = group_prefix_sum(sum, threads, group);
  UNROLLED for (int j = 0; j < BIN_VECTORS; j++) {
    uint4 c = counts[j];
    mine[j] = (uint4)(at, at + c.x, at + c.x + c.y, at + c.x + c.y + c.z);
    at += c.x + c.y + c.z + c.w;
  }
}

// The range of the group's keys, in steps of 2^shift from `base`. They must fit 32 bits.
INLINE void find_range(Key* low, Key* high, Key base, uint shift, const Item* items, int left, uint threads,
                       local GroupScratch* group) {
  uint first = UINT_MAX, last = 0;
  FOR_PRESENT(j, RUN, threads, left) {
    uint step = (items[j].key - base) >> shift;
    first = min(first, step);
    last = max(last, step);
  }
  group_range(&first, &last, threads, group);
  *low = base + ((Key)first << shift);
  *high = base + ((Key)last << shift) + (((Key)1 << shift) - 1);
}

// A line that covers the group's keys closely. Comparing 64 bits is slow, so wide keys are taken a word at a time.
INLINE Line fit_line(const Item* items, int left, uint threads, local GroupScratch* group) {
  Key low, high;
  find_range(&low, &high, 0, sizeof(Key) * 8 - 32, items, left, threads, group);
#if KEY_BITS == 64
  if ((high - low) >> 36 == 0) {
    sync_group();
    find_range(&low, &high, low, 64 - clz((high - low) >> 32), items, left, threads, group);
  }
#endif
  return line_over(low, high, TILE_BINS(threads));
}

// Puts the items into the tile in the order of their bins. Returns whether a bin may hold different keys.
INLINE bool spread_items(const Item* items, uint count, uint threads, local Item* tile, local uint4* bins,
                         local GroupScratch* group) {
  uint t = get_local_id(0);
  int left = count - t;
  UNROLLED for (int j = 0; j < BIN_VECTORS; j++) bins[j * threads + t] = 0;
  if (t < RUN) tile[count + t] = item_of(LAST_KEY);
  Line line = fit_line(items, left, threads, group);

  local uint* counters = (local uint*)bins;
  FOR_PRESENT(j, RUN, threads, left) atomic_inc(&counters[bin_within(line, items[j].key)]);
  sync_group();
  counts_to_starts(bins, threads, group);
  sync_group();
  FOR_PRESENT(j, RUN, threads, left) tile[atomic_inc(&counters[bin_within(line, items[j].key)])] = items[j];
  sync_group();
  return line.high - line.low >= TILE_BINS(threads) / 2;
}

// Windows of RUN items alternate between two alignments, so each holds the ends of two sorted windows of the round
// before. Merges those that are out of order, and returns how many were.
INLINE uint mend_seams(Item* run, bool shifted, uint count, uint threads, local Item* tile, local GroupScratch* group) {
  uint start = get_local_id(0) * RUN + (shifted ? RUN / 2 : 0), seam = start + (shifted ? RUN - RUN / 2 : RUN / 2);
  bool broken = seam < count && before(tile[seam], tile[seam - 1]);
  if (broken) {
    read_window(run, tile + start);
    if (shifted) merge_window(run, false);
    else merge_window(run, true);
    write_window(tile + start, run);
  }
  return group_count(broken, threads, group);
}

// Thread t brings items t, t + threads and so on, below `count`, which is at least 1. They end up sorted in the tile.
INLINE void sort_tile(Item* items, uint count, uint threads, local Item* tile, local uint4* bins,
                      local GroupScratch* group) {
  uint unsorted = spread_items(items, count, threads, tile, bins, group) ? count : 0, start = get_local_id(0) * RUN;
  if (start < unsorted) {
    read_window(items, tile + start);
    sort_run(items);
    write_window(tile + start, items);
  }
  sync_group();

  // The second round seldom finds anything, as a bin of up to five items lies whole in a window.
  uint mended, round = 0;
  bool shifted;
  do {
    shifted = round++ % 2 == 0;
    mended = mend_seams(items, shifted, unsorted, threads, tile, group);
  } while (mended > 0 && (shifted || (mended <= threads / 16 && round < MENDING_ROUNDS)));
  if (mended == 0) unsorted = 0;
  merge_runs(items, tile, unsorted);
}
