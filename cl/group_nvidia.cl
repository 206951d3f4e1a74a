// The functions of group_portable.cl in inline PTX, for compute capability 8.0 and up.

#define WARP 32

#define KEEP_AS_IS(value) asm("" : "+r"(value))

typedef struct {
  uint sums[WARP], lows[WARP], highs[WARP];
} GroupScratch;

#define WARP_REDUCTION(name, operation)                                                          \
  INLINE uint name(uint value) {                                                                 \
    asm volatile("redux.sync." operation ".u32 %0, %1, 0xffffffff;" : "=r"(value) : "r"(value)); \
    return value;                                                                                \
  }
WARP_REDUCTION(warp_sum, "add")
WARP_REDUCTION(warp_min, "min")
WARP_REDUCTION(warp_max, "max")

INLINE uint group_prefix_sum(uint value, uint threads, local GroupScratch* scratch) {
  uint lane = get_local_id(0) % WARP, warp = get_local_id(0) / WARP, sum = value;
  UNROLLED for (uint distance = 1; distance < WARP; distance *= 2)
    asm volatile("{.reg .u32 v; .reg .pred p; shfl.sync.up.b32 v|p, %0, %1, 0, 0xffffffff; @p add.u32 %0, %0, v;}"
                 : "+r"(sum) : "r"(distance));
  if (lane == WARP - 1) scratch->sums[warp] = sum;
  sync_group();
  return warp_sum(lane < warp ? scratch->sums[lane] : 0) + sum - value;
}

INLINE uint group_count(bool vote, uint threads, local GroupScratch* scratch) {
  uint count;
  asm volatile("{.reg .pred p; setp.ne.u32 p, %1, 0; bar.red.popc.u32 %0, 0, p;}"
               : "=r"(count) : "r"((uint)vote) : "memory");
  return count;
}

INLINE void group_range(uint* low, uint* high, uint threads, local GroupScratch* scratch) {
  uint lane = get_local_id(0) % WARP, warp = get_local_id(0) / WARP;
  uint warp_low = warp_min(*low), warp_high = warp_max(*high);
  if (lane == 0) {
    scratch->lows[warp] = warp_low;
    scratch->highs[warp] = warp_high;
  }
  sync_group();
  *low = warp_min(scratch->lows[min(lane, threads / WARP - 1)]);
  *high = warp_max(scratch->highs[min(lane, threads / WARP - 1)]);
}

// One lane takes numbers for all that name its counter, as they would wait for each other.
INLINE uint take_crowded(local uint* counters, uint which) {
  uint lane = get_local_id(0) % WARP, alike, first = 0;
  asm volatile("match.any.sync.b32 %0, %1, 0xffffffff;" : "=r"(alike) : "r"(which));
  uint taker = 31 - clz(alike);
  if (lane == taker) first = atomic_add(&counters[which], popcount(alike));
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(first) : "r"(taker));
  return first + popcount(alike & ((1u << lane) - 1));
}
