// What the scan hands on. Train rows are cut into segments, and those into tiles of `slots` rows. For each query,
// segment and slot (a row's place in its tile) the scan keeps the two lowest entries: first the best of all slots,
// then their seconds.
//
// An entry is a score above a tile number, so min and max alone order rows by distance and then by index.
// Of whole numbers, the score is the exact distance less the query's norm, which is the same for all rows.
// Of f16 rows, it is the high bits of a float near half the distance.

const uint NO_ENTRY = 0xffffffff;
// Padding's score among f16 rows, far beyond any real one.
const float FAR = 1e30;

uint packEntry(uint score, uint tile, uint tileBits) {
  return (score << tileBits ^ 0x80000000) | tile;
}

int scoreOf(uint entry, uint tileBits) {
  return int(entry ^ 0x80000000) >> tileBits;
}

uint tileMask(uint tileBits) {
  return (1 << tileBits) - 1;
}

void keepLowest(inout uint best, inout uint second, uint entry) {
  second = min(second, max(best, entry));
  best = min(best, entry);
}
