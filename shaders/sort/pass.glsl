// One pass of a sort over some rows of items. It sees each row as 2^rowBits places, and the places past the row's
// end take no memory. Each invocation holds HELD items in registers.
#include "sort/item.glsl"

layout(constant_id = 2) const uint HELD_BITS = 1;
const uint HELD = 1u << HELD_BITS;

// The fields from `top` on are those of SortPass.java.
layout(push_constant) uniform Pass {
  Address source, target;
  Address starts, rowList;  // For ragged rows.
  Order order;
  bool encodes, decodes;  // Whether the source, and the target, hold plain keys.
  uint rows;
  uint evenLength;  // 0 for ragged rows.
  uint rowBits;
  uint runMask, gapBits;  // A top-k leaves only one run in every 2^gapBits in play.
  uint top, steps;
  bool flips;
  uint firstGroup;
};

#define EACH_HELD(j) [[unroll]] for (uint j = 0; j < HELD; j++)

Item held[HELD];

struct Row {
  uint start, count;
};

// A row beyond the last is empty.
Row rowAt(uint number) {
  if (evenLength > 0) return Row(number * evenLength, number < rows ? evenLength : 0);
  if (number >= rows) return Row(0, 0);
  WordsIn bounds = WordsIn(element(starts, WordsIn(element(rowList, number, 4)).at[0], 4));
  return Row(bounds.at[0], bounds.at[1] - bounds.at[0]);
}

uint lowBits(uint count) { return uint((1ul << count) - 1); }

// The index in its row of the item at a place.
uint indexAt(uint place) { return (place & runMask) | (place & ~runMask) << gapBits; }
