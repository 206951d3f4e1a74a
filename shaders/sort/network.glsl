// The bitonic network within one invocation. A step on bit b orders the places that differ in that bit alone (a
// disperse) or in it and all lower bits (a flip). Both put the lower item first, so padding stays at the end.
//
// For steps from bit `high` down, an invocation holds the places that differ only in the HELD_BITS bits from there.

uint firstHeld(uint invocation, uint high) {
  uint below = lowBits(high + 1 - HELD_BITS);
  return (invocation & below) | (invocation & ~below) << HELD_BITS;
}

// What one bit of a held item's number changes in its place. For a flip, the upper half are the lower's mirror images.
uint heldChange(uint bit, uint high, bool flip) {
  uint low = high + 1 - HELD_BITS;
  return 1u << (low + bit) | (flip && bit == HELD_BITS - 1 ? lowBits(low) : 0);
}

// Fills `where` with map(place) of each held item. The map must distribute over XOR.
#define LOCATE_HELD(where, map, first, high, flip)                            \
  where[0] = map(first);                                                      \
  [[unroll]] for (uint bit = 0; bit < HELD_BITS; bit++) {                     \
    uint change = map(heldChange(bit, high, flip));                           \
    EACH_HELD(j) if (j >> bit == 1) where[j] = where[j ^ 1u << bit] ^ change; \
  }

void stepHeld(uint mask) {
  EACH_HELD(j) if (j < (j ^ mask)) putInOrder(held[j], held[j ^ mask]);
}

void runSteps(uint count, bool flip) {
  if (flip) stepHeld(HELD - 1);
  else stepHeld(HELD / 2);
  [[unroll]] for (uint done = 1; done < HELD_BITS; done++) {
    if (done < count) stepHeld(HELD / 2 >> done);
  }
}

// Sorts each 2^stages neighbours.
void sortHeld(uint stages) {
  [[unroll]] for (uint stage = 0; stage < HELD_BITS; stage++) {
    if (stage < stages) {
      stepHeld((2u << stage) - 1);
      [[unroll]] for (uint done = 1; done < HELD_BITS; done++) {
        if (done <= stage) stepHeld(1u << stage >> done);
      }
    }
  }
}
