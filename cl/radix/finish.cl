// Writes finished buckets to the output, one work-group each. The source may be the output itself.

INLINE void sort_leaf(global const Stored* source, global Stored* target, Span span, Pass pass, uint threads,
                      local Item* tile, local uint4* bins, local GroupScratch* group) {
  uint t = get_local_id(0);
  Item items[RUN + 1];
  load_items(items, RUN, source + span.start + t, threads, span.count - t);
  if (!pass.encoded) encode_items(items, RUN, pass.order);
  sort_tile(items, span.count, threads, tile, bins, group);

  // Rows start on a sector, which can take one more of them.
  int first = t - span.start % SECTOR;
  UNROLLED for (int j = 0; j <= RUN; j++)
    items[j] = (uint)(first + j * threads) < span.count ? tile[first + j * (int)threads] : item_of(0);
  decode_items(items, RUN + 1, pass.order);
  UNROLLED for (int j = 0; j <= RUN; j++)
    if ((uint)(first + j * threads) < span.count) store_item(target + span.start + first, j * threads, items[j]);
}

// The host adds one of these for each leaf class.
#define LEAF_KERNEL(leaf_class, threads)                                                 \
  kernel GROUP_SIZE(threads) void leaf##leaf_class(PASS_PARAMETERS) {                    \
    TILE_MEMORY(threads);                                                                \
    Span span = LIST(Span, leaves)[leaf_class * pass.leaves_a_class + get_group_id(0)]; \
    sort_leaf(source, target, span, pass, threads, tile, bins, &group);                  \
  }

// A run of one value was only counted, never moved.
kernel GROUP_SIZE(DIGITS) void fill(PASS_PARAMETERS) {
  Fill fill = LIST(Fill, fills)[get_group_id(0)];
  Item item = item_of(fill.key);
  decode_items(&item, 1, pass.order);
  for (int i = get_local_id(0) - fill.span.start % SECTOR; i < (int)fill.span.count; i += DIGITS)
    if (i >= 0) store_item(target + fill.span.start, i, item);
}
