#version 460
// The steps that stay within a tile. With `flips`, all stages up to that of bit `top`; without, the disperses from
// that bit down. Items cross shared memory once for every HELD_BITS steps.
#include "sort/pass.glsl"
#include "sort/network.glsl"
#include "sort/tile.glsl"

// Runs `action` on the items that are held for the steps from bit `high` down.
#define WITH_HELD(high, flip, action)                     \
  {                                                       \
    uint first = firstHeld(gl_LocalInvocationID.x, high); \
    if (first < usedPlaces) {                             \
      uint slots[HELD];                                   \
      LOCATE_HELD(slots, slotOf, first, high, flip)       \
      EACH_HELD(j) held[j] = readSlot(slots[j]);          \
      action;                                             \
      EACH_HELD(j) writeSlot(slots[j], held[j]);          \
    }                                                     \
    barrier();                                            \
  }

// A tile has at most this many bits.
const uint MOST_BITS = 16;

// The odd steps go first. The rest are then the same in every stage, so their slots are known beforehand.
void merge(uint stage) {
  WITH_HELD(stage, flips, runSteps(stage % HELD_BITS + 1, flips))
  [[unroll]] for (uint set = MOST_BITS / HELD_BITS; set > 0; set--) {
    uint bits = set * HELD_BITS;
    if (1u << bits < TILE && bits <= stage) WITH_HELD(bits - 1, false, runSteps(HELD_BITS, false))
  }
}

void main() {
  if (!findTile()) return;
  loadTile();
  if (flips) WITH_HELD(HELD_BITS - 1, false, sortHeld(top + 1))
  for (uint stage = flips ? HELD_BITS : top; stage <= top; stage++) merge(stage);
  storeTile();
}
