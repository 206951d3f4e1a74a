// The reference's f32 arithmetic, on the bits of floats that are not negative.
// Vulkan lets a device flush subnormals, and not all can be told to keep them, so those are worked out in integers.
#extension GL_EXT_spirv_intrinsics : require
#include "floats.glsl"

// RoundingModeRTE and SignedZeroInfNanPreserve, for 32 bits.
spirv_execution_mode(capabilities = [4467], 4462, 32);
spirv_execution_mode(capabilities = [4466], 4461, 32);

const uint MISSING = 0xffffffff;

// A float is significand * 2^(exponent - 150).
uint significandOf(uint bits) {
  return bits < SMALLEST_NORMAL ? bits : bits & 0x7fffff | SMALLEST_NORMAL;
}

int exponentOf(uint bits) {
  return max(int(bits >> 23), 1);
}

// The float nearest to whole * 2^(exponent - 150), ties to even. `whole` is under 2^62.
uint nearestFloat(uint64_t whole, int exponent) {
  if (whole == 0) return 0;
  uint high = uint(whole >> 32);
  int topBit = high != 0 ? 32 + findMSB(high) : findMSB(uint(whole));
  int dropped = min(max(topBit - 23, 1 - exponent), 63);
  uint64_t kept = whole << max(-dropped, 0);
  if (dropped > 0) kept = (whole + (1ul << (dropped - 1)) - 1 + (whole >> dropped & 1)) >> dropped;
  // The significand's leading one carries into the exponent.
  return min((uint(clamp(exponent + dropped - 1, 0, 254)) << 23) + uint(kept), INFINITY);
}

// `a` is not 0 where `b` is infinite, nor the other way round.
uint multiplyExactly(uint a, uint b) {
  if (max(a, b) == INFINITY) return INFINITY;
  return nearestFloat(uint64_t(significandOf(a)) * significandOf(b), exponentOf(a) + exponentOf(b) - 150);
}

uint addExactly(uint a, uint b) {
  uint large = max(a, b), small = min(a, b);
  int gap = exponentOf(large) - exponentOf(small);
  if (large == INFINITY || gap > 25) return large;
  return nearestFloat((uint64_t(significandOf(large)) << gap) + significandOf(small), exponentOf(small));
}
