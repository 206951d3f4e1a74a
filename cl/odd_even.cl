// Odd-even transposition sort of a tile, in place: neighbours swap, in even and odd pairs by turns, until a round
// swaps nothing. The host sorts longer rows by shifting the tiles half a tile back and forth.

INLINE bool swap_neighbours(Item* items, int first) {
  bool swapped = false;
  UNROLLED for (int j = first; j + 1 < ODD_EVEN_ITEMS; j += 2) {
    swapped |= before(items[j + 1], items[j]);
    put_in_order(items + j, items + j + 1);
  }
  return swapped;
}

// Sets tally[0] if anything moved.
kernel GROUP_SIZE(PLAIN_THREADS) void odd_even(IO_PARAMETERS, uint row_bits, uint shift) {
  Io io = IO;
  local Item heads[PLAIN_THREADS], tails[PLAIN_THREADS];
  local GroupScratch group;
  uint t = get_local_id(0);
  Place first = place_of(io, thread_number() * ODD_EVEN_ITEMS + shift, row_bits), places[ODD_EVEN_ITEMS];
  UNROLLED for (int j = 0; j < ODD_EVEN_ITEMS; j++) places[j] = (Place){first.row, first.index + j};
  bool has_previous = t > 0 && first.index > 0 && first.index < first.row.length;
  bool has_next = t + 1 < PLAIN_THREADS && first.index + ODD_EVEN_ITEMS < first.row.length;
  Item items[ODD_EVEN_ITEMS], *head = items, *tail = items + ODD_EVEN_ITEMS - 1;
  load_places(items, ODD_EVEN_ITEMS, io, places);

  uint rounds = 0;
  bool swapped;
  do {
    swapped = swap_neighbours(items, 0);
    heads[t] = *head;
    tails[t] = *tail;
    sync_group();
    swapped |= swap_neighbours(items, 1);
    if (has_previous && before(*head, tails[t - 1])) *head = tails[t - 1];
    if (has_next && before(heads[t + 1], *tail)) {
      *tail = heads[t + 1];
      swapped = true;
    }
    rounds++;
  } while (group_count(swapped, PLAIN_THREADS, &group) > 0);

  if (t == 0 && rounds > 1) atomic_or(io.tally, 1);
  store_places(io, places, items, ODD_EVEN_ITEMS);
}
