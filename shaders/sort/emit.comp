#version 460
// Writes one output from the sorted items, a word for each invocation.
#include "sort/array.glsl"

// What an output holds.
const uint DECODED = 0, INDICES = 1, GATHERED = 2;

layout(push_constant) uniform Emit {
  Address items, source, target;
  Address starts, outputStarts;  // For ragged rows.
  uint64_t width, bytes;         // Of one element, and of the whole output.
  Order order;
  uint content;
  uint rows;
  uint rowLength, outputLength, inner;  // The lengths are 0 for ragged rows.
  uint firstGroup;
};

uint wordAt(Address table, uint index) { return WordsIn(element(table, index, 4)).at[0]; }

// The last row that starts at or before a position of the output: earlier ones that start there are empty.
uint raggedRowAt(uint position) {
  uint low = 0, high = rows - 1;
  while (low < high) {
    uint middle = high - (high - low) / 2;
    if (wordAt(outputStarts, middle) <= position) low = middle;
    else high = middle - 1;
  }
  return low;
}

// An element's bytes from `offset` on, in the low end of a word.
uint bytesOf(uint position, uint64_t offset) {
  uint start, rank;
  if (rowLength > 0) {
    uint line = position / inner;
    start = (line / outputLength * inner + position % inner) * rowLength;
    rank = line % outputLength;
  } else {
    uint row = raggedRowAt(position);
    start = wordAt(starts, row);
    rank = position - wordAt(outputStarts, row);
  }
  Item item = loadItem(itemAddress(items, start + rank));
  if (content == DECODED) return uint(decode(keyOf(item), order) >> 8 * offset);
  if (content == GATHERED) return bytesFrom(source + item.x * width + offset);
  return offset > 0 ? 0 : rowLength > 0 ? item.x / inner % rowLength : item.x - start;
}

void main() {
  uint64_t first = 4 * INVOCATION;
  if (first >= bytes) return;
  Words word = Words(target + first);
  // The last word may hold bytes that are not the output's.
  uint filled = uint(min(bytes - first, 4ul)), result = filled < 4 ? word.at[0] : 0;
  uint piece = 1u << findLSB(uint(width) | 4), position = uint(first / width);
  uint64_t offset = first - position * width;
  for (uint done = 0; done < filled; done += piece) {
    uint mask = ~0u >> (32 - 8 * piece) << 8 * done;
    result = (result & ~mask) | (bytesOf(position, offset) << 8 * done & mask);
    offset += piece;
    if (offset == width) {
      position++;
      offset = 0;
    }
  }
  word.at[0] = result;
}
