// What the matrix scan and the portable scan share. A work-group scores some queries against one segment.
#include "top2/convert.glsl"
#include "top2/entries.glsl"

layout(local_size_x_id = 0) in;
layout(constant_id = 7) const uint SLOTS = 16;
// The train rows that are in shared memory at a time.
layout(constant_id = 8) const uint STAGE = 64;
const uint THREADS = gl_WorkGroupSize.x;

layout(push_constant) uniform Arguments {
  Address queries;
  Address queryNorms;
  Address train;
  Address trainNorms;
  Address entries;
  uint blockQuery;  // the query whose entries come first
  uint trainRows;
  uint segmentRows;
  uint firstSegment;
  uint segments;
  uint tileBits;
  uint productWeight;  // what a whole product of 1 adds to an entry
  // The rest is for a direct scan.
  uint queryRows;
  uint rowBytes;
  Words extremes;
  Words queryRejected;
  Words trainRejected;
};

uint segment, firstRow, endRow;

void findSegment() {
  segment = firstSegment + gl_WorkGroupID.y;
  firstRow = segment * segmentRows;
  endRow = min(firstRow + segmentRows, trainRows);
}

uint tileOfRow(uint row) {
  return (row - firstRow) / SLOTS;
}

// What becomes a train row's entry once its product is added. Padding has a product of 0.
uint biasOf(uint row, uint norm) {
  if (FORM == HALVES) return row < trainRows ? norm : floatBitsToUint(FAR);
  return row < trainRows ? packEntry(norm, tileOfRow(row), tileBits) : NO_ENTRY;
}

uint entryOf(uint bias, uint product, uint tile) {
  return bias + product * productWeight;
}

// This product started from the query's norm. The sum is minus half the distance, so its sign can go.
uint entryOf(uint bias, float product, uint tile) {
  return floatBitsToUint(uintBitsToFloat(bias) + product) & ~(SIGN | tileMask(tileBits)) | tile;
}

Address entriesOf(uint query) {
  return element(element(entries, query - blockQuery, segments * SLOTS * 8), segment, SLOTS * 8);
}
