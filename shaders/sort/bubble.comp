#version 460
// Bubble sort in shared memory, one invocation a row. It makes `steps` sweeps, after `top` earlier ones. Sweep i
// carries the lowest remaining item down to index i, so k sweeps select a row's top k.
#include "sort/pass.glsl"
#include "sort/tile.glsl"

// Returns whether it swapped anything.
bool sweep(uint first, uint last) {
  bool swapped = false;
  Item carried = readSlot(slotOf(last));
  for (uint place = last; place > first; place--) {
    Item left = readSlot(slotOf(place - 1));
    swapped = before(carried, left) || swapped;
    putInOrder(left, carried);
    writeSlot(slotOf(place), carried);
    carried = left;
  }
  writeSlot(slotOf(first), carried);
  return swapped;
}

void main() {
  if (!findTile()) return;
  loadTile();
  for (uint row = gl_LocalInvocationID.x; row < TILE >> rowBits; row += gl_WorkGroupSize.x) {
    uint first = row << rowBits, count = rowAt(firstRow + row).count;
    for (uint done = top; done < top + steps && done + 1 < count; done++) {
      if (!sweep(first + done, first + count - 1)) break;
    }
  }
  barrier();
  storeTile();
}
