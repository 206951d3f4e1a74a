// Merge sort of a tile in local memory: the bound on a tile's worst case.

// Fills `run` with the items that belong at `position` in the merge of tile[first, middle) and tile[middle, end).
INLINE void merge_run(Item* run, local const Item* tile, uint first, uint middle, uint end, uint position) {
  uint earlier = position - first;
  uint low = sub_sat(earlier, end - middle), high = min(earlier, middle - first);
  while (low < high) {
    uint from_left = (low + high) / 2;
    if (before(tile[middle + earlier - from_left - 1], tile[first + from_left])) high = from_left;
    else low = from_left + 1;
  }
  uint left = first + low, right = middle + earlier - low;
  Item a = tile[left], b = tile[min(right, end - 1)];
  UNROLLED for (int j = 0; j < RUN; j++) {
    bool take_right = right < end && (left >= middle || before(b, a));
    run[j] = take_right ? b : a;
    right += take_right;
    left += !take_right;
    Item next = tile[min(take_right ? right : left, end - 1)];
    if (take_right) b = next;
    else a = next;
  }
}

// Each RUN items of the tile are sorted. `run` is working space. The last run is padded to its full length.
INLINE void merge_runs(Item* run, local Item* tile, uint count) {
  uint t = get_local_id(0), position = t * RUN, padded = (count + RUN - 1) / RUN * RUN;
  if (position < count) read_window(run, tile + position);
  for (uint runs = 1; runs * RUN < count; runs *= 2) {
    uint first = (t & ~(2 * runs - 1)) * RUN, middle = first + runs * RUN, end = min(middle + runs * RUN, padded);
    // Only where the halves overlap does anything move.
    bool moves = position < end && middle < end &&
                 (position < middle ? before(tile[middle], run[RUN - 1]) : before(run[0], tile[middle - 1]));
    if (moves) merge_run(run, tile, first, middle, end, position);
    sync_group();
    if (moves) write_window(tile + position, run);
    sync_group();
  }
}
