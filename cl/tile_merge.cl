// Merge sort of a tile in local memory: the bound on a tile's worst case.

// How many of the first `outputs` items of a merge come from its left run? Ties go to the left.
// The answer lies from `least` to `most`, and each probe of the two runs narrows that.
typedef struct {
  uint least, most;
} Split;

INLINE Split widest_split(uint outputs, uint left_count, uint right_count) {
  return (Split){sub_sat(outputs, right_count), min(outputs, left_count)};
}

// Given left[guess] and right[outputs - guess - 1], for a guess that was at least `least` and below `most`.
INLINE void narrow_split(Split* split, uint guess, Item left, Item right) {
  if (before(right, left)) split->most = min(split->most, guess);
  else split->least = max(split->least, guess + 1);
}

// Fills `run` with the items that belong at `position` in the merge of tile[first, middle) and tile[middle, end).
INLINE void merge_run(Item* run, local const Item* tile, uint first, uint middle, uint end, uint position) {
  uint earlier = position - first;
  Split split = widest_split(earlier, middle - first, end - middle);
  while (split.least < split.most) {
    uint guess = (split.least + split.most) / 2;
    narrow_split(&split, guess, tile[first + guess], tile[middle + earlier - guess - 1]);
  }
  uint left = first + split.least, right = middle + earlier - split.least;
  Item a = tile[left], b = tile[min(right, end - 1)];
  UNROLLED for (int j = 0; j < WINDOW; j++) {
    bool take_right = right < end && (left >= middle || before(b, a));
    run[j] = choose(take_right, b, a);
    right += take_right;
    left += !take_right;
    Item next = tile[min(take_right ? right : left, end - 1)];
    b = choose(take_right, next, b);
    a = choose(take_right, a, next);
  }
}

// Brings a window's share of the merge that it lies in, of two runs of so many windows. Returns whether that is new.
INLINE bool merge_share(Item* run, local const Item* tile, uint window, uint windows, uint padded) {
  uint position = window * WINDOW, first = (window & ~(2 * windows - 1)) * WINDOW;
  uint middle = first + windows * WINDOW, end = min(middle + windows * WINDOW, padded);
  // Only where the halves overlap does anything move.
  bool moves = position < end && middle < end &&
               (position < middle ? before(tile[middle], run[WINDOW - 1]) : before(run[0], tile[middle - 1]));
  if (moves) merge_run(run, tile, first, middle, end, position);
  return moves;
}

// Each window of the tile is sorted, and the last is padded to its full length. `items` is working space.
INLINE void merge_windows(Item* items, uint count, uint threads, local Item* tile) {
  uint padded = (count + WINDOW - 1) / WINDOW * WINDOW, mine[WINDOWS];
  FOR_WINDOWS(w) {
    mine[w] = get_local_id(0) + w * threads;
    if (mine[w] * WINDOW < count) read_window(items + w * WINDOW, tile + mine[w] * WINDOW);
  }
  for (uint windows = 1; windows * WINDOW < count; windows *= 2) {
    bool moves[WINDOWS];
    FOR_WINDOWS(w) moves[w] = merge_share(items + w * WINDOW, tile, mine[w], windows, padded);
    sync_group();
    FOR_WINDOWS(w) if (moves[w]) write_window(tile + mine[w] * WINDOW, items + w * WINDOW);
    sync_group();
  }
}
