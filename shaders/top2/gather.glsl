// How a team walks one query's entries, four slots at a time.
#include "top2/entries.glsl"

layout(push_constant) uniform Arguments {
  Address entries;
  Address queryNorms;
  Address indices;
  Address distances;
  uint queries;
  uint trainRows;
  uint segmentRows;
  uint segments;
  uint slotBits;
  uint tileBits;
  uint teamBits;
  // The rest is for re-ranking.
  uint width;
  Address rawQueries;
  Address rawTrain;
  QuadsIn extremes;
  Words overflowCount;
  Address overflowList;
  uint firstQuery;  // the number of query 0 in its set
};

struct FourSlots {
  uvec4 best;
  uvec4 second;
  uint firstRow;  // of the first of the slots, in the segment's first tile
};

uint fourSlotCount() {
  return segments << (slotBits - 2);
}

FourSlots loadFourSlots(uint query, uint index) {
  uint quads = 1 << (slotBits - 2), segment = index >> (slotBits - 2), quad = index & (quads - 1);
  QuadsIn source = QuadsIn(element(element(entries, query, segments * quads * 32), segment, quads * 32));
  return FourSlots(source.at[quad], source.at[quads + quad], segment * segmentRows + 4 * quad);
}

uint rowOf(uint entry, uint slotRow) {
  return slotRow + ((entry & tileMask(tileBits)) << slotBits);
}
