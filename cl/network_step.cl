// One step of a sorting network on one row, from the input to the output, which may be the same. It is for watching
// a network work. A thread's item meets the one at (index - shift) ^ mask, and tally[0] counts the swaps.

kernel GROUP_SIZE(PLAIN_THREADS) void network_step(IO_PARAMETERS, uint mask, uint shift) {
  Io io = IO;
  Row row = row_of(io, 0);
  uint index = thread_number(), partner = ((index - shift) ^ mask) + shift;
  if (index < shift || partner <= index || partner >= row.length) return;
  Place places[2] = {{row, index}, {row, partner}};
  Item items[2];
  load_places(items, 2, io, places);
  if (before(items[1], items[0])) atomic_inc(io.tally);
  put_in_order(items, items + 1);
  store_places(io, places, items, 2);
}
