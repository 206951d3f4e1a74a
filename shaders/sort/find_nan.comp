#version 460
// Raises the tally to the distance from the first NaN to the end of the keys.
#include "sort/array.glsl"

layout(push_constant) uniform FindNan {
  Address keys, tally;
  Order order;
  uint count;
  uint firstGroup;
};

void main() {
  if (INVOCATION < count && isNan(loadKey(keys, uint(INVOCATION), order), order)) {
    atomicMax(Words(tally).at[0], count - uint(INVOCATION));
  }
}
