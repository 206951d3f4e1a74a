// A work-group reads a tile whose items lie in many runs. A thread brings one for each of its windows.

typedef struct {
  uint position;  // In the source.
  uint count;
} Run;

// The runs that are not empty lie end to end in the tile. A bit marks the place where each starts, so counting bits
// tells the run of any place.
INLINE void gather_runs(Item* items, Io io, const Run* mine, uint count, uint threads, local uint* memory,
                        local GroupScratch* group) {
  local uint* marks = memory;
  local uint* runs_before = marks + threads * RUN / ROW;      // For each row of threads.
  local uint* offsets = runs_before + threads / ROW;  // From a run's places to its positions. Runs count from 1.
  uint t = get_local_id(0);
  if (t < threads * RUN / ROW + threads / ROW) marks[t] = 0;
  // The upper half of a sum counts runs, and the lower their items.
  uint weights[WINDOWS], sum = 0;
  FOR_WINDOWS(w) sum += weights[w] = mine[w].count > 0 ? 1 << 16 | mine[w].count : 0;
  uint earlier = group_prefix_sum(sum, threads, group);
  FOR_WINDOWS(w) if (mine[w].count > 0) {
    uint place = earlier & 0xffff, number = (earlier >> 16) + 1;
    offsets[number] = mine[w].position - place;
    atomic_or(&marks[place / ROW], 1u << place % ROW);
    ROLLED for (uint row = place / (ROW * RUN) + 1; row * ROW * RUN < min(place + mine[w].count + 1, count); row++)
      runs_before[row] = number;
    earlier += weights[w];
  }
  sync_group();

  uint run = runs_before[t / ROW], positions[RUN];
  UNROLLED for (int j = 0; j < RUN; j++) {
    uint starts = marks[t / ROW * RUN + j];
    positions[j] = offsets[run + popcount(starts << (ROW - 1 - t % ROW))] + first_place() + j * ROW;
    run += popcount(starts);
  }
  if (first_place() + (RUN - 1) * ROW >= count) {
    UNROLLED for (int j = 0; j < RUN; j++) if (first_place() + j * ROW >= count) positions[j] = offsets[1];
  }
  UNROLLED for (int j = 0; j < RUN; j++) items[j] = unpack(io.source[positions[j]]);
  sync_group();
}
