// Turns approximate entries into each query's nearest two rows. It lists every row that could be one of the two, and
// measures those as the reference does. The work-group shares one list, so that its invocations are evenly loaded.
// A query that does not fit on it is left to the full scan.
#include "memory.glsl"
#include "subgroups.glsl"
#include "top2/extremes.glsl"
#include "top2/reference.glsl"

layout(local_size_x_id = 0) in;
layout(constant_id = 4) const uint CAPACITY = 1024;

#include "top2/nearest.glsl"
#include "top2/gather.glsl"

shared uint listed;
// An item's link holds its query's number in the work-group, and the item that the same invocation listed before it.
shared uint links[CAPACITY], rows[CAPACITY];
shared Key keys[CAPACITY];
shared uint overflowed[gl_WorkGroupSize.x];

const uint NO_ITEM = 0xffff;
uint owner, lastItem = NO_ITEM;

uvec2 lowestEntries(uint query, uint lane) {
  uvec2 lowest = uvec2(NO_ENTRY);
  for (uint index = lane; index < fourSlotCount(); index += 1 << teamBits) {
    FourSlots slots = loadFourSlots(query, index);
    [[unroll]] for (uint i = 0; i < 4; i++) {
      keepLowest(lowest.x, lowest.y, slots.best[i]);
      lowest.y = min(lowest.y, slots.second[i]);
    }
  }
  return lowest;
}

// The highest entry that one of the reference's nearest two can have, given the second-lowest entry.
uint entryLimit(uint second, uvec4 bounds) {
  // Bounds the error of a squared distance: f32 sums of `width` terms, which matrix units may truncate.
  // The floor makes it cover underflow too.
  float arithmetic = max(uintBitsToFloat(bounds[LARGEST_NORM]), 1e-12) * float(width + 8) / 262144.0;
  // Bounds how far rounding both rows to f16 moves their plain distance.
  float rounding = 2.002 * sqrt(uintBitsToFloat(bounds[LARGEST_RESIDUAL]));
  // Covers the reference's own rounding, and that of this function.
  float widening = 1.0 + float(width + 16) / 2097152.0;

  // Where there is no second row, this lets in every row but the padding.
  float secondScore = uintBitsToFloat(min(second | tileMask(tileBits), floatBitsToUint(FAR / 2.0)));
  float reach = sqrt(2.0 * secondScore + arithmetic) + 2.0 * rounding;
  return floatBitsToUint(0.5 * (reach * reach * widening + arithmetic)) | tileMask(tileBits);
}

void listRows(uint firstRow, uint count) {
  uint first = atomicAdd(listed, count);
  if (first + count > CAPACITY) atomicOr(overflowed[owner], 1);
  [[dont_unroll]] for (uint i = 0; i < count && first + i < CAPACITY; i++) {
    links[first + i] = owner << 16 | lastItem;
    rows[first + i] = firstRow + (i << slotBits);
    lastItem = first + i;
  }
}

void listCandidates(uint query, uint lane, uint limit) {
  for (uint index = lane; index < fourSlotCount(); index += 1 << teamBits) {
    FourSlots slots = loadFourSlots(query, index);
    uint segmentEnd = min(((index >> (slotBits - 2)) + 1) * segmentRows, trainRows);
    uvec4 hit = uvec4(lessThanEqual(slots.best, uvec4(limit)));
    for (uint hits = hit.x | hit.y << 1 | hit.z << 2 | hit.w << 3; hits != 0; hits &= hits - 1) {
      uint i = findLSB(hits), slotRow = slots.firstRow + i;
      // A third candidate could hide behind two, so then the whole slot is listed.
      bool crowded = slots.second[i] <= limit;
      uint slotRows = ((segmentEnd - 1 - slotRow) >> slotBits) + 1;
      listRows(crowded ? slotRow : rowOf(slots.best[i], slotRow), crowded ? slotRows : 1);
    }
  }
}

// A subgroup that parts is sure to meet again only where the whole work-group came together. So all make every round,
// and only regular rows, whose loads do not branch, let an idle subgroup skip its part.
void measureList(uint groupQuery, bool anyTiny) {
  uint count = min(listed, CAPACITY), crew = gl_SubgroupInvocationID / CREW;
  for (uint done = 0; done < count; done += gl_WorkGroupSize.x / CREW) {
    uint first = done + gl_SubgroupID * gl_SubgroupSize / CREW;
    if (!REGULAR || first < count) {
      // Crews past the end measure the last item again.
      uint item = min(first + crew, count - 1);
      Address queryRow = element(rawQueries, groupQuery + (links[item] >> 16), 4 * width);
      Key key = referenceKey(queryRow, element(rawTrain, rows[item], 4 * width), width, anyTiny);
      if (first + crew < count && gl_SubgroupInvocationID % CREW == 0) keys[item] = key;
    }
  }
}

void main() {
  uint team = 1 << teamBits, lane = myPlace() & (team - 1);
  owner = myPlace() >> teamBits;
  uint groupQuery = gl_WorkGroupID.x * gl_WorkGroupSize.x >> teamBits, query = groupQuery + owner;
  uvec4 bounds = extremes.at[0];
  uvec2 mine = query < queries ? lowestEntries(query, lane) : uvec2(NO_ENTRY);
  bool inRange = bounds[LARGEST_RESIDUAL] < INFINITY;
  if (myPlace() == 0) listed = 0;
  overflowed[myPlace()] = uint(!inRange);
  barrier();

  NearestTwo lowest = mergeTeam(NearestTwo(Neighbor(mine.x, 0), Neighbor(mine.y, 0)), team);
  uint limit = entryLimit(uint(lowest.second.key), bounds);
  if (inRange && mine.x <= limit) listCandidates(query, lane, limit);
  barrier();
  measureList(groupQuery, bounds[ANY_TINY] != 0);
  barrier();

  NearestTwo nearest = NONE_YET;
  for (uint item = lastItem; item != NO_ITEM; item = links[item] & NO_ITEM) {
    offer(nearest, Neighbor(keys[item], rows[item]));
  }
  nearest = mergeTeam(nearest, team);
  if (lane == 0 && query < queries) {
    if (overflowed[owner] != 0) {
      nearest = NONE_YET;
      Words(element(overflowList, atomicAdd(overflowCount.at[0], 1), 4)).at[0] = firstQuery + query;
    }
    uvec2 bits = uvec2(distanceBits(nearest.best.key), distanceBits(nearest.second.key));
    writeNearest(indices, distances, query, nearest, bits);
  }
}
