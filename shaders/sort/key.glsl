// Keys. Every type and direction is mapped, one to one, onto unsigned integers in ascending order.

#define Key uint64_t

// The kinds of key.
const uint SIGNED = 0, UNSIGNED = 1, FLOAT = 2, TIME = 3;

struct Order {
  uint keyBytes, kind;
  bool descending, nansFirst;
};

Key signBit(Order order) { return 1ul << (8 * order.keyBytes - 1); }
Key allBits(Order order) { return 2 * signBit(order) - 1; }
Key directionMask(Order order) { return order.descending ? allBits(order) : 0; }

Key integerMask(Order order) { return directionMask(order) ^ (order.kind == UNSIGNED ? 0 : signBit(order)); }

// NaT is at one end of the range. One step wraps it round to the other.
Key integerWrap(Order order) { return order.kind == TIME ? Key(order.nansFirst) - Key(!order.descending) : 0; }

Key nansOfASign(Order order) { return (1ul << (order.keyBytes == 2 ? 10 : order.keyBytes == 4 ? 23 : 52)) - 1; }
Key negativeInfinity(Order order) { return allBits(order) - nansOfASign(order); }
Key floatWrap(Order order) { return order.nansFirst ? 2 * nansOfASign(order) : 0; }

bool isNan(Key bits, Order order) {
  if (order.kind == FLOAT) return (bits | signBit(order)) > negativeInfinity(order);
  return order.kind == TIME && bits == signBit(order);
}

// Negative NaNs are the highest bit patterns and stay as they are. The rest take the usual sign flip and move down
// into the room which that leaves, so all NaNs follow all numbers. Wrapping them round puts them first.
Key encodeFloat(Key bits, Order order) {
  Key flipped = bits ^ (bits >= signBit(order) ? allBits(order) : signBit(order));
  flipped ^= flipped <= negativeInfinity(order) ? directionMask(order) : 0;
  Key key = bits > negativeInfinity(order) ? bits : flipped - nansOfASign(order);
  return (key + floatWrap(order)) & allBits(order);
}

Key decodeFloat(Key wrapped, Order order) {
  Key key = (wrapped - floatWrap(order)) & allBits(order);
  Key flipped = key + nansOfASign(order);
  flipped ^= flipped <= negativeInfinity(order) ? directionMask(order) : 0;
  return key > negativeInfinity(order) ? key : flipped ^ (flipped >= signBit(order) ? signBit(order) : allBits(order));
}

Key encodeInteger(Key bits, Order order) { return (bits ^ integerMask(order)) + integerWrap(order); }
Key decodeInteger(Key key, Order order) { return (key - integerWrap(order)) ^ integerMask(order); }

Key encode(Key bits, Order order) { return order.kind == FLOAT ? encodeFloat(bits, order) : encodeInteger(bits, order); }
Key decode(Key key, Order order) { return order.kind == FLOAT ? decodeFloat(key, order) : decodeInteger(key, order); }

// A stable sort ties -0.0 with 0.0, and all NaNs with each other.
Key canonical(Key bits, Order order) {
  if (order.kind != FLOAT) return bits;
  return isNan(bits, order) ? allBits(order) : bits == signBit(order) ? 0 : bits;
}
