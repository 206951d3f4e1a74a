// The reference's distance of two f32 rows: summed in order, each step rounded, none fused. With FP64 defined it is
// summed in doubles. A Key is the sum's bits.
#include "top2/ieee.glsl"
#include "top2/raw_rows.glsl"

#ifdef FP64
// RoundingModeRTE, for 64 bits.
spirv_execution_mode(capabilities = [4467], 4462, 64);
#define Key uint64_t
#define Sum double
#define Sums dvec4
#define keyOf doubleBitsToUint64

double widenExactly(uint bits) {
  uint magnitude = bits & 0x7fffffff;
  double value = double(significandOf(magnitude)) * uint64BitsToDouble(uint64_t(exponentOf(magnitude) + 873) << 52);
  return bits == magnitude ? value : -value;
}

double addTinySquare(double sum, uint a, uint b) {
  precise double difference = widenExactly(a) - widenExactly(b);
  precise double total = sum + difference * difference;
  return total;
}

uint distanceBits(Key key) {
  return key == 0 ? 0 : nearestFloat(key & ((1ul << 52) - 1) | 1ul << 52, int(key >> 52) - 925);
}
#else
#define Key uint
#define Sum float
#define Sums vec4
#define keyOf floatBitsToUint

// Flushing changes only differences so small that their squares round to 0 anyway.
float addTinySquare(float sum, uint a, uint b) {
  precise float difference = uintBitsToFloat(a) - uintBitsToFloat(b);
  uint magnitude = floatBitsToUint(difference) & 0x7fffffff;
  return uintBitsToFloat(addExactly(floatBitsToUint(sum), multiplyExactly(magnitude, magnitude)));
}

uint distanceBits(Key key) {
  return key;
}
#endif

// The neighbouring places that measure two rows together. They load and square side by side, which memory serves far
// better than a row to each, and pass the sum from one to the next. In a step each takes two quads.
layout(constant_id = 2) const uint CREW = 4;
// The steps that are loaded together, so that their waits overlap.
layout(constant_id = 3) const uint BURST = 4;

Sums squares(uvec4 a, uvec4 b) {
  precise Sums differences = Sums(uintBitsToFloat(a)) - Sums(uintBitsToFloat(b));
  precise Sums products = differences * differences;
  return products;
}

// The whole subgroup calls this, and each of a crew gets its key.
Key referenceKey(Address a, Address b, uint width, bool anyTiny) {
  precise Sum sum = 0;
  if (anyTiny) {
    for (uint i = 0; i < width; i++) {
      sum = addTinySquare(sum, loadWord(a, 4 * i, 4 * width), loadWord(b, 4 * i, 4 * width));
    }
    return keyOf(sum);
  }
  uint member = gl_SubgroupInvocationID % CREW, leader = gl_SubgroupInvocationID - member;
  for (uint first = 0; 4 * first < width; first += 2 * CREW * BURST) {
    Sums terms[2 * BURST];
    [[unroll]] for (uint i = 0; i < 2 * BURST; i++) {
      uint quad = first + 2 * (i / 2 * CREW + member) + i % 2;
      terms[i] = squares(loadQuad(a, quad, 4 * width), loadQuad(b, quad, 4 * width));
    }
    [[unroll]] for (uint step = 0; step < BURST; step++) {
      Sums low = terms[2 * step], high = terms[2 * step + 1];
      [[unroll]] for (uint turn = 0; turn < CREW; turn++) {
        precise Sum mine = sum + low.x + low.y + low.z + low.w + high.x + high.y + high.z + high.w;
        sum = subgroupShuffle(mine, leader + turn);
      }
    }
  }
  return keyOf(sum);
}
