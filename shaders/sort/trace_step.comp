#version 460
// One step of any network, as NetworkStep.java defines it. Adds its swaps to the tally.
#include "sort/array.glsl"

layout(push_constant) uniform Step {
  Address items, tally;
  uint count, mask, shift;
  uint firstGroup;
};

void main() {
  uint low = uint(INVOCATION), high = ((low - shift) ^ mask) + shift;
  if (low >= high || high >= count) return;
  Item first = loadItem(itemAddress(items, low)), second = loadItem(itemAddress(items, high));
  if (before(second, first)) {
    storeItem(itemAddress(items, low), second);
    storeItem(itemAddress(items, high), first);
    atomicAdd(Words(tally).at[0], 1);
  }
}
