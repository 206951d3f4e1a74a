// Writes output that was only counted, never moved. One work-group a piece.

#define FILL_BATCH 4

kernel GROUP_SIZE(DIGITS) void fill(RADIX_PARAMETERS) {
  Io io = IO;
  Fill fill = LIST(Fill, fills)[get_group_id(0)];
  Row row = row_of(io, fill.span.row);
  Item only = item_of(fill.key);
  decode_items(&only, 1, io);
  uint first = fill.span.start - row.start, count = min(fill.span.count, sub_sat(io.job.limit, first));
  for (int i = get_local_id(0) - (row.output + first) % SECTOR; i < (int)count; i += FILL_BATCH * DIGITS) {
    Item items[FILL_BATCH];
    UNROLLED for (int j = 0; j < FILL_BATCH; j++) {
      uint at = i + j * DIGITS;
      items[j] = only;
      if (fill.from_input && at < count) items[j] = load_input(io, fill.span.start + at, first + at);
    }
    store_items(io, row, row.output + first, i, count, items, FILL_BATCH, DIGITS);
  }
}
