// A work-group's tile: HELD neighbouring places an invocation, in shared memory. It is part of a row, or many rows.

const uint TILE = gl_WorkGroupSize.x * HELD;
const uint NOWHERE = ~0u;

shared uint tile[WORDS * TILE];

uint firstRow, firstPlace;
uint usedPlaces;  // Those from here on are all padding.
bool unbroken;    // Whether the used places lie end to end in memory,
uint tileStart;   // and from where.

// Keeps neighbouring invocations in different banks, whichever bits their held items differ in.
uint slotOf(uint place) { return place ^ (place >> HELD_BITS & 31); }

Item readSlot(uint slot) {
  Item item = Item(0);
  [[unroll]] for (uint word = 0; word < WORDS; word++) item[word] = tile[word * TILE + slot];
  return item;
}

void writeSlot(uint slot, Item item) {
  [[unroll]] for (uint word = 0; word < WORDS; word++) tile[word * TILE + slot] = item[word];
}

// Returns false, for the whole group, if the tile is all padding.
bool findTile() {
  uint64_t first = uint64_t(firstGroup + gl_WorkGroupID.x) * TILE;
  firstRow = uint(first >> rowBits);
  firstPlace = uint(first) & lowBits(rowBits);
  bool oneRow = lowBits(rowBits) >= TILE - 1 || rows == 1;
  Row row = rowAt(firstRow);
  usedPlaces = oneRow ? row.count - min(row.count, indexAt(firstPlace)) : min(rows - firstRow, TILE) << rowBits;
  unbroken = oneRow && gapBits == 0;
  tileStart = row.start + firstPlace;
  return usedPlaces > 0;
}

uint positionOf(uint place) {
  Row row = rowAt(firstRow + (place >> rowBits));
  uint index = indexAt(firstPlace | (place & lowBits(rowBits)));
  return index < row.count ? row.start + index : NOWHERE;
}

// Between device and shared memory, neighbouring invocations copy neighbouring places.
uint copiedPlace(uint j) { return j * gl_WorkGroupSize.x + gl_LocalInvocationID.x; }
uint copiedSlot(uint j) { return slotOf(j * gl_WorkGroupSize.x) ^ slotOf(gl_LocalInvocationID.x); }

// Runs `action` with the `address` in `items` of each place `j` that the invocation copies, unless it is padding.
#define EACH_COPIED(items, action)                                          \
  if (unbroken) {                                                           \
    Address first = itemAddress(items, tileStart + gl_LocalInvocationID.x); \
    EACH_HELD(j) {                                                          \
      Address address = itemAddress(first, j * gl_WorkGroupSize.x);         \
      if (copiedPlace(j) < usedPlaces) action;                              \
    }                                                                       \
  } else {                                                                  \
    uint positions[HELD];                                                   \
    EACH_HELD(j) positions[j] = positionOf(copiedPlace(j));                 \
    EACH_HELD(j) {                                                          \
      Address address = itemAddress(items, positions[j]);                   \
      if (positions[j] != NOWHERE) action;                                  \
    }                                                                       \
  }

// All loads start before any is used. Only items of one or two words can be plain keys.
void loadTile() {
  bool plain = WORDS < 3 && encodes;
  Item padding = plain ? itemOf(decode(keyOf(PADDING), order)) : PADDING;
  EACH_HELD(j) held[j] = padding;
  EACH_COPIED(source, held[j] = loadItem(address))
  if (plain) {
    if (order.kind == FLOAT) EACH_HELD(j) held[j] = itemOf(encodeFloat(keyOf(held[j]), order));
    else EACH_HELD(j) held[j] = itemOf(encodeInteger(keyOf(held[j]), order));
  }
  EACH_HELD(j) writeSlot(copiedSlot(j), held[j]);
  barrier();
}

void storeTile() {
  EACH_HELD(j) held[j] = readSlot(copiedSlot(j));
  if (WORDS < 3 && decodes) {
    if (order.kind == FLOAT) EACH_HELD(j) held[j] = itemOf(decodeFloat(keyOf(held[j]), order));
    else EACH_HELD(j) held[j] = itemOf(decodeInteger(keyOf(held[j]), order));
  }
  EACH_COPIED(target, storeItem(address, held[j]))
}
