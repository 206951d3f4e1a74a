// Merge sort of a tile in local memory: the bound on a tile's worst case.

// Sets `taken` to how many of the first `outputs` items of a merge come from its left run. Ties go to the left.
// A macro, since the runs may be in local or in global memory: READ(array[i]) gives an item.
#define SPLIT_MERGE(taken, outputs, READ, left, left_count, right, right_count)                      \
  {                                                                                                  \
    taken = sub_sat(outputs, right_count);                                                           \
    for (uint most = min(outputs, left_count); taken < most;) {                                      \
      uint guess = hadd(taken, most);                                                                \
      if (before(READ((right)[outputs - guess - 1]), READ((left)[guess]))) most = guess;             \
      else taken = guess + 1;                                                                        \
    }                                                                                                \
  }

// Fills `run` with the items that belong at `position` in the merge of tile[first, middle) and tile[middle, end).
INLINE void merge_run(Item* run, local const Item* tile, uint first, uint middle, uint end, uint position) {
  uint earlier = position - first, low;
  SPLIT_MERGE(low, earlier, , tile + first, middle - first, tile + middle, end - middle);
  uint left = first + low, right = middle + earlier - low;
  Item a = tile[left], b = tile[min(right, end - 1)];
  UNROLLED for (int j = 0; j < RUN; j++) {
    bool take_right = right < end && (left >= middle || before(b, a));
    run[j] = choose(take_right, b, a);
    right += take_right;
    left += !take_right;
    Item next = tile[min(take_right ? right : left, end - 1)];
    b = choose(take_right, next, b);
    a = choose(take_right, a, next);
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
