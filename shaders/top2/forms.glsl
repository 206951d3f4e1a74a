// The values of RowForm and Metric in the daemon.
const uint BYTES = 0, BITS = 1, BITS_AS_BYTES = 2, HALVES = 3;
const uint L2 = 0, HAMMING = 1, DOT = 2;

// What the conversion to f16 learns of all of a job's rows. Its floats are not negative, so they order as their bits.
layout(buffer_reference, buffer_reference_align = 16) buffer Extremes {
  uint largestNorm;      // of the rounded rows, squared
  uint largestResidual;  // the distance from a row to its rounded self, squared
  uint anyTiny;          // whether a squared difference can be subnormal
};

// The floor keeps the scale finite, and makes the filter's error bound cover underflow.
float normBound(Extremes extremes) {
  return max(uintBitsToFloat(extremes.largestNorm), 1e-12);
}

// The power of two that brings every product of two f16 rows within 2^21.
float productScale(Extremes extremes) {
  uint exponent = floatBitsToUint(normBound(extremes)) >> 23;
  return uintBitsToFloat((2 * 127 + 20 - exponent) << 23);
}
