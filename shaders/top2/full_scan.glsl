// Measures a range of train rows as the reference does, for the queries whose candidate lists overflowed.
// A work-group takes one query, and carries on from what the earlier ranges found.
#include "memory.glsl"
#include "top2/forms.glsl"
#include "top2/reference.glsl"

layout(local_size_x_id = 0) in;

#include "top2/nearest.glsl"

layout(push_constant) uniform Arguments {
  Address overflowList;
  Address rawQueries;
  Address rawTrain;
  Address indices;
  Address distances;
  Extremes extremes;
  uint width;
  uint firstRow;
  uint rows;
};

void main() {
  uint query = WordsIn(overflowList).at[gl_WorkGroupID.x];
  Address queryRow = element(rawQueries, query, 4 * width);
  NearestTwo nearest = NONE_YET;
  // The two found so far are measured again, as the distances that were written may be rounded.
  for (uint i = gl_LocalInvocationIndex; i < rows + 2; i += gl_WorkGroupSize.x) {
    uint row = i < rows ? firstRow + i : Words(element(indices, query, 8)).at[i - rows];
    if (row != MISSING) {
      offer(nearest, Neighbor(referenceKey(queryRow, element(rawTrain, row, 4 * width), width, extremes.anyTiny != 0), row));
    }
  }
  nearest = mergeTeam(nearest, gl_WorkGroupSize.x);
  if (gl_LocalInvocationIndex == 0) {
    writeNearest(indices, distances, query, nearest, uvec2(distanceBits(nearest.best.key), distanceBits(nearest.second.key)));
  }
}
