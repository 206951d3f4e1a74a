// The bits of an f32.
const uint SIGN = 0x80000000, INFINITY = 0x7f800000, SMALLEST_NORMAL = 1 << 23;
