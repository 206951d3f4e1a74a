#version 460
// Converts a set once for all the work-groups that will scan it. It pads the set with zeros, and writes the norms.
#include "memory.glsl"
#include "top2/convert.glsl"

layout(local_size_x_id = 0) in;

layout(push_constant) uniform Arguments {
  Address raw;
  Address prepared;
  Address norms;
  Words extremes;
  Words rejected;
  uint firstRow;
  uint rows;
  uint paddedRows;
  uint rowBytes;
};

void main() {
  uint row = firstRow + (gl_WorkGroupID.x * gl_WorkGroupSize.x + myPlace()) / TEAM, lane = myPlace() % TEAM;
  Share share = EMPTY_SHARE;
  for (uint first = 0; first < DEPTH_QUADS; first += TEAM) {
    uint quad = first + lane;
    if (row < paddedRows && (DEPTH_QUADS % TEAM == 0 || quad < DEPTH_QUADS)) {
      uvec4 words = row < rows ? convert(loadRaw(element(raw, row, rowBytes), quad, rowBytes), quad, share) : uvec4(0);
      Quads(element(prepared, row, 16 * DEPTH_QUADS)).at[quad] = words;
    }
  }
  uint norm = finishRow(row, share);
  if (row < paddedRows && lane == 0) Words(element(norms, row, 4)).at[0] = norm;
  reportRejection(rejected);
  reportExtremes(extremes);
}
