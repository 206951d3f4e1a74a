// One work-group a leaf: gathers its digits' items from every tile of their segment, sorts them and writes the output.

INLINE void collect_leaf(Io io, Pass pass, uint threads, local Item* tile, local uint* bins,
                         local GroupScratch* group) {
  Leaf leaf = LIST(Leaf, leaves)[get_group_id(0)];
  Item items[RUN];
  Run runs[WINDOWS];
  FOR_WINDOWS(w) runs[w] = run_of(io, pass, leaf, get_local_id(0) + w * threads);
  gather_runs(items, io, runs, leaf.span.count, threads, bins, group);
  sort_tile(items, leaf.span.count, threads, tile, bins, group);
  store_tile(io, row_of(io, leaf.span.row), leaf.span.rank, leaf.span.count, tile);
}

// The host adds one of these for each group size.
#define COLLECT_KERNEL(threads)                                              \
  kernel GROUP_SIZE(threads) void collect##threads(RADIX_PARAMETERS) {       \
    Io io = IO;                                                              \
    TILE_MEMORY(threads);                                                    \
    if (get_group_id(0) >= io.tally[LEAVES]) return;                         \
    collect_leaf(io, pass, threads, tile, bins, &group);                     \
  }
