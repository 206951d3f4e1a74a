// How a team walks one query's entries, four slots at a time.
#include "top2/entries.glsl"
#include "top2/forms.glsl"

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
  Extremes extremes;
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
  return slotRow + (tileOf(entry, tileBits) << slotBits);
}

// Keys are entries without their tile numbers.
void offerEntry(inout NearestTwo nearest, uint entry, uint slotRow) {
  if (entry != NO_ENTRY) offer(nearest, Neighbor(entry - tileOf(entry, tileBits), rowOf(entry, slotRow)));
}

// The two rows with the lowest scores. The whole work-group calls this.
NearestTwo lowestScores(uint query, uint lane) {
  NearestTwo nearest = NONE_YET;
  for (uint index = lane; query < queries && index < fourSlotCount(); index += 1 << teamBits) {
    FourSlots slots = loadFourSlots(query, index);
    [[unroll]] for (uint i = 0; i < 4; i++) {
      offerEntry(nearest, slots.best[i], slots.firstRow + i);
      offerEntry(nearest, slots.second[i], slots.firstRow + i);
    }
  }
  return mergeTeam(nearest, 1 << teamBits);
}
