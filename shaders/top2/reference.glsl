// The reference's distance of two f32 rows: summed in order, each step rounded, none fused. With FP64 defined it is
// summed in doubles. A Key is the sum's bits.
#include "top2/ieee.glsl"
#include "top2/raw_rows.glsl"

#ifdef FP64
// RoundingModeRTE, for 64 bits.
spirv_execution_mode(capabilities = [4467], 4462, 64);
#define Key uint64_t
#define Sum double
#define keyOf doubleBitsToUint64

double addSquare(double sum, uint a, uint b) {
  precise double difference = double(uintBitsToFloat(a)) - double(uintBitsToFloat(b));
  precise double total = sum + difference * difference;
  return total;
}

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
#define keyOf floatBitsToUint

float addSquare(float sum, uint a, uint b) {
  precise float difference = uintBitsToFloat(a) - uintBitsToFloat(b);
  precise float total = sum + difference * difference;
  return total;
}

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

// The quads of each row that are loaded together, so that their waits overlap.
const uint BURST = 8;

Key referenceKey(Address a, Address b, uint width, bool anyTiny) {
  Sum sum = 0;
  if (anyTiny) {
    for (uint i = 0; i < width; i++) {
      sum = addTinySquare(sum, loadWord(a, 4 * i, 4 * width), loadWord(b, 4 * i, 4 * width));
    }
    return keyOf(sum);
  }
  for (uint first = 0; 4 * first < width; first += BURST) {
    uvec4 x[BURST], y[BURST];
    [[unroll]] for (uint quad = 0; quad < BURST; quad++) {
      x[quad] = loadQuad(a, first + quad, 4 * width);
      y[quad] = loadQuad(b, first + quad, 4 * width);
    }
    [[unroll]] for (uint quad = 0; quad < BURST; quad++) {
      [[unroll]] for (uint i = 0; i < 4; i++) sum = addSquare(sum, x[quad][i], y[quad][i]);
    }
  }
  return keyOf(sum);
}
