#version 460
// Turns exact entries into each query's nearest two rows.
#include "memory.glsl"
#include "subgroups.glsl"
#include "top2/ieee.glsl"

layout(local_size_x_id = 0) in;

#define Key uint
#include "top2/nearest.glsl"
#include "top2/gather.glsl"

// Keys are entries without their tile numbers.
void offerEntry(inout NearestTwo nearest, uint entry, uint slotRow) {
  offer(nearest, entry == NO_ENTRY ? NOBODY : Neighbor(entry & ~tileMask(tileBits), rowOf(entry, slotRow)));
}

void main() {
  uint place = gl_WorkGroupID.x * gl_WorkGroupSize.x + myPlace(), team = 1 << teamBits;
  uint query = place >> teamBits, lane = place & (team - 1);
  int norm = query < queries ? int(WordsIn(queryNorms).at[query]) : 0;
  NearestTwo nearest = NONE_YET;
  for (uint index = lane; query < queries && index < fourSlotCount(); index += team) {
    FourSlots slots = loadFourSlots(query, index);
    [[unroll]] for (uint i = 0; i < 4; i++) {
      offerEntry(nearest, slots.best[i], slots.firstRow + i);
      offerEntry(nearest, slots.second[i], slots.firstRow + i);
    }
  }
  nearest = mergeTeam(nearest, team);
  if (lane == 0 && query < queries) {
    ivec2 scores = ivec2(scoreOf(nearest.best.key, tileBits), scoreOf(nearest.second.key, tileBits));
    // With DOT all norms are 0, and a score is the negated product.
    writeNearest(indices, distances, query, nearest, floatBitsToUint(vec2(abs(norm + scores))));
  }
}
