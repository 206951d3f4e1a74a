// Writes a run of one key, which was only counted, to the output. One work-group a piece.

kernel GROUP_SIZE(DIGITS) void fill(RADIX_PARAMETERS) {
  Io io = IO;
  Fill fill = LIST(Fill, fills)[get_group_id(0)];
  Row row = row_of(io, fill.span.row);
  Item item = item_of(fill.key);
  decode_items(&item, 1, io);
  uint first = fill.span.start - row.start;
  for (int i = get_local_id(0) - (row.output + first) % SECTOR; i < (int)fill.span.count; i += DIGITS)
    if (i >= 0) store_item(io, row, first + i, item);
}
