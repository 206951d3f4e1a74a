#version 460
// The scan without matrix units. An invocation owns one slot of several queries, and holds a tile of their products
// in registers while both sides pass through shared memory a chunk of their depth at a time.
#include "memory.glsl"
#include "top2/scan.glsl"

layout(constant_id = 9) const uint OWN_QUERIES = 4;
layout(constant_id = 10) const uint CHUNK_QUADS = 2;

const uint GROUP_QUERIES = THREADS / SLOTS * OWN_QUERIES, OWN_ROWS = STAGE / SLOTS;
// The spare quad moves each row to other banks.
const uint PITCH = CHUNK_QUADS + 1;

// The queries, then the train rows.
shared uvec4 chunk[(GROUP_QUERIES + STAGE) * PITCH];

void loadChunk(uint firstPlace, Address rows, uint row, uint count, uint firstQuad) {
  QuadsIn source = QuadsIn(element(rows, row, 16 * DEPTH_QUADS));
  for (uint i = gl_LocalInvocationIndex; i < count * CHUNK_QUADS; i += THREADS) {
    uint place = i / CHUNK_QUADS, quad = i % CHUNK_QUADS;
    chunk[(firstPlace + place) * PITCH + quad] = source.at[place * DEPTH_QUADS + firstQuad + quad];
  }
}

// With HALVES the sum is a float's bits.
uint addProducts(uint sum, uvec4 a, uvec4 b) {
  [[unroll]] for (uint i = 0; i < 4; i++) {
    if (FORM == HALVES) {
      vec2 x = unpackHalf2x16(a[i]), y = unpackHalf2x16(b[i]);
      sum = floatBitsToUint(fma(x.y, y.y, fma(x.x, y.x, uintBitsToFloat(sum))));
    } else {
      sum += FORM == BITS ? bitCount(a[i] & b[i]) : dotPacked4x8EXT(a[i], b[i]);
    }
  }
  return sum;
}

void main() {
  findSegment();
  uint groupQuery = blockQuery + gl_WorkGroupID.x * GROUP_QUERIES;
  uint slot = gl_LocalInvocationIndex % SLOTS, ownQuery = gl_LocalInvocationIndex / SLOTS * OWN_QUERIES;
  uint start[OWN_QUERIES], best[OWN_QUERIES], second[OWN_QUERIES];
  [[unroll]] for (uint q = 0; q < OWN_QUERIES; q++) {
    start[q] = FORM == HALVES ? WordsIn(element(queryNorms, groupQuery + ownQuery, 4)).at[q] : 0;
    best[q] = second[q] = NO_ENTRY;
  }

  for (uint row = firstRow; row < endRow; row += STAGE) {
    uint products[OWN_ROWS][OWN_QUERIES];
    [[unroll]] for (uint r = 0; r < OWN_ROWS; r++) {
      [[unroll]] for (uint q = 0; q < OWN_QUERIES; q++) products[r][q] = start[q];
    }
    for (uint firstQuad = 0; firstQuad < DEPTH_QUADS; firstQuad += CHUNK_QUADS) {
      barrier();
      if (row == firstRow || CHUNK_QUADS < DEPTH_QUADS) loadChunk(0, queries, groupQuery, GROUP_QUERIES, firstQuad);
      loadChunk(GROUP_QUERIES, train, row, STAGE, firstQuad);
      barrier();
      for (uint quad = 0; quad < CHUNK_QUADS; quad++) {
        uvec4 own[OWN_QUERIES];
        [[unroll]] for (uint q = 0; q < OWN_QUERIES; q++) own[q] = chunk[(ownQuery + q) * PITCH + quad];
        [[unroll]] for (uint r = 0; r < OWN_ROWS; r++) {
          uvec4 other = chunk[(GROUP_QUERIES + r * SLOTS + slot) * PITCH + quad];
          [[unroll]] for (uint q = 0; q < OWN_QUERIES; q++) products[r][q] = addProducts(products[r][q], own[q], other);
        }
      }
    }
    [[unroll]] for (uint r = 0; r < OWN_ROWS; r++) {
      uint ownRow = row + r * SLOTS + slot, bias = biasOf(ownRow, WordsIn(element(trainNorms, ownRow, 4)).at[0]);
      [[unroll]] for (uint q = 0; q < OWN_QUERIES; q++) {
        uint product = products[r][q], tile = tileOfRow(ownRow);
        uint entry = FORM == HALVES ? entryOf(bias, uintBitsToFloat(product), tile) : entryOf(bias, product, tile);
        keepLowest(best[q], second[q], entry);
      }
    }
  }

  [[unroll]] for (uint q = 0; q < OWN_QUERIES; q++) {
    Words target = Words(entriesOf(groupQuery + ownQuery + q));
    target.at[slot] = best[q];
    target.at[SLOTS + slot] = second[q];
  }
}
