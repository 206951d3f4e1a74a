// One work-group sorts up to RUN items a thread in local memory. Spreading them over about as many bins as there are
// items leaves each near its place, and small sorting networks finish the job. Crowded bins are spread again, and what
// stays crowded is left to a merge sort.

#define BIN_VECTORS 2
#define TILE_BINS(threads) ((threads) * BIN_VECTORS * 4)
#define CROWD 16
#define MENDING_ROUNDS 6

// OpenCL wants local arrays declared in the kernel itself.
#define TILE_MEMORY(threads)                     \
  local Item tile[((threads) + 1) * RUN];        \
  local uint4 bins[(threads) * BIN_VECTORS + 1]; \
  local GroupScratch group

INLINE void clear_bins(local uint4* bins, uint threads) {
  UNROLLED for (int j = 0; j < BIN_VECTORS; j++) bins[j * threads + get_local_id(0)] = 0;
}

// Returns whether one of this thread's bins is crowded.
INLINE bool counts_to_starts(local uint4* bins, uint threads, local GroupScratch* group) {
  local uint4* mine = bins + get_local_id(0) * BIN_VECTORS;
  uint4 counts[BIN_VECTORS];
  uint sum = 0, all_bits = 0;
  UNROLLED for (int j = 0; j < BIN_VECTORS; j++) {
    counts[j] = mine[j];
    sum += counts[j].x + counts[j].y + counts[j].z + counts[j].w;
    all_bits |= counts[j].x | counts[j].y | counts[j].z | counts[j].w;
  }
  uint at = group_prefix_sum(sum, threads, group);
  UNROLLED for (int j = 0; j < BIN_VECTORS; j++) {
    uint4 c = counts[j];
    mine[j] = (uint4)(at, at + c.x, at + c.x + c.y, at + c.x + c.y + c.z);
    at += c.x + c.y + c.z + c.w;
  }
  return all_bits >= CROWD;
}

// The range of the group's keys, in steps of 2^shift from `base`. They must fit 32 bits.
INLINE void find_range(Key* low, Key* high, Key base, uint shift, const Key* keys, uint threads,
                       local GroupScratch* group) {
  uint first = UINT_MAX, last = 0;
  UNROLLED for (int j = 0; j < RUN; j++) {
    uint step = (keys[j] - base) >> shift;
    first = min(first, step);
    last = max(last, step);
  }
  group_range(&first, &last, threads, group);
  *low = base + ((Key)first << shift);
  *high = base + ((Key)last << shift) + (((Key)1 << shift) - 1);
}

// A line that covers the group's keys closely. Comparing 64 bits is slow, so wide keys are taken a word at a time.
INLINE Line fit_line(const Key* keys, uint threads, local GroupScratch* group) {
  Key low, high;
  find_range(&low, &high, 0, sizeof(Key) * 8 - 32, keys, threads, group);
#if KEY_BITS == 64
  if ((high - low) >> 36 == 0) {
    sync_group();
    find_range(&low, &high, low, 64 - clz((high - low) >> 32), keys, threads, group);
  }
#endif
  return line_over(low, high, TILE_BINS(threads));
}

// Stretches each bin to the share of the tile that its items will take, and returns a key's new bin.
INLINE uint stretched_bin(Key key, Line line, Line positions, local const uint* starts) {
  // The upper half is the bin, and the lower the key's place within it.
  uint spot = mul_hi(top_word(key - line.low, line.shift), line.scale << 16);
  uint start = starts[spot >> 16], end = starts[(spot >> 16) + 1];
  return bin_within(positions, (start << 16) + (spot & 0xffff) * (end - start));
}

// Puts the items into the tile in the order of their bins. Returns whether a bin may still be out of order.
INLINE bool spread_items(const Item* items, uint count, bool by_index, uint threads, local Item* tile,
                         local uint4* bins, local GroupScratch* group) {
  uint t = get_local_id(0);
  int left = count - t;
  local uint* counters = (local uint*)bins;
  Key keys[RUN];
  UNROLLED for (int j = 0; j < RUN; j++) keys[j] = split_key(items[j], by_index);
  clear_bins(bins, threads);
  if (t < RUN) tile[count + t] = last_item();
  if (t == 0) counters[TILE_BINS(threads)] = count;
  Line line = fit_line(keys, threads, group);
  bool one_key_a_bin = line.high - line.low < TILE_BINS(threads) / 2;

  FOR_PRESENT(j, RUN, threads, left) atomic_inc(&counters[bin_within(line, keys[j])]);
  sync_group();
  bool crowded = counts_to_starts(bins, threads, group);
  bool stretch = group_count(crowded && !one_key_a_bin, threads, group) > 0;
  if (!stretch) {
    FOR_PRESENT(j, RUN, threads, left) tile[atomic_inc(&counters[bin_within(line, keys[j])])] = items[j];
  }
  // PoCL 3.1 miscompiles an if-else with barriers in one arm only.
  sync_group();
  if (stretch) {
    Line positions = line_over(0, count << 16, TILE_BINS(threads));
    uint stretched[RUN];
    UNROLLED for (int j = 0; j < RUN; j++) stretched[j] = stretched_bin(keys[j], line, positions, counters);
    sync_group();
    clear_bins(bins, threads);
    sync_group();
    FOR_PRESENT(j, RUN, threads, left) atomic_inc(&counters[stretched[j]]);
    sync_group();
    counts_to_starts(bins, threads, group);
    sync_group();
    FOR_PRESENT(j, RUN, threads, left) tile[atomic_inc(&counters[stretched[j]])] = items[j];
    sync_group();
  }
  return INDEXED || !one_key_a_bin;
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

// Thread t brings items t, t + threads and so on. Those below `count`, which is at least 1, end up sorted in the tile,
// and the others must be copies of them.
// `by_index` promises that their keys are equal.
INLINE void sort_tile(Item* items, uint count, bool by_index, uint threads, local Item* tile, local uint4* bins,
                      local GroupScratch* group) {
  uint unsorted = spread_items(items, count, by_index, threads, tile, bins, group) ? count : 0;
  uint start = get_local_id(0) * RUN;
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
