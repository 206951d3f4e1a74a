#version 460
// Converts a set into the form that the scan reads, pads it with zeros, and writes each row's squared norm.
#extension GL_EXT_integer_dot_product : require
#include "memory.glsl"
#include "top2/forms.glsl"
#include "top2/raw_rows.glsl"

layout(local_size_x_id = 0) in;
layout(constant_id = 2) const bool FROM_F32 = false;
layout(constant_id = 3) const uint FORM = BYTES;
layout(constant_id = 4) const uint METRIC = L2;
// The invocations that share a row.
layout(constant_id = 5) const uint TEAM = 8;
const uint ROWS = gl_WorkGroupSize.x / TEAM;

layout(push_constant) uniform Arguments {
  Address raw;
  Address prepared;
  Address norms;
  Extremes extremes;
  Words rejected;  // the complement of the first row that the form cannot hold, or 0
  uint firstRow;
  uint rows;
  uint paddedRows;
  uint rowBytes;
  uint depthQuads;
};

const uint SIGN = 0x80000000, INFINITY = 0x7f800000;
// 2^-40. From here up, differences are multiples of 2^-63, whose squares are normal.
const uint TINY = (127 - 40) << 23;
const float LARGEST_HALF = 65504.0, SMALLEST_NORMAL_HALF = 1.0 / 16384.0;

shared uvec2 shares[gl_WorkGroupSize.x];

bool unfit = false, tiny = false;
float halfNorm = 0, residual = 0;

uint toBytes(uvec4 bits) {
  uvec4 whole = uvec4(clamp(uintBitsToFloat(bits), 0.0, 255.0)) & 255;
  unfit = unfit || floatBitsToUint(vec4(whole)) != mix(bits, uvec4(0), equal(bits, uvec4(SIGN)));
  return whole.x | whole.y << 8 | whole.z << 16 | whole.w << 24;
}

// Rounds by bits, as packHalf2x16 may round either way, and drops subnormals, as matrix units may.
uvec2 toHalves(uvec4 bits) {
  uvec4 magnitude = bits & ~SIGN;
  bvec4 finite = lessThan(magnitude, uvec4(INFINITY));
  unfit = unfit || !all(finite);
  tiny = tiny || any(lessThan(magnitude - 1, uvec4(TINY - 1)));
  vec4 value = uintBitsToFloat(mix(uvec4(0), bits, finite));
  vec4 rounded = uintBitsToFloat((floatBitsToUint(clamp(value, -LARGEST_HALF, LARGEST_HALF)) + 0x1000) & ~0x1fffu);
  rounded = mix(rounded, vec4(0), lessThan(abs(rounded), vec4(SMALLEST_NORMAL_HALF)));
  // A residual at this cap already makes the filter keep every row.
  vec4 lost = min(abs(value - rounded), 1e15);
  halfNorm += dot(rounded, rounded);
  residual += dot(lost, lost);
  return uvec2(packHalf2x16(rounded.xy), packHalf2x16(rounded.zw));
}

uvec4 sixteenBytes(Address row, uint quad) {
  if (!FROM_F32) return loadQuad(row, quad, rowBytes);
  uvec4 words;
  [[unroll]] for (uint i = 0; i < 4; i++) words[i] = toBytes(loadQuad(row, 4 * quad + i, rowBytes));
  return words;
}

uvec4 convert(Address row, uint quad) {
  if (FORM == HALVES) {
    return uvec4(toHalves(loadQuad(row, 2 * quad, rowBytes)), toHalves(loadQuad(row, 2 * quad + 1, rowBytes)));
  }
  if (FORM == BITS_AS_BYTES) {
    uint bits = sixteenBytes(row, quad / 8)[quad / 2 % 4] >> (quad % 2 * 16);
    return ((uvec4(bits) >> uvec4(0, 4, 8, 12) & 15) * 0x00204081) & 0x01010101;
  }
  return sixteenBytes(row, quad);
}

uint wholeNorm(uvec4 words) {
  uint sum = 0;
  [[unroll]] for (uint i = 0; i < 4; i++) {
    if (METRIC == L2) sum += dotPacked4x8EXT(words[i], words[i]);
    if (METRIC == HAMMING) sum += bitCount(words[i]);
  }
  return sum;
}

void convertShare(uint row, uint lane) {
  uint norm = 0;
  for (uint quad = lane; quad < depthQuads; quad += TEAM) {
    uvec4 words = row < rows ? convert(element(raw, row, rowBytes), quad) : uvec4(0);
    Quads(element(prepared, row, 16 * depthQuads)).at[quad] = words;
    norm += wholeNorm(words);
  }
  shares[gl_LocalInvocationIndex] = FORM == HALVES ? floatBitsToUint(vec2(halfNorm, residual)) : uvec2(norm, 0);
  // Looking first spares most of the atomics.
  if (unfit && rejected.at[0] < ~row) atomicMax(rejected.at[0], ~row);
  if (tiny && extremes.anyTiny == 0) atomicOr(extremes.anyTiny, 1);
}

void sumShares(uint row, uint firstShare) {
  uvec2 sum = uvec2(0);
  [[unroll]] for (uint i = 0; i < TEAM; i++) {
    uvec2 share = shares[firstShare + i];
    sum = FORM == HALVES ? floatBitsToUint(uintBitsToFloat(sum) + uintBitsToFloat(share)) : sum + share;
  }
  Words(element(norms, row, 4)).at[0] = sum.x;
  if (FORM == HALVES) {
    if (extremes.largestNorm < sum.x) atomicMax(extremes.largestNorm, sum.x);
    if (extremes.largestResidual < sum.y) atomicMax(extremes.largestResidual, sum.y);
  }
}

void main() {
  uint me = gl_LocalInvocationIndex, groupRow = firstRow + gl_WorkGroupID.x * ROWS;
  if (groupRow + me / TEAM < paddedRows) convertShare(groupRow + me / TEAM, me % TEAM);
  barrier();
  if (me < ROWS && groupRow + me < paddedRows) sumShares(groupRow + me, me * TEAM);
}
