#version 460
// Makes items of the keys, and lays rows along any axis end to end.
#include "sort/array.glsl"

layout(push_constant) uniform Pack {
  Address keys, items;
  Order order;
  bool stable;
  uint count;
  uint rowLength, inner;  // Neighbours in a row are `inner` apart.
  uint firstGroup;
};

void main() {
  if (INVOCATION >= count) return;
  uint position = uint(INVOCATION), from = position;
  if (inner > 1) {
    uint row = position / rowLength;
    from = (row / inner * rowLength + position % rowLength) * inner + row % inner;
  }
  Key bits = loadKey(keys, from, order);
  Item item = itemOf(encode(stable ? canonical(bits, order) : bits, order));
  storeItem(itemAddress(items, position), stable ? Item(from, item.xy) : item);
}
