// Measures a range of train rows as the reference does, for the queries whose candidate lists overflowed.
// A work-group takes one query, and carries on from what the earlier ranges found.
#include "memory.glsl"
#include "subgroups.glsl"
#include "top2/extremes.glsl"
#include "top2/reference.glsl"

layout(local_size_x_id = 0) in;

#include "top2/nearest.glsl"

layout(push_constant) uniform Arguments {
  Address overflowList;
  Address rawQueries;
  Address rawTrain;
  Address indices;
  Address distances;
  WordsIn extremes;
  uint width;
  uint firstRow;
  uint rows;
};

void main() {
  uint query = WordsIn(overflowList).at[gl_WorkGroupID.x];
  Address queryRow = element(rawQueries, query, 4 * width);
  NearestTwo nearest = NONE_YET;
  // The two found so far are measured again, as the distances that were written may be rounded.
  for (uint first = 0; first < rows + 2; first += gl_WorkGroupSize.x / CREW) {
    uint i = first + myPlace() / CREW, row = i < rows ? firstRow + i : MISSING;
    if (i == rows || i == rows + 1) row = Words(element(indices, query, 8)).at[i - rows];
    // Idle crews measure a row too, which keeps the shuffles in uniform control flow.
    Address trainRow = element(rawTrain, row == MISSING ? firstRow : row, 4 * width);
    Key key = referenceKey(queryRow, trainRow, width, extremes.at[ANY_TINY] != 0);
    if (row != MISSING && myPlace() % CREW == 0) offer(nearest, Neighbor(key, row));
  }
  barrier();
  nearest = mergeTeam(nearest, gl_WorkGroupSize.x);
  if (myPlace() == 0) {
    uvec2 bits = uvec2(distanceBits(nearest.best.key), distanceBits(nearest.second.key));
    writeNearest(indices, distances, query, nearest, bits);
  }
}
