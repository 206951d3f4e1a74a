#version 460
// Up to HELD_BITS steps from bit `top` down, in one crossing of device memory.
#include "sort/pass.glsl"
#include "sort/network.glsl"

void main() {
  uint64_t invocation = uint64_t(firstGroup + gl_WorkGroupID.x) * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
  Row row = rowAt(uint(invocation >> (rowBits - HELD_BITS)));
  uint first = firstHeld(uint(invocation) & lowBits(rowBits - HELD_BITS), top);
  uint indices[HELD];
  LOCATE_HELD(indices, indexAt, first, top, flips)
  if (indices[0] >= row.count) return;
  Address items = itemAddress(target, row.start);
  EACH_HELD(j) {
    held[j] = PADDING;
    if (indices[j] < row.count) held[j] = loadItem(itemAddress(items, indices[j]));
  }
  runSteps(steps, flips);
  EACH_HELD(j) if (indices[j] < row.count) storeItem(itemAddress(items, indices[j]), held[j]);
}
