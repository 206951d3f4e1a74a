// Brings rows into shared memory for the matrix scan. A stage is fetched into registers while the one before it is
// multiplied, and published afterwards. No fetch is conditional: the merging of registers would wait for the load.

// Whether rows are raw, and converted on the way. That saves a pass over rows which few work-groups read.
layout(constant_id = 9) const bool DIRECT = false;

const uint PASS_ROWS = THREADS / TEAM, PASSES = STAGE / PASS_ROWS, OWN_QUADS = (DEPTH_QUADS + TEAM - 1) / TEAM;
// In pairs of words, as a tile may be only 8 bytes deep. The spare quad moves each row to other banks.
const uint PITCH = 2 * (DEPTH_QUADS + 1);

shared uvec2 stage[STAGE * PITCH];
// The biases of train rows, or the norms of queries.
shared Product stageWords[STAGE];

Raw fetched[PASSES][OWN_QUADS], arrived[PASSES][OWN_QUADS];
uint fetchedNorm, arrivedNorm;

uint ownPlace(uint pass) {
  return pass * PASS_ROWS + myPlace() / TEAM;
}

uint ownQuad(uint i) {
  return i * TEAM + myPlace() % TEAM;
}

bool inRow(uint quad) {
  return DEPTH_QUADS % TEAM == 0 || quad < DEPTH_QUADS;
}

// A raw set has no padding, so its last row stands in for that.
void fetchStage(bool ofTrain, uint row) {
  Address set = ofTrain ? train : queries, norms = ofTrain ? trainNorms : queryNorms;
  uint rows = ofTrain ? trainRows : queryRows;
  [[unroll]] for (uint pass = 0; pass < PASSES; pass++) {
    [[unroll]] for (uint i = 0; i < OWN_QUADS; i++) {
      uint quad = inRow(ownQuad(i)) ? ownQuad(i) : 0;
      if (DIRECT) {
        fetched[pass][i] = loadRaw(element(set, min(row + ownPlace(pass), rows - 1), rowBytes), quad, rowBytes);
      } else {
        QuadsIn quads = QuadsIn(element(set, row, 16 * DEPTH_QUADS));
        fetched[pass][i].quads[0] = quads.at[ownPlace(pass) * DEPTH_QUADS + quad];
      }
    }
  }
  if (!DIRECT) fetchedNorm = WordsIn(element(norms, row, 4)).at[myPlace() % STAGE];
}

// Frees the fetch's registers for the next one.
void awaitStage() {
  [[unroll]] for (uint pass = 0; pass < PASSES; pass++) {
    [[unroll]] for (uint i = 0; i < OWN_QUADS; i++) arrived[pass][i] = fetched[pass][i];
  }
  arrivedNorm = fetchedNorm;
}

void publishNorm(bool ofTrain, uint firstStageRow, uint place, uint norm) {
  stageWords[place] = fromBits(ofTrain ? biasOf(firstStageRow + place, norm) : norm);
}

void publishStage(bool ofTrain, uint firstStageRow) {
  barrier();
  [[unroll]] for (uint pass = 0; pass < PASSES; pass++) {
    uint place = ownPlace(pass), row = firstStageRow + place;
    Share share = EMPTY_SHARE;
    [[unroll]] for (uint i = 0; i < OWN_QUADS; i++) {
      uint quad = ownQuad(i);
      if (inRow(quad)) {
        uvec4 words = DIRECT ? convert(arrived[pass][i], quad, share) : arrived[pass][i].quads[0];
        if (DIRECT && FORM != HALVES && ofTrain && row >= trainRows) words = uvec4(0);
        stage[place * PITCH + 2 * quad] = words.xy;
        stage[place * PITCH + 2 * quad + 1] = words.zw;
      }
    }
    if (DIRECT) {
      uint norm = finishRow(row, share);
      if (myPlace() % TEAM == 0) publishNorm(ofTrain, firstStageRow, place, norm);
    }
  }
  if (!DIRECT && myPlace() < STAGE) publishNorm(ofTrain, firstStageRow, myPlace(), arrivedNorm);
  barrier();
}
