// Turns raw rows into the form that the scan multiplies, and checks them on the way. A team of neighbouring places
// shares a row. An invocation keeps what it finds until it reports.
#extension GL_EXT_integer_dot_product : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_vote : require
#include "floats.glsl"
#include "subgroups.glsl"
#include "top2/extremes.glsl"
#include "top2/raw_rows.glsl"

// The values of RowForm and Metric in the daemon.
const uint BYTES = 0, BITS = 1, BITS_AS_BYTES = 2, HALVES = 3;
const uint L2 = 0, HAMMING = 1, DOT = 2;

layout(constant_id = 2) const bool FROM_F32 = false;
layout(constant_id = 3) const uint FORM = BYTES;
layout(constant_id = 4) const uint METRIC = L2;
// The size of a converted row.
layout(constant_id = 5) const uint DEPTH_QUADS = 8;
layout(constant_id = 6) const uint TEAM = 8;

// 2^-40. From here up, differences are multiples of 2^-63, whose squares are normal.
const uint TINY = (127 - 40) << 23;
const float LARGEST_HALF = 65504.0, SMALLEST_NORMAL_HALF = 1.0 / 16384.0;
const uint RAW_QUADS = FORM == HALVES ? 2 : FROM_F32 ? 4 : 1;

// What one converted quad is made from.
struct Raw {
  uvec4 quads[4];
};

// An invocation's part of one row.
struct Share {
  uint wholeNorm;
  uint strayBits;  // where a float differs from its byte
  float norm;
  float residual;
  uint largest;  // a magnitude, shifted over the sign
};

const Share EMPTY_SHARE = Share(0, 0, 0.0, 0.0, 0);

// The complement of the first row that the form cannot hold, or 0.
uint rejection = 0;
uint largestNorm = 0, largestResidual = 0;
// Shifted over the sign, and less one, so that 0 is not counted.
uint smallest = ~0u;

// A product does not mind the order of the components, so they are taken in one that makes neighbours load
// neighbouring quads.
Raw loadRaw(Address row, uint quad, uint rowBytes) {
  Raw raw;
  [[unroll]] for (uint i = 0; i < RAW_QUADS; i++) {
    raw.quads[i] = loadQuad(row, FORM == BITS_AS_BYTES ? quad / 8 * RAW_QUADS + i : i * DEPTH_QUADS + quad, rowBytes);
  }
  return raw;
}

// Adding 2^23 leaves a whole number in a float's low bits, far faster than a conversion. No negative number leaves
// its own magnitude there, so signs can be ignored.
uint toBytes(uvec4 bits, inout Share share) {
  const float SHIFTER = 8388608.0;
  uvec4 whole = floatBitsToUint(uintBitsToFloat(bits) + SHIFTER) & 255;
  uvec4 stray = floatBitsToUint(uintBitsToFloat(whole | floatBitsToUint(SHIFTER)) - SHIFTER) ^ bits;
  share.strayBits |= (stray.x | stray.y | stray.z | stray.w) & ~SIGN;
  return whole.x + whole.y * 0x100 + whole.z * 0x10000 + whole.w * 0x1000000;
}

// Rounds by bits, as packHalf2x16 may round either way, and drops subnormals, as matrix units may.
uint toHalves(uvec2 bits, inout Share share) {
  uvec2 magnitude = bits * 2;
  share.largest = max(share.largest, max(magnitude.x, magnitude.y));
  smallest = min(smallest, min(magnitude.x - 1, magnitude.y - 1));
  vec2 rounded = uintBitsToFloat((bits + 0x1000) & ~0x1fffu);
  rounded = mix(rounded, vec2(0), lessThan(abs(rounded), vec2(SMALLEST_NORMAL_HALF)));
  vec2 lost = uintBitsToFloat(bits) - rounded;
  share.norm = fma(rounded.y, rounded.y, fma(rounded.x, rounded.x, share.norm));
  share.residual = fma(lost.y, lost.y, fma(lost.x, lost.x, share.residual));
  return packHalf2x16(rounded);
}

uvec4 convert(Raw raw, uint quad, inout Share share) {
  uvec4 words = raw.quads[0];
  [[unroll]] for (uint i = 0; i < 4; i++) {
    if (FORM == HALVES) {
      words[i] = toHalves(i % 2 == 0 ? raw.quads[i / 2].xy : raw.quads[i / 2].zw, share);
    } else if (FROM_F32) {
      words[i] = toBytes(raw.quads[i], share);
    }
  }
  if (FORM == BITS_AS_BYTES) {
    uint bits = words[quad / 2 % 4] >> (quad % 2 * 16);
    words = ((uvec4(bits) >> uvec4(0, 4, 8, 12) & 15) * 0x00204081) & 0x01010101;
  }
  [[unroll]] for (uint i = 0; i < 4; i++) {
    if (METRIC == L2) share.wholeNorm += dotPacked4x8EXT(words[i], words[i]);
    if (METRIC == HAMMING) share.wholeNorm += bitCount(words[i]);
  }
  return words;
}

// The whole subgroup calls this. It gives the row's squared norm; with HALVES, the bits of minus half of that.
uint finishRow(uint row, Share share) {
  if (share.strayBits != 0 || share.largest >= 2 * INFINITY) rejection = max(rejection, ~row);
  [[unroll]] for (uint partner = 1; partner < TEAM; partner *= 2) {
    if (FORM == HALVES) {
      share.norm += subgroupShuffleXor(share.norm, partner);
      share.residual += subgroupShuffleXor(share.residual, partner);
    } else {
      share.wholeNorm += subgroupShuffleXor(share.wholeNorm, partner);
    }
  }
  if (FORM != HALVES) return share.wholeNorm;
  bool inRange = share.largest <= 2 * floatBitsToUint(LARGEST_HALF);
  largestNorm = max(largestNorm, floatBitsToUint(0.5 * share.norm));
  largestResidual = max(largestResidual, inRange ? floatBitsToUint(share.residual) : INFINITY);
  return floatBitsToUint(-0.5 * share.norm);
}

// The whole subgroup calls this.
void reportRejection(Words rejected) {
  if (FROM_F32 && subgroupAny(rejection != 0)) {
    uint first = subgroupMax(rejection);
    if (subgroupElect() && first > atomicLoad(rejected.at[0], gl_ScopeDevice, 0, gl_SemanticsRelaxed)) {
      atomicMax(rejected.at[0], first);
    }
  }
  rejection = 0;
}

shared uint groupExtremes[EXTREMES];

// The whole work-group calls this. It reports as one, since atomics on one word take turns across the device.
void reportExtremes(Words extremes) {
  if (FORM != HALVES) return;
  uvec3 mine = subgroupMax(uvec3(largestNorm, largestResidual, smallest < 2 * TINY - 1));
  if (myPlace() < EXTREMES) groupExtremes[myPlace()] = 0;
  barrier();
  if (gl_SubgroupInvocationID < EXTREMES) {
    atomicMax(groupExtremes[gl_SubgroupInvocationID], mine[gl_SubgroupInvocationID]);
  }
  barrier();
  if (myPlace() < EXTREMES && groupExtremes[myPlace()] > 0) atomicMax(extremes.at[myPlace()], groupExtremes[myPlace()]);
}
