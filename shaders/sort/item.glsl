// Items: what the sorts move and compare. An item is an unsigned number of WORDS words, the lowest first. It is an
// encoded key or, for a stable sort, that key above its position in the input, which breaks ties.
#include "memory.glsl"
#include "sort/key.glsl"

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint WORDS = 1;

#define Item uvec3

// Stands in for the items beyond the end of a row. None follows it, so it never moves into the row.
const Item PADDING = Item(~0u);

Key keyOf(Item item) { return WORDS == 1 ? Key(item.x) : packUint2x32(item.xy); }
Item itemOf(Key key) { return Item(unpackUint2x32(key), 0); }

bool before(Item a, Item b) {
  if (WORDS < 3) return keyOf(a) < keyOf(b);
  Key first = packUint2x32(a.yz), second = packUint2x32(b.yz);
  return first == second ? a.x < b.x : first < second;
}

void putInOrder(inout Item a, inout Item b) {
  bvec3 swap = bvec3(before(b, a));
  Item low = WORDS == 1 ? min(a, b) : mix(a, b, swap);
  b = WORDS == 1 ? max(a, b) : mix(b, a, swap);
  a = low;
}

Address itemAddress(Address items, uint position) { return element(items, position, 4 * WORDS); }

Item loadItem(Address address) {
  if (WORDS == 2) return Item(Pairs(address).at[0], 0);
  Words words = Words(address);
  return WORDS == 1 ? Item(words.at[0], 0, 0) : Item(words.at[0], words.at[1], words.at[2]);
}

void storeItem(Address address, Item item) {
  if (WORDS == 2) {
    Pairs(address).at[0] = item.xy;
  } else {
    [[unroll]] for (uint word = 0; word < WORDS; word++) Words(address).at[word] = item[word];
  }
}
