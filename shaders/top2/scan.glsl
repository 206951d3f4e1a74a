// What the matrix scan and the portable scan share. A work-group scores a block of queries against one segment.
#include "top2/entries.glsl"
#include "top2/forms.glsl"

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint FORM = BYTES;
layout(constant_id = 2) const uint DEPTH_QUADS = 8;
layout(constant_id = 3) const uint SLOTS = 16;
// The train rows that are in shared memory at a time.
layout(constant_id = 4) const uint STAGE = 64;
const uint THREADS = gl_WorkGroupSize.x;

layout(push_constant) uniform Arguments {
  Address queries;
  Address train;
  Address trainNorms;
  Address entries;
  Extremes extremes;
  uint trainRows;
  uint segmentRows;
  uint segments;
  uint tileBits;
  uint productWeight;  // what a product of 1 takes off an entry
  uint firstSegment;
};

// Adding 1.5 * 2^23 leaves a float's nearest whole number in its low bits, far faster than a conversion.
const float ROUNDER = 12582912.0;

uint segment, firstRow, endRow;
float scale;

void findSegment() {
  segment = firstSegment + gl_WorkGroupID.y;
  firstRow = segment * segmentRows;
  endRow = min(firstRow + segmentRows, trainRows);
  if (FORM == HALVES) scale = productScale(extremes);
}

// What becomes a train row's entry once the product is taken off. Padding has a product of 0.
uint biasOf(uint row, uint norm) {
  int score = FORM == HALVES ? int(uintBitsToFloat(norm) * scale * 0.5 + 0.5) : int(norm);
  uint entry = row < trainRows ? packEntry(score, (row - firstRow) / SLOTS, tileBits) : NO_ENTRY;
  return FORM == HALVES ? entry + floatBitsToUint(ROUNDER) * productWeight : entry;
}

uint entryOf(uint bias, uint product) {
  return bias - product * productWeight;
}

uint entryOf(uint bias, float product) {
  return entryOf(bias, floatBitsToUint(fma(product, scale, ROUNDER)));
}

void keepLowest(inout uint best, inout uint second, uint entry) {
  second = min(second, max(best, entry));
  best = min(best, entry);
}

Address entriesOf(uint query) {
  return element(element(entries, query, segments * SLOTS * 8), segment, SLOTS * 8);
}
