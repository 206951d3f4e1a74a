#version 460
// Turns exact entries into each query's nearest two rows.
#include "memory.glsl"
#include "top2/ieee.glsl"

layout(local_size_x_id = 0) in;

#define Key uint
#include "top2/nearest.glsl"
#include "top2/gather.glsl"

void main() {
  uint query = gl_GlobalInvocationID.x >> teamBits, lane = gl_GlobalInvocationID.x & ((1 << teamBits) - 1);
  int norm = query < queries ? int(WordsIn(queryNorms).at[query]) : 0;
  NearestTwo nearest = lowestScores(query, lane);
  if (lane == 0 && query < queries) {
    ivec2 scores = ivec2(scoreOf(nearest.best.key, tileBits), scoreOf(nearest.second.key, tileBits));
    // With DOT all norms are 0, and a score is the negated product.
    writeNearest(indices, distances, query, nearest, floatBitsToUint(vec2(abs(norm + scores))));
  }
}
