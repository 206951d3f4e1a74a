// Sorts a leaf of any length. Seldom is one longer than the largest tile, and then not by much. So each half tile of it
// in turn is sorted with every later one, where they lie, which leaves the least items in it.

#define HALF_LEAF (LONG_LEAF_ITEMS / 2)

// The places in the leaf at which two half tiles start.
typedef struct {
  uint low, high;
} Halves;

#define FIRST_HALVES ((Halves){0, HALF_LEAF})

INLINE void locate(uint* positions, uint count, Halves halves, Run mine, uint tile_count, local uint* memory,
                   local GroupScratch* group) {
  local uint* starts = memory;
  local uint* sources = memory + PLAN_THREADS;
  starts[get_local_id(0)] = group_prefix_sum(mine.count, PLAN_THREADS, group);
  sources[get_local_id(0)] = mine.position;
  sync_group();
  uint places[RUN], runs[RUN];
  UNROLLED for (int j = 0; j < RUN; j++) {
    places[j] = held_place(j, count) + (held_place(j, count) < HALF_LEAF ? halves.low : halves.high - HALF_LEAF);
    runs[j] = 0;
  }
  ROLLED for (uint step = 1 << (31 - clz(tile_count)); step > 0; step /= 2) {
    UNROLLED for (int j = 0; j < RUN; j++) {
      uint later = min(runs[j] + step, tile_count - 1);
      runs[j] = starts[later] <= places[j] ? later : runs[j];
    }
  }
  UNROLLED for (int j = 0; j < RUN; j++) positions[j] = sources[runs[j]] + places[j] - starts[runs[j]];
  sync_group();
}

// Sorts two halves, and moves on to the next two. Returns whether the leaf is done.
INLINE bool sort_halves(Halves* halves, Io io, Pass pass, Leaf leaf, local Item* tile, local uint* bins,
                        local GroupScratch* group) {
  KEEP_BRANCHES_APART;
  uint rest = leaf.span.count - halves->low, later = sub_sat(leaf.span.count, halves->high), positions[RUN];
  uint count = min(rest, (uint)HALF_LEAF) + min(later, (uint)HALF_LEAF);
  locate(positions, count, *halves, run_of(io, pass, leaf, get_local_id(0)), leaf.tile_count, bins, group);
  Item items[RUN];
  UNROLLED for (int j = 0; j < RUN; j++) items[j] = unpack(io.source[positions[j]]);
  sort_tile(items, count, PLAN_THREADS, tile, bins, group);

  uint settled = rest <= LONG_LEAF_ITEMS ? rest : later <= HALF_LEAF ? HALF_LEAF : 0;
  if (settled < rest)
    FOR_PLACED(j, count, ((global Packed*)io.source)[positions[j]] = pack(tile[first_place() + j * ROW]));
  store_tile(io, row_of(io, leaf.span.row), leaf.span.rank + halves->low, settled, tile);
  sync_group();
  halves->low = settled < rest ? halves->low + settled : 0;
  halves->high = (settled > 0 ? halves->low : halves->high) + HALF_LEAF;
  return settled == rest;
}
