#version 460
// The ratio test and the cross-check. A first pass counts each block's matches; a second writes them after those of
// all earlier blocks, so the matches of a whole batch of pairs lie end to end and in order.
#include "memory.glsl"
#include "top2/ieee.glsl"

// The kinds of MatchFilter in the daemon.
const uint MUTUAL = 0, RATIO = 1, COLMAP = 2;
const float UNIT_PRODUCT = 512.0 * 512.0;

layout(local_size_x_id = 0) in;
// At most 32, since a word holds their verdicts.
layout(constant_id = 1) const uint OWN_QUERIES = 8;

layout(push_constant) uniform Arguments {
  Address indices;
  Address distances;
  Address reverseIndices;
  Address reverseDistances;
  WordsIn angles;  // by product; a device's own acos is not correctly rounded
  Words blockCounts;
  Address matches;
  uint queries;
  uint firstQuery;
  uint firstBlock;
  uint rule;
  uint ratio;
  uint maxAngle;
  bool crossCheck;
  bool writing;
};

shared uint sums[gl_WorkGroupSize.x];

uint angleOf(uint productBits) {
  return angles.at[uint(min(uintBitsToFloat(productBits), UNIT_PRODUCT))];
}

// Floats that are not negative compare as their bits do.
bool passes(uvec2 rows, uvec2 distance) {
  if (rows.x == MISSING) return false;
  if (rule == MUTUAL) return true;
  if (rule == RATIO) return rows.y == MISSING || distance.x < multiplyExactly(ratio, distance.y);
  uint angle = angleOf(distance.x), secondAngle = angleOf(rows.y == MISSING ? 0 : distance.y);
  return distance.x > 0 && angle <= maxAngle && angle < multiplyExactly(ratio, secondAngle);
}

uvec2 pairAt(Address array, uint index) {
  return PairsIn(element(array, index, 8)).at[0];
}

bool kept(uint query) {
  uvec2 rows = pairAt(indices, query);
  if (!passes(rows, pairAt(distances, query))) return false;
  if (!crossCheck) return true;
  uvec2 back = pairAt(reverseIndices, rows.x);
  return back.x == query && (rule != COLMAP || passes(back, pairAt(reverseDistances, rows.x)));
}

// Leaves in sums[i] the total of invocations 0 to i.
void runningSums(uint value) {
  uint me = gl_LocalInvocationIndex;
  for (uint stride = 1; stride <= gl_WorkGroupSize.x; stride *= 2) {
    barrier();
    sums[me] = value;
    barrier();
    if (me >= stride) value += sums[me - stride];
  }
}

void main() {
  uint me = gl_LocalInvocationIndex, last = gl_WorkGroupSize.x - 1, block = firstBlock + gl_WorkGroupID.x;
  uint ownQuery = firstQuery + gl_GlobalInvocationID.x * OWN_QUERIES, verdicts = 0;
  for (uint i = 0; i < OWN_QUERIES; i++) {
    if (ownQuery + i < queries && kept(ownQuery + i)) verdicts |= 1 << i;
  }
  runningSums(bitCount(verdicts));
  if (!writing) {
    if (me == last) blockCounts.at[block] = sums[last];
    return;
  }

  uint inBlock = sums[me] - bitCount(verdicts), earlier = 0;
  for (uint i = me; i < block; i += gl_WorkGroupSize.x) earlier += blockCounts.at[i];
  runningSums(earlier);
  Pairs target = Pairs(element(matches, sums[last] + inBlock, 8));
  for (uint i = 0; verdicts != 0; i++, verdicts &= verdicts - 1) {
    uint query = ownQuery + findLSB(verdicts);
    target.at[i] = uvec2(query, pairAt(indices, query).x);
  }
}
