// The scan on cooperative matrices. Every step on them is elementwise, so their layout need not be known.
// The including file defines Component, COMPONENT_BYTES, Product, and the casts toBits and fromBits of a Product.
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#include "memory.glsl"
#include "top2/scan.glsl"
#include "top2/stage.glsl"

layout(constant_id = 10) const uint TILE_ROWS = 16;
layout(constant_id = 11) const uint TILE_BYTES = 32;
// The tiles of queries that one subgroup owns.
layout(constant_id = 12) const uint QUERY_TILES = 2;
layout(constant_id = 13) const uint GROUP_QUERIES = 128;
layout(constant_id = 14) const bool QUERIES_IN_REGISTERS = true;

const uint TILE_DEPTH = TILE_BYTES / COMPONENT_BYTES, STEPS = DEPTH_QUADS * 16 / TILE_BYTES;
const uint HELD_STEPS = QUERIES_IN_REGISTERS ? STEPS : 1;
const int BY_ROWS = gl_CooperativeMatrixLayoutRowMajor, BY_COLUMNS = gl_CooperativeMatrixLayoutColumnMajor;

#define QueryTile coopmat<Component, gl_ScopeSubgroup, TILE_ROWS, TILE_DEPTH, gl_MatrixUseA>
#define TrainTile coopmat<Component, gl_ScopeSubgroup, TILE_DEPTH, SLOTS, gl_MatrixUseB>
// Entries ride in the products' own type, the only one sure to have the same layout.
#define Products coopmat<Product, gl_ScopeSubgroup, TILE_ROWS, SLOTS, gl_MatrixUseAccumulator>

layout(buffer_reference, buffer_reference_align = 16) restrict readonly buffer QueriesIn { uvec2 at[]; };
layout(buffer_reference, buffer_reference_align = 16) buffer ProductsOut { Product at[]; };

uint groupQuery;
QueryTile held[QUERY_TILES][HELD_STEPS];
// What each product starts from: of f16 rows, the queries' norms.
Products start[QUERY_TILES];
Products best[QUERY_TILES], second[QUERY_TILES];

// Where one of this subgroup's tiles lies among the work-group's queries.
uint placeOfTile(uint q) {
  return (gl_SubgroupID * QUERY_TILES + q) * TILE_ROWS;
}

QueryTile loadQueries(uint q, uint step) {
  QueriesIn rows = QueriesIn(element(queries, groupQuery + placeOfTile(q), 16 * DEPTH_QUADS));
  QueryTile loaded;
  coopMatLoad(loaded, rows.at, step * TILE_BYTES / 8, 2 * DEPTH_QUADS, BY_ROWS);
  return loaded;
}

TrainTile loadTrain(uint column, uint step) {
  TrainTile loaded;
  coopMatLoad(loaded, stage, column * PITCH + step * TILE_BYTES / 8, PITCH, BY_COLUMNS);
  return loaded;
}

// Other subgroups only help to convert rows.
bool ownsQueries() {
  return !DIRECT || placeOfTile(0) < GROUP_QUERIES;
}

// They pass through the stage, and the first train rows follow them.
void holdQueries() {
  fetchStage(false, groupQuery);
  [[dont_unroll]] for (uint first = 0; first < GROUP_QUERIES; first += STAGE) {
    awaitStage();
    bool last = first + STAGE == GROUP_QUERIES;
    fetchStage(last, last ? firstRow : groupQuery + first + STAGE);
    publishStage(false, groupQuery + first);
    if (DIRECT && FORM != HALVES && segment == 0 && myPlace() < STAGE) {
      Words(element(queryNorms, groupQuery + first, 4)).at[myPlace()] = toBits(stageWords[myPlace()]);
    }
    [[unroll]] for (uint q = 0; q < QUERY_TILES; q++) {
      uint place = placeOfTile(q) - first;
      if (place < STAGE) {
        [[unroll]] for (uint step = 0; step < HELD_STEPS; step++) {
          coopMatLoad(held[q][step], stage, place * PITCH + step * TILE_BYTES / 8, PITCH, BY_ROWS);
        }
        if (FORM == HALVES) coopMatLoad(start[q], stageWords, place, 0, BY_COLUMNS);
      }
    }
  }
  if (DIRECT) reportRejection(queryRejected);
}

void scoreTile(uint column, uint tile) {
  Products products[QUERY_TILES], bias;
  [[unroll]] for (uint q = 0; q < QUERY_TILES; q++) products[q] = start[q];
  if (QUERIES_IN_REGISTERS) {
    [[unroll]] for (uint step = 0; step < HELD_STEPS; step++) {
      TrainTile rows = loadTrain(column, step);
      [[unroll]] for (uint q = 0; q < QUERY_TILES; q++) products[q] = coopMatMulAdd(held[q][step], rows, products[q]);
    }
  } else {
    [[dont_unroll]] for (uint step = 0; step < STEPS; step++) {
      TrainTile rows = loadTrain(column, step);
      [[unroll]] for (uint q = 0; q < QUERY_TILES; q++) {
        products[q] = coopMatMulAdd(loadQueries(q, step), rows, products[q]);
      }
    }
  }
  coopMatLoad(bias, stageWords, column, 0, BY_ROWS);
  [[unroll]] for (uint q = 0; q < QUERY_TILES; q++) {
    [[unroll]] for (int i = 0; i < bias.length(); i++) {
      uint lowest = toBits(best[q][i]), next = toBits(second[q][i]);
      keepLowest(lowest, next, entryOf(toBits(bias[i]), products[q][i], tile));
      best[q][i] = fromBits(lowest);
      second[q][i] = fromBits(next);
    }
  }
}

void main() {
  findSegment();
  groupQuery = blockQuery + gl_WorkGroupID.x * GROUP_QUERIES;
  [[unroll]] for (uint q = 0; q < QUERY_TILES; q++) {
    start[q] = Products(0);
    best[q] = second[q] = Products(fromBits(NO_ENTRY));
  }
  holdQueries();

  uint row = firstRow;
  do {
    awaitStage();
    publishStage(true, row);
    uint firstTile = tileOfRow(row);
    row += STAGE;
    fetchStage(true, row < endRow ? row : row - STAGE);
    if (ownsQueries()) {
      [[unroll]] for (uint tile = 0; tile < STAGE / SLOTS; tile++) scoreTile(tile * SLOTS, firstTile + tile);
    }
  } while (row < endRow);

  if (ownsQueries()) {
    [[unroll]] for (uint q = 0; q < QUERY_TILES; q++) {
      ProductsOut target = ProductsOut(entriesOf(groupQuery + placeOfTile(q)));
      coopMatStore(best[q], target.at, 0, segments * SLOTS * 2, BY_ROWS);
      coopMatStore(second[q], target.at, SLOTS, segments * SLOTS * 2, BY_ROWS);
    }
  }
  if (DIRECT) {
    reportRejection(trainRejected);
    reportExtremes(extremes);
  }
}
