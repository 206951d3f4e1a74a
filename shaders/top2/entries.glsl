// What the scan hands on. Train rows are cut into segments, and those into tiles of `slots` rows. For each query,
// segment and slot (a row's place in its tile) the scan keeps the two lowest entries: first the best of all slots,
// then their seconds.
//
// An entry is a score above a tile number, so min and max alone order rows by distance and then by index.
// A score is the distance less the query's norm, which is the same for all rows.

const uint NO_ENTRY = 0xffffffff;

uint packEntry(int score, uint tile, uint tileBits) {
  return (uint(score) << tileBits ^ 0x80000000) | tile;
}

int scoreOf(uint entry, uint tileBits) {
  return int(entry ^ 0x80000000) >> tileBits;
}

uint tileOf(uint entry, uint tileBits) {
  return entry & ((1 << tileBits) - 1);
}
