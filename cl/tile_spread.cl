// Spreads a tile's items over as many bins as it has places, along a line through their keys. While some bin is
// crowded, each is stretched over the places that its items will take, and they are spread again.
// Bins only steer: the sort that follows is right for any order.

// Equal keys stay crowded, and without indices they need no parting.
#define MOST_STRETCHES (INDEXED ? 6 : KEY_BITS == 64 ? 3 : 1)

// The range of the group's keys, in steps of 2^shift from `base`. They must fit 32 bits.
INLINE void find_range(Key* low, Key* high, Key base, uint shift, const Item* items, uint threads,
                       local GroupScratch* group) {
  uint first = UINT_MAX, last = 0;
  UNROLLED for (int j = 0; j < RUN; j++) {
    uint step = (items[j].key - base) >> shift;
    first = min(first, step);
    last = max(last, step);
  }
  group_range(&first, &last, threads, group);
  *low = base + ((Key)first << shift);
  *high = base + ((Key)last << shift) + (((Key)1 << shift) - 1);
}

// A range that covers the group's keys closely. Comparing 64 bits is slow, so wide keys are taken a word at a time.
INLINE void fit_range(Key* low, Key* high, const Item* items, uint threads, local GroupScratch* group) {
  find_range(low, high, 0, sizeof(Key) * 8 - 32, items, threads, group);
#if KEY_BITS == 64
  if ((*high - *low) >> 36 == 0) {
    sync_group();
    find_range(low, high, *low, 64 - clz((*high - *low) >> 32), items, threads, group);
  }
#endif
}

// Where an item lies while bins are stretched.
typedef struct {
  uint bin;     // Above BIN_MASK: how many items its bin held before, and BY_INDEX.
  uint within;  // How far into the bin, in 2^-32.
} Spot;

#define BIN_MASK 0xffffu
#define BY_INDEX 0x80000000u

INLINE Spot spot_on(Line line, Key key) {
  uint top = top_word(along(line, key));
  uint rest = KEY_BITS == 64 ? mul_hi((uint)along(line, key), line.scale) : 0;
  return (Spot){mul_hi(top, line.scale), add_sat(top * line.scale, rest)};
}

// Turns the indices of a tile into fractions of 2^32.
typedef struct {
  uint low, scale;
} IndexLine;

#if INDEXED
INLINE uint index_fraction(IndexLine indices, Item item) { return (item.index - indices.low) * indices.scale; }

// Lets indices part equal keys, within the share of a bin that one key has.
INLINE IndexLine add_indices(Spot* spots, const Item* items, Line line, uint threads, local GroupScratch* group) {
  uint low = UINT_MAX, high = 0;
  UNROLLED for (int j = 0; j < RUN; j++) {
    low = min(low, items[j].index);
    high = max(high, items[j].index);
  }
  group_range(&low, &high, threads, group);
  IndexLine indices = {low, UINT_MAX / max(high - low, 1u)};
  Spot next_key = spot_on(line, line.low + 1);
  UNROLLED for (int j = 0; j < RUN; j++) {
    uint fraction = index_fraction(indices, items[j]);
    bool alone = next_key.bin > 0 || line.low == line.high;
    spots[j].within = alone ? fraction : add_sat(spots[j].within, mul_hi(fraction, next_key.within));
  }
  return indices;
}
#endif

INLINE Spot stretch(Spot spot, local const uint* starts, IndexLine indices, local const Item* item) {
  uint start = read_bin(starts, spot.bin & BIN_MASK), held = read_bin(starts, (spot.bin & BIN_MASK) + 1) - start;
  uint history = 0;
#if INDEXED
  // A bin that lost nothing by being stretched most likely holds one key, though it has room for more.
  bool stalled = spot.bin >> 16 == held && held > 1;
  if (stalled) spot.within = index_fraction(indices, *item);
  history = stalled ? BY_INDEX : (spot.bin & BY_INDEX) | held << 16;
#endif
  return (Spot){history | (start + mul_hi(spot.within, held)), spot.within * held};
}

// In a tile of one key, the indices stand in for it while the items find their bins.
typedef struct {
  bool made;
  Key key;
} Loan;

// A loop, since each barrier under a condition doubles the time that PoCL takes to compile.
INLINE Loan fit_range_or_borrow(Key* low, Key* high, Item* items, uint threads, local GroupScratch* group) {
  Loan loan = {false, 0};
#if INDEXED
  bool borrows;
  ROLLED do {
    KEEP_BRANCHES_APART;
    fit_range(low, high, items, threads, group);
    borrows = (*low == *high) & !loan.made;
    loan = (Loan){loan.made | borrows, borrows ? *low : loan.key};
    UNROLLED for (int j = 0; j < RUN; j++) items[j].key = borrows ? items[j].index : items[j].key;
    sync_group();
  } while (borrows);
#else
  fit_range(low, high, items, threads, group);
#endif
  return loan;
}

INLINE Item repaid(Item item, Loan loan) {
  item.key = loan.made ? loan.key : item.key;
  return item;
}

// The items wait in the tile meanwhile, which frees their registers.
INLINE void stretch_and_place(Item* items, uint count, Line line, Loan loan, uint threads, local Item* tile,
                              local uint* bins, local GroupScratch* group) {
  KEEP_BRANCHES_APART;
  Spot spots[RUN];
  IndexLine indices = {0, 0};
  local Item* parked = tile + first_place();
  FOR_PLACED(j, count, parked[j * ROW] = repaid(items[j], loan));
  UNROLLED for (int j = 0; j < RUN; j++) spots[j] = spot_on(line, items[j].key);
#if INDEXED
  indices = add_indices(spots, items, line, threads, group);
#endif
  uint crowded, stretches = 0;
  do {
    KEEP_BRANCHES_APART;
    FOR_PLACED(j, count, spots[j] = stretch(spots[j], bins, indices, parked + j * ROW));
    sync_group();
    clear_bins(bins, threads);
    sync_group();
    FOR_PLACED(j, count, bump_bin(bins, spots[j].bin & BIN_MASK));
    sync_group();
    crowded = group_count(counts_to_starts(bins, threads, group), threads, group);
  } while (crowded > 0 && ++stretches < MOST_STRETCHES);
  UNROLLED for (int j = 0; j < RUN; j++) items[j] = parked[j * ROW];
  sync_group();
  FOR_PLACED(j, count, tile[bump_bin(bins, spots[j].bin & BIN_MASK)] = items[j]);
  sync_group();
}

// Puts the items into the tile in the order of their bins. Returns whether a bin may still be out of order.
INLINE bool spread_items(Item* items, uint count, uint threads, local Item* tile, local uint* bins,
                         local GroupScratch* group) {
  uint t = get_local_id(0);
  clear_bins(bins, threads);
  if (t < TILE_SPARE) tile[count + t] = last_item();
  if (t == 0) bins[threads * BIN_WORDS] = count;
  Key low, high;
  Loan loan = fit_range_or_borrow(&low, &high, items, threads, group);
  Line line = line_over(low, high, TILE_BINS(threads));
  bool bins_suffice = !INDEXED && high - low < TILE_BINS(threads) / 2;

  FOR_PLACED(j, count, bump_bin(bins, bin_within(line, items[j].key)));
  sync_group();
  bool crowded = group_count(counts_to_starts(bins, threads, group) && !bins_suffice, threads, group) > 0;
  if (!crowded) FOR_PLACED(j, count, tile[bump_bin(bins, bin_within(line, items[j].key))] = repaid(items[j], loan));
  sync_group();
  if (crowded) stretch_and_place(items, count, line, loan, threads, tile, bins, group);
  return !bins_suffice;
}
