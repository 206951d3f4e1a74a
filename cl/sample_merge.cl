// Sorts one row of up to a few million items in two launches. The first sorts runs of it, and a random sample. In the
// second, a work-group takes what lies between two splitters from every run, and sorts that.

// Equal keys go by their position among the runs.
typedef struct {
  Item item;
  uint position;
} Splitter;

typedef char splitters_fit[sizeof(Splitter) <= SPLITTER_BYTES ? 1 : -1];

#define PART_PARAMETERS IO_PARAMETERS, ulong splitters, uint run_length, uint parts

// How many of the sorted items precede this one, or also equal it.
INLINE uint place_among(local const Item* sorted, uint count, Item item, bool after_equals) {
  uint low = 0;
  ROLLED for (uint step = 1 << (31 - clz(count)); step > 0; step /= 2) {
    Item other = sorted[min(low + step, count) - 1];
    if (after_equals ? !before(item, other) : before(other, item)) low = min(low + step, count);
  }
  return low;
}

// A frequent key is shared out among the parts that its samples fall in.
INLINE Splitter splitter_at(uint place, local const Item* sample, uint samples, uint length) {
  Splitter splitter = {sample[place], 0};
  if (!INDEXED && place > 0 && !before(sample[place - 1], splitter.item)) {
    uint first = place_among(sample, samples, splitter.item, false);
    splitter.position = length / (place_among(sample, samples, splitter.item, true) - first) * (place - first);
  }
  return splitter;
}

// The first group sorts the sample, and each other a run.
kernel GROUP_SIZE(PART_THREADS) void sort_runs(PART_PARAMETERS, uint seed) {
  Io io = IO;
  TILE_MEMORY(PART_THREADS);
  bool samples = get_group_id(0) == 0;
  uint t = get_local_id(0), first = samples ? 0 : (get_group_id(0) - 1) * run_length;
  uint count = min(job.row_length - first, run_length);
  if (samples) count = min(parts * SAMPLES_A_PART, (uint)(PART_THREADS * RUN));
  Item items[RUN];
  UNROLLED for (int j = 0; j < RUN; j++) {
    uint place = held_place(j, count);
    items[j] = load_item(io, samples ? sampled_place(place, count, job.row_length, seed) : first + place, 0);
  }
  encode_items(items, RUN, io);
  sort_tile(items, count, PART_THREADS, tile, bins, &group);
  global Splitter* listed = (global Splitter*)(scratch + splitters);
  if (samples && t < parts) listed[t] = splitter_at(t * count / parts, tile, count, job.row_length);
  store_tile(io, row_of(io, 0), first, samples ? 0 : count, tile);
}

// Moves two positions of a run, which are at most `end`, past the items that precede their splitters.
INLINE void pass_splitters(uint* positions, const Splitter* splitters, Io io, uint end, uint longest) {
  ROLLED for (uint step = 1 << (31 - clz(longest)); step > 0; step /= 2) {
    UNROLLED for (int i = 0; i < 2; i++) {
      uint next = min(positions[i] + step, end);
      Item item = unpack(io.source[next - 1]), bar = splitters[i].item;
      bool precedes = !INDEXED && next <= splitters[i].position ? !before(bar, item) : before(item, bar);
      positions[i] = precedes ? next : positions[i];
    }
  }
}

// One thread a run. A part that is too long for a tile is cut at the middle of its longest piece, until it fits.
kernel GROUP_SIZE(PART_THREADS) void sort_parts(PART_PARAMETERS) {
  Io io = IO;
  TILE_MEMORY(PART_THREADS);
  local uint totals[2];
  local Splitter cut;
  uint t = get_local_id(0), part = get_group_id(0);
  uint start = min(t * run_length, job.row_length), end = min(start + run_length, job.row_length);
  global const Splitter* listed = (global const Splitter*)(scratch + splitters);
  uint piece[2] = {start, start};
  if (start < end) {
    Splitter around[2] = {listed[part], listed[min(part + 1, parts - 1)]};
    pass_splitters(piece, around, io, end, run_length);
  }
  uint from = part == 0 ? start : piece[0], last = part == parts - 1 ? end : piece[1], to = last;
  bool more;
  do {
    uint earlier = group_prefix_sum(from - start, PART_THREADS, &group) + from - start;
    sync_group();
    uint taken = group_prefix_sum(to - from, PART_THREADS, &group) + to - from;
    if (t == PART_THREADS - 1) totals[0] = earlier, totals[1] = taken;
    uint lowest = 0, longest = (to - from) * PART_THREADS + t;
    group_range(&lowest, &longest, PART_THREADS, &group);
    uint rank = totals[0], count = totals[1];
    bool fits = count <= PART_THREADS * RUN;
    if (!fits && t == longest % PART_THREADS) cut = (Splitter){unpack(io.source[hadd(from, to)]), hadd(from, to)};
    sync_group();
    if (fits && count > 0 && rank < job.limit) {
      KEEP_BRANCHES_APART;
      Item items[RUN];
      Run mine = {from, to - from};
      gather_runs(items, io, &mine, count, PART_THREADS, bins, &group);
      sort_tile(items, count, PART_THREADS, tile, bins, &group);
      store_tile(io, row_of(io, 0), rank, count, tile);
    }
    if (fits) {
      from = to;
      to = last;
    } else if (from < to) {
      uint ends[2] = {from, from};
      Splitter twice[2] = {cut, cut};
      pass_splitters(ends, twice, io, to, to - from);
      to = ends[0];
    }
    more = group_count(from < last, PART_THREADS, &group) > 0;
    sync_group();
  } while (more);
}
