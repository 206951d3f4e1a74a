// A tile has as many bins as places. Each is first a count, and then the next free place of its items.

#define TILE_BINS(threads) ((threads) * RUN)
#define CROWD 16

// A thread with two windows keeps two bins in a word, so that more groups fit a unit.
#define BINS_A_WORD WINDOWS
#define BIN_WORDS (RUN / BINS_A_WORD)
#define ONE_IN_EACH_BIN (BINS_A_WORD == 1 ? 1 : 0x10001u)

INLINE uint value_in(uint word, uint bin) { return BINS_A_WORD == 1 ? word : bin % 2 ? word >> 16 : word & 0xffff; }
INLINE uint sum_of_bins(uint word) { return value_in(word * ONE_IN_EACH_BIN, 1); }
INLINE uint read_bin(local const uint* bins, uint bin) { return value_in(bins[bin / BINS_A_WORD], bin); }

// Adds one, and returns what it held.
INLINE uint bump_bin(local uint* bins, uint bin) {
  return value_in(atomic_add(&bins[bin / BINS_A_WORD], 1 + bin % BINS_A_WORD * 0xffff), bin);
}

INLINE void clear_bins(local uint* bins, uint threads) {
  UNROLLED for (int j = 0; j < BIN_WORDS; j++) bins[j * threads + get_local_id(0)] = 0;
}

// Returns whether one of this thread's bins is crowded.
INLINE bool counts_to_starts(local uint* bins, uint threads, local GroupScratch* group) {
  local uint* mine = bins + get_local_id(0) * BIN_WORDS;
  uint counts[BIN_WORDS], sum = 0, all_bits = 0;
  UNROLLED for (int j = 0; j < BIN_WORDS; j++) {
    counts[j] = mine[j];
    sum += counts[j];
    all_bits |= counts[j];
  }
  uint start = group_prefix_sum(sum_of_bins(sum), threads, group);
  UNROLLED for (int j = 0; j < BIN_WORDS; j++) {
    mine[j] = start * ONE_IN_EACH_BIN + counts[j] * (ONE_IN_EACH_BIN - 1);
    start += sum_of_bins(counts[j]);
  }
  return (all_bits & ~((CROWD - 1) * ONE_IN_EACH_BIN)) != 0;
}
