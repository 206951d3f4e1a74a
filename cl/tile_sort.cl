// One work-group sorts up to RUN items a thread in local memory. Spreading leaves each item near its place, and small
// sorting networks finish the job. What stays far from its place is left to a merge sort.

#define MENDING_ROUNDS 5

// OpenCL wants local arrays declared in the kernel itself.
#define TILE_MEMORY(threads)                                                 \
  local Item tile[(threads) * RUN + TILE_SPARE] __attribute__((aligned(16))); \
  local uint bins[(threads) * BIN_WORDS + 1] __attribute__((aligned(16)));    \
  local GroupScratch group

// Windows alternate between two alignments, so each holds the ends of two sorted windows of the round before. Merges
// those that are out of order, and returns how many threads found one.
INLINE uint mend_seams(Item* run, bool shifted, uint count, uint threads, local Item* tile, local GroupScratch* group) {
  bool found = false;
  FOR_WINDOWS(w) {
    uint start = (get_local_id(0) + w * threads) * WINDOW + (shifted ? WINDOW / 2 : 0);
    uint seam = start + (shifted ? WINDOW - WINDOW / 2 : WINDOW / 2);
    if (seam < count && before(tile[seam], tile[seam - 1])) {
      read_window(run, tile + start);
      if (shifted) merge_window(run, false);
      else merge_window(run, true);
      write_window(tile + start, run);
      found = true;
    }
  }
  return group_count(found, threads, group);
}

// Sorts each window, and merges its end with the start of the next. Only a run's start passes through local memory
// meanwhile, as the trips there are what limits the sort's speed.
INLINE void sort_windows(Item* run, uint count, local Item* tile) {
  const int half_window = WINDOW / 2;
  local Item* mine = tile + get_local_id(0) * RUN;
  bool present = get_local_id(0) * RUN < count;
  if (present) {
    FOR_WINDOWS(w) read_window(run + w * WINDOW, mine + w * WINDOW);
    FOR_WINDOWS(w) sort_window(run + w * WINDOW);
    UNROLLED for (int j = 0; j < half_window; j++) mine[j] = run[j];
  }
  sync_group();
  if (present) {
    UNROLLED for (int j = half_window; j < RUN; j++) run[j - half_window] = run[j];
    UNROLLED for (int j = 0; j < half_window; j++) run[RUN - half_window + j] = mine[RUN + j];
    FOR_WINDOWS(w) merge_window(run + w * WINDOW, false);
    FOR_WINDOWS(w) write_window(mine + half_window + w * WINDOW, run + w * WINDOW);
  }
  sync_group();
}

// Each thread brings the items of its `held_place`s. There is at least one, and they end up sorted in the tile.
INLINE void sort_tile(Item* items, uint count, uint threads, local Item* tile, local uint* bins,
                      local GroupScratch* group) {
  uint unsorted = spread_items(items, count, threads, tile, bins, group) ? count : 0;
  sort_windows(items, unsorted, tile);

  // This seldom finds anything, as a bin of up to five items has lain whole in a window.
  uint mended, round = 0;
  ROLLED do mended = mend_seams(items, round++ % 2 == 1, unsorted, threads, tile, group);
  while (mended > 0 && round < MENDING_ROUNDS);
  if (mended == 0) unsorted = 0;
  merge_windows(items, unsorted, threads, tile);
}
