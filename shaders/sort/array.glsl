// What the kernels around a sort share. Each has one invocation for each thing that it reads or writes.
#include "sort/item.glsl"

#define INVOCATION (uint64_t(firstGroup + gl_WorkGroupID.x) * gl_WorkGroupSize.x + gl_LocalInvocationID.x)

// The bytes from an address to the end of its word. Devices need not be able to load less than a word.
uint bytesFrom(Address address) { return WordsIn(address & ~3ul).at[0] >> 8 * (uint(address) & 3); }

Key loadKey(Address keys, uint position, Order order) {
  Address address = element(keys, position, order.keyBytes);
  return order.keyBytes == 8 ? packUint2x32(PairsIn(address).at[0]) : Key(bytesFrom(address)) & allBits(order);
}
