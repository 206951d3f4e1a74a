// Work-group reductions in plain OpenCL C 1.2. group_nvidia.cl is its twin.
// All threads call each function, which is also a local barrier. Two calls of one function need a barrier between them.

// This many threads each work through a share of the values. It divides every group size.
#define RAKES 16

typedef struct {
  uint values[MOST_THREADS], sums[RAKES];
  uint lows[MOST_THREADS], highs[MOST_THREADS];
} GroupScratch;

INLINE void rake_sums(uint value, uint threads, local GroupScratch* scratch) {
  uint t = get_local_id(0), share = threads / RAKES;
  scratch->values[t] = value;
  sync_group();
  if (t < RAKES) {
    uint sum = 0;
    for (uint i = t * share; i < (t + 1) * share; i++) {
      uint next = scratch->values[i];
      scratch->values[i] = sum;
      sum += next;
    }
    scratch->sums[t] = sum;
  }
  sync_group();
}

// The sum of the values of all lower threads.
INLINE uint group_prefix_sum(uint value, uint threads, local GroupScratch* scratch) {
  rake_sums(value, threads, scratch);
  uint t = get_local_id(0), sum = scratch->values[t];
  UNROLLED for (uint rake = 0; rake < RAKES; rake++) sum += rake < t / (threads / RAKES) ? scratch->sums[rake] : 0;
  return sum;
}

// How many threads pass true. It needs no barrier before it.
INLINE uint group_count(bool vote, uint threads, local GroupScratch* scratch) {
  rake_sums(vote, threads, scratch);
  uint sum = 0;
  UNROLLED for (uint rake = 0; rake < RAKES; rake++) sum += scratch->sums[rake];
  return sum;
}

// Widens each thread's range to that of the whole group.
INLINE void group_range(uint* low, uint* high, uint threads, local GroupScratch* scratch) {
  uint t = get_local_id(0);
  scratch->lows[t] = *low;
  scratch->highs[t] = *high;
  sync_group();
  if (t < RAKES) {
    for (uint i = t + RAKES; i < threads; i += RAKES) {
      *low = min(*low, scratch->lows[i]);
      *high = max(*high, scratch->highs[i]);
    }
    scratch->lows[t] = *low;
    scratch->highs[t] = *high;
  }
  sync_group();
  UNROLLED for (uint rake = 0; rake < RAKES; rake++) {
    *low = min(*low, scratch->lows[rake]);
    *high = max(*high, scratch->highs[rake]);
  }
}
