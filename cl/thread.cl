// What one thread does with the items in its registers. `many` is a compile-time constant.

// A thread's j-th item lies j * stride past its first. `left` counts the items from its first to the end.
#define FOR_PRESENT(j, many, stride, left) \
  UNROLLED for (int j = 0; j < (int)(many); j++) if (j * (int)(stride) < (left))

// A value of `left` that lets the compiler drop every bounds check.
#define ALL_PRESENT INT_MAX

// PoCL 3.1 sends all threads the way of the first at a branch that adjoins a barrier, or the start or end of a block
// that has one and may be skipped. Any instruction in between prevents that.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define KEEP_BRANCHES_APART __asm__ volatile("")
#else
#define KEEP_BRANCHES_APART
#endif

// Global too, as a group may overwrite keys that its other threads have read.
INLINE void sync_group(void) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  KEEP_BRANCHES_APART;
}

// Some drivers work out get_global_id in 32 bits.
INLINE ulong thread_number(void) { return (ulong)get_group_id(0) * get_local_size(0) + get_local_id(0); }

INLINE uint ceil_div(uint a, uint b) { return a / b + (a % b != 0); }

INLINE void sort_three(Item* a, Item* b, Item* c) {
  put_in_order(a, b);
  put_in_order(b, c);
  put_in_order(a, b);
}

// The items that a network sorts. It is odd, so that neighbouring windows start in different local memory banks.
#define WINDOW 9

// A thread holds RUN items of a tile.
#define WINDOWS (RUN / WINDOW)
#if RUN != WINDOW && RUN != 2 * WINDOW
#error "a thread holds one window or two"
#endif

#define FOR_WINDOWS(w) UNROLLED for (int w = 0; w < WINDOWS; w++)

// A row of threads holds ROW * RUN neighbouring items of a tile. A thread's j-th lies j * ROW past this place.
INLINE uint first_place(void) { return (uint)get_local_id(0) / ROW * ROW * RUN + (uint)get_local_id(0) % ROW; }

// Runs a statement for each item j that lies within the tile. Most threads have all theirs, and skip the checks.
// Both loops end with the same j. If not, compilers join their ends and keep the items in memory.
#define FOR_PLACED(j, count, statement)                                         \
  do {                                                                          \
    int left = (count) - first_place();                                         \
    if (left > (RUN - 1) * ROW) {                                               \
      UNROLLED for (int j = RUN - 1; j >= 0; j--) statement;                    \
    } else if (left > 0) {                                                      \
      UNROLLED for (int j = RUN - 1; j >= 0; j--) if (j * ROW < left) statement; \
    }                                                                           \
  } while (false)

// Beyond the tile's end, a thread holds copies of an item.
INLINE uint held_place(int j, uint count) { return min(first_place() + j * ROW, count - 1); }

INLINE void read_window(Item* run, local const Item* window) {
  UNROLLED for (int j = 0; j < WINDOW; j++) run[j] = window[j];
}

INLINE void write_window(local Item* window, const Item* run) {
  UNROLLED for (int j = 0; j < WINDOW; j++) window[j] = run[j];
}

// Sorts the rows of a 3 x 3 square, then its columns, then mends the diagonals: 25 comparisons, the fewest possible.
INLINE void sort_window(Item* run) {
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
