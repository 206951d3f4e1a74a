// Turns approximate entries into each query's nearest two rows. It lists every row that could be one of the two, and
// measures those as the reference does. The work-group shares one list, so that its invocations are evenly loaded.
// A query that does not fit on it is left to the full scan.
#include "memory.glsl"
#include "top2/reference.glsl"

layout(local_size_x_id = 0) in;
layout(constant_id = 2) const uint CAPACITY = 1024;

#include "top2/nearest.glsl"
#include "top2/gather.glsl"

shared uint listed;
shared uint owners[CAPACITY], rows[CAPACITY];
shared Key keys[CAPACITY];
shared uint overflowed[gl_WorkGroupSize.x];

// The highest entry that one of the reference's nearest two can have, given the second-lowest score.
uint entryLimit(Neighbor second, float queryNorm) {
  if (second.row == MISSING) return NO_ENTRY - 1;
  float scale = productScale(extremes);
  // Bounds the error of a score: f32 sums of `width` terms, which matrix units may truncate, and rounding to a whole.
  float arithmetic = normBound(extremes) * float(width + 8) / 1048576.0;
  // Bounds how far rounding both rows to f16 moves their distance.
  float rounding = 2.002 * sqrt(uintBitsToFloat(extremes.largestResidual));
  // Covers the reference's own rounding, and that of this function.
  float widening = 1.0 + float(width + 16) / 2097152.0;

  float secondSquared = queryNorm + float(scoreOf(uint(second.key), tileBits)) * 2.0 / scale;
  float reach = min(sqrt(max(secondSquared + arithmetic, 0.0)) + 2.0 * rounding, 1e9);
  float score = (reach * reach * widening + arithmetic - queryNorm) * 0.5 * scale;
  return packEntry(int(ceil(min(score, 8e6))), (1 << tileBits) - 1, tileBits);
}

void listRows(uint owner, uint firstRow, uint count) {
  uint first = atomicAdd(listed, count);
  if (first + count > CAPACITY) atomicOr(overflowed[owner], 1);
  for (uint i = 0; i < count && first + i < CAPACITY; i++) {
    owners[first + i] = owner;
    rows[first + i] = firstRow + (i << slotBits);
  }
}

void listCandidates(uint owner, uint query, uint lane, uint limit) {
  for (uint index = lane; index < fourSlotCount(); index += 1 << teamBits) {
    FourSlots slots = loadFourSlots(query, index);
    uint segmentEnd = min(((index >> (slotBits - 2)) + 1) * segmentRows, trainRows);
    [[unroll]] for (uint i = 0; i < 4; i++) {
      uint slotRow = slots.firstRow + i;
      if (slots.second[i] <= limit) {
        // A third candidate could hide behind these two.
        listRows(owner, slotRow, ((segmentEnd - 1 - slotRow) >> slotBits) + 1);
      } else if (slots.best[i] <= limit) {
        listRows(owner, rowOf(slots.best[i], slotRow), 1);
      }
    }
  }
}

void main() {
  uint me = gl_LocalInvocationIndex, owner = me >> teamBits, lane = me & ((1 << teamBits) - 1);
  uint groupQuery = gl_WorkGroupID.x * gl_WorkGroupSize.x >> teamBits, query = groupQuery + owner;
  if (me == 0) listed = 0;
  overflowed[me] = 0;
  barrier();

  float norm = query < queries ? uintBitsToFloat(WordsIn(queryNorms).at[query]) : 0;
  uint limit = entryLimit(lowestScores(query, lane).second, norm);
  if (query < queries) listCandidates(owner, query, lane, limit);
  barrier();

  uint count = min(listed, CAPACITY);
  for (uint i = me; i < count; i += gl_WorkGroupSize.x) {
    Address queryRow = element(rawQueries, groupQuery + owners[i], 4 * width);
    keys[i] = referenceKey(queryRow, element(rawTrain, rows[i], 4 * width), width, extremes.anyTiny != 0);
  }
  barrier();

  NearestTwo nearest = NONE_YET;
  for (uint i = lane; i < count; i += 1 << teamBits) {
    if (owners[i] == owner) offer(nearest, Neighbor(keys[i], rows[i]));
  }
  nearest = mergeTeam(nearest, 1 << teamBits);
  if (lane == 0 && query < queries) {
    if (overflowed[owner] != 0) {
      nearest = NONE_YET;
      Words(element(overflowList, atomicAdd(overflowCount.at[0], 1), 4)).at[0] = firstQuery + query;
    }
    writeNearest(indices, distances, query, nearest, uvec2(distanceBits(nearest.best.key), distanceBits(nearest.second.key)));
  }
}
