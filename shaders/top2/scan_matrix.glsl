// The scan on cooperative matrices. Every step on them is elementwise, so their layout need not be known.
// The including file defines Component, COMPONENT_BYTES, Product, and the casts toBits and fromBits of a Product.
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#include "memory.glsl"
#include "top2/scan.glsl"

layout(constant_id = 5) const uint TILE_ROWS = 16;
layout(constant_id = 6) const uint TILE_BYTES = 32;
// The tiles of queries that one subgroup owns.
layout(constant_id = 7) const uint QUERY_TILES = 2;
layout(constant_id = 8) const bool QUERIES_IN_REGISTERS = true;

const uint TILE_DEPTH = TILE_BYTES / COMPONENT_BYTES, STEPS = DEPTH_QUADS * 16 / TILE_BYTES;
const uint HELD_STEPS = QUERIES_IN_REGISTERS ? STEPS : 1;
const uint STAGE_QUADS = STAGE * DEPTH_QUADS, LOADS = (STAGE_QUADS + THREADS - 1) / THREADS;
// The spare quad moves each row to other banks.
const uint PITCH = 2 * (DEPTH_QUADS + 1);

#define QueryTile coopmat<Component, gl_ScopeSubgroup, TILE_ROWS, TILE_DEPTH, gl_MatrixUseA>
#define TrainTile coopmat<Component, gl_ScopeSubgroup, TILE_DEPTH, SLOTS, gl_MatrixUseB>
// Entries ride in the products' own type, the only one sure to have the same layout.
#define Products coopmat<Product, gl_ScopeSubgroup, TILE_ROWS, SLOTS, gl_MatrixUseAccumulator>

layout(buffer_reference, buffer_reference_align = 16) buffer ProductsOut { Product at[]; };

shared uvec2 stage[STAGE * PITCH];
shared Product stageBias[STAGE];

uint firstQuery;
uvec4 nextQuads[LOADS];
uint nextNorm;

QueryTile loadQueries(uint tile, uint step) {
  PairsIn rows = PairsIn(element(queries, firstQuery + tile * TILE_ROWS, 16 * DEPTH_QUADS));
  QueryTile loaded;
  coopMatLoad(loaded, rows.at, step * TILE_BYTES / 8, 2 * DEPTH_QUADS, gl_CooperativeMatrixLayoutRowMajor);
  return loaded;
}

TrainTile loadTrain(uint column, uint step) {
  TrainTile loaded;
  coopMatLoad(loaded, stage, column * PITCH + step * TILE_BYTES / 8, PITCH, gl_CooperativeMatrixLayoutColumnMajor);
  return loaded;
}

// The next stage travels into registers while this one is multiplied.
void fetchStage(uint row) {
  QuadsIn rows = QuadsIn(element(train, row, 16 * DEPTH_QUADS));
  [[unroll]] for (uint i = 0; i < LOADS; i++) {
    uint quad = i * THREADS + gl_LocalInvocationIndex;
    if (STAGE_QUADS % THREADS == 0 || quad < STAGE_QUADS) nextQuads[i] = rows.at[quad];
  }
  if (gl_LocalInvocationIndex < STAGE) nextNorm = WordsIn(element(trainNorms, row, 4)).at[gl_LocalInvocationIndex];
}

void publishStage(uint row) {
  [[unroll]] for (uint i = 0; i < LOADS; i++) {
    uint quad = i * THREADS + gl_LocalInvocationIndex, at = quad / DEPTH_QUADS * PITCH + quad % DEPTH_QUADS * 2;
    if (STAGE_QUADS % THREADS == 0 || quad < STAGE_QUADS) {
      stage[at] = nextQuads[i].xy;
      stage[at + 1] = nextQuads[i].zw;
    }
  }
  if (gl_LocalInvocationIndex < STAGE) {
    stageBias[gl_LocalInvocationIndex] = fromBits(biasOf(row + gl_LocalInvocationIndex, nextNorm));
  }
}

void main() {
  findSegment();
  fetchStage(firstRow);
  firstQuery = (gl_WorkGroupID.x * gl_NumSubgroups + gl_SubgroupID) * QUERY_TILES * TILE_ROWS;
  QueryTile held[QUERY_TILES][HELD_STEPS];
  Products best[QUERY_TILES], second[QUERY_TILES];
  [[unroll]] for (uint q = 0; q < QUERY_TILES; q++) {
    best[q] = second[q] = Products(fromBits(NO_ENTRY));
    [[unroll]] for (uint step = 0; step < HELD_STEPS; step++) held[q][step] = loadQueries(q, step);
  }

  for (uint row = firstRow; row < endRow; row += STAGE) {
    barrier();
    publishStage(row);
    barrier();
    if (row + STAGE < endRow) fetchStage(row + STAGE);

    [[unroll]] for (uint column = 0; column < STAGE; column += SLOTS) {
      Products products[QUERY_TILES], bias;
      [[unroll]] for (uint q = 0; q < QUERY_TILES; q++) products[q] = Products(0);
      if (QUERIES_IN_REGISTERS) {
        [[unroll]] for (uint step = 0; step < HELD_STEPS; step++) {
          TrainTile rows = loadTrain(column, step);
          [[unroll]] for (uint q = 0; q < QUERY_TILES; q++) products[q] = coopMatMulAdd(held[q][step], rows, products[q]);
        }
      } else {
        [[dont_unroll]] for (uint step = 0; step < STEPS; step++) {
          TrainTile rows = loadTrain(column, step);
          [[unroll]] for (uint q = 0; q < QUERY_TILES; q++) products[q] = coopMatMulAdd(loadQueries(q, step), rows, products[q]);
        }
      }
      coopMatLoad(bias, stageBias, column, 0, gl_CooperativeMatrixLayoutRowMajor);
      [[unroll]] for (uint q = 0; q < QUERY_TILES; q++) {
        [[unroll]] for (int i = 0; i < bias.length(); i++) {
          uint lowest = toBits(best[q][i]), next = toBits(second[q][i]);
          keepLowest(lowest, next, entryOf(toBits(bias[i]), products[q][i]));
          best[q][i] = fromBits(lowest);
          second[q][i] = fromBits(next);
        }
      }
    }
  }

  [[unroll]] for (uint q = 0; q < QUERY_TILES; q++) {
    ProductsOut target = ProductsOut(entriesOf(firstQuery + q * TILE_ROWS));
    coopMatStore(best[q], target.at, 0, segments * SLOTS * 2, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(second[q], target.at, SLOTS, segments * SLOTS * 2, gl_CooperativeMatrixLayoutRowMajor);
  }
}
