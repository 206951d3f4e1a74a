// What one thread does with the items in its registers. `many` and `stride` are compile-time constants.

// A thread's j-th item lies j * stride past its first. `left` counts the items from its first to the end.
#define FOR_PRESENT(j, many, stride, left) \
  UNROLLED for (int j = 0; j < (int)(many); j++) if (j * (int)(stride) < (left))

// A value of `left` that lets the compiler drop every bounds check.
#define ALL_PRESENT INT_MAX

// Global too, as a group may overwrite keys that its other threads have read.
INLINE void sync_group(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

// Some drivers work out get_global_id in 32 bits.
INLINE ulong thread_number(void) { return (ulong)get_group_id(0) * get_local_size(0) + get_local_id(0); }

INLINE uint ceil_div(uint a, uint b) { return a / b + (a % b != 0); }

INLINE void sort_three(Item* a, Item* b, Item* c) {
  put_in_order(a, b);
  put_in_order(b, c);
  put_in_order(a, b);
}

// The items that a thread sorts at once. It is odd, so that threads' runs start in different local memory banks.
#if RUN != 9
#error "sort_run is a network for nine items"
#endif

INLINE void read_window(Item* run, local const Item* window) {
  UNROLLED for (int j = 0; j < RUN; j++) run[j] = window[j];
}

INLINE void write_window(local Item* window, const Item* run) {
  UNROLLED for (int j = 0; j < RUN; j++) window[j] = run[j];
}

// Sorts the rows of a 3 x 3 square, then its columns, then mends the diagonals: 25 comparisons, the fewest possible.
INLINE void sort_run(Item* run) {
  UNROLLED for (int i = 0; i < 9; i += 3) sort_three(run + i, run + i + 1, run + i + 2);
  UNROLLED for (int i = 0; i < 3; i++) sort_three(run + i, run + i + 3, run + i + 6);
  put_in_order(run + 1, run + 3);
  put_in_order(run + 5, run + 7);
  put_in_order(run + 2, run + 6);
  put_in_order(run + 4, run + 6);
  put_in_order(run + 2, run + 4);
  put_in_order(run + 2, run + 3);
  put_in_order(run + 5, run + 6);
}

// Merges five sorted items and the four after them in 12 comparisons. Mirrored, it merges four and then five.
INLINE void merge_window(Item* run, bool mirrored) {
#define ORDER(a, b) put_in_order(run + (mirrored ? 8 - b : a), run + (mirrored ? 8 - a : b))
  ORDER(1, 5); ORDER(3, 7); ORDER(3, 5); ORDER(2, 6); ORDER(0, 8); ORDER(4, 8);
  ORDER(0, 2); ORDER(4, 6); ORDER(0, 1); ORDER(2, 3); ORDER(4, 5); ORDER(6, 7);
#undef ORDER
}
