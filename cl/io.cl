// Reading and writing items. An algorithm's first kernel makes them from the input and its last writes the outputs, so
// neither costs a pass of its own. Read with load_ and then encode_items; write with decode_items and then store_item.

INLINE Item load_input(Io io, size_t position, uint index) {
  return make_item(io.keys[position], index, CARRIED && io.job.carries_values ? io.values[position] : 0);
}

INLINE Item load_item(Io io, uint position, uint row_start) {
  if (io.job.from_input) return load_input(io, position, position - row_start);
  return unpack(io.source[position]);
}

INLINE void load_items(Item* items, uint many, Io io, uint first, uint row_start, uint stride, int left) {
  UNROLLED for (uint j = 0; j < many; j++) items[j] = item_of(0);
  // Keys alone look the same in the input and once packed, and the host then passes the input as the source.
  if (INDEXED && io.job.from_input) {
    FOR_PRESENT(j, many, stride, left)
      items[j] = load_input(io, (size_t)first + j * stride, first - row_start + j * stride);
  } else {
    FOR_PRESENT(j, many, stride, left) items[j] = unpack((io.source + first)[j * stride]);
  }
}

INLINE void encode_items(Item* items, uint many, Io io) {
  if (!io.job.from_input) return;
  if (io.job.order.kind == KIND_FLOAT) {
    UNROLLED for (uint j = 0; j < many; j++)
      items[j].key = encode_float(INDEXED ? canonical_float(items[j].key) : items[j].key, io.job.order);
  } else {
    UNROLLED for (uint j = 0; j < many; j++) items[j].key = encode_integer(items[j].key, io.job.order);
  }
}

INLINE void decode_items(Item* items, uint many, Io io) {
  if (!io.job.to_output || !io.job.writes_keys) return;
  if (io.job.order.kind == KIND_FLOAT) {
    UNROLLED for (uint j = 0; j < many; j++) items[j].key = decode_float(items[j].key, io.job.order);
  } else {
    UNROLLED for (uint j = 0; j < many; j++) items[j].key = decode_integer(items[j].key, io.job.order);
  }
}

// How many items of a row are written, and where the first goes.
INLINE uint stored_length(Io io) { return io.job.to_output ? io.job.limit : NO_LIMIT; }
INLINE uint stored_start(Io io, Row row) { return io.job.to_output ? row.output : row.start; }

// `position` counts from the start of the array.
INLINE void store_at(Io io, Row row, size_t position, Item item) {
#if INDEXED
  if (io.job.to_output) {
    if (io.job.writes_keys) {
      bool lost_bits = io.job.order.kind == KIND_FLOAT && is_zero_or_nan(item.key);
      io.keys_out[position] = lost_bits ? io.keys[row.input + item.index] : (Stored)item.key;
    }
    if (io.job.index_bytes == 4) ((global uint*)io.indices_out)[position] = item.index;
    if (io.job.index_bytes == 8) ((global ulong*)io.indices_out)[position] = item.index;
#if CARRIED
    if (io.job.carries_values) io.values_out[position] = item.value;
#endif
    return;
  }
#endif
  // For keys alone, the host passes the output as the target.
  io.target[position] = pack(item);
}

INLINE void store_item(Io io, Row row, uint index, Item item) {
  if (index < stored_length(io)) store_at(io, row, stored_start(io, row) + index, item);
}

// Reads one item of each place. Those beyond the end of their row are padding.
INLINE void load_places(Item* items, uint many, Io io, const Place* places) {
  UNROLLED for (uint j = 0; j < many; j++) {
    Row row = places[j].row;
    items[j] = item_of(0);
    if (places[j].index < row.length) items[j] = load_item(io, row.start + places[j].index, row.start);
  }
  encode_items(items, many, io);
  UNROLLED for (uint j = 0; j < many; j++)
    items[j] = choose(places[j].index < places[j].row.length, items[j], last_item());
}

INLINE void store_places(Io io, const Place* places, Item* items, uint many) {
  decode_items(items, many, io);
  UNROLLED for (uint j = 0; j < many; j++)
    if (places[j].index < places[j].row.length) store_item(io, places[j].row, places[j].index, items[j]);
}

// A group writes `count` items of a tile, which belong at index `first` of a row.
INLINE void store_tile(Io io, Row row, uint first, uint count, local const Item* tile, uint threads) {
  uint start = stored_start(io, row) + first;
  count = min(count, sub_sat(stored_length(io), first));
  // Rows of threads start on a sector, which can take one more of them.
  int mine = get_local_id(0) - start % SECTOR;
  Item items[RUN + 1];
  UNROLLED for (int j = 0; j <= RUN; j++) {
    items[j] = item_of(0);
    if ((uint)(mine + j * threads) < count) items[j] = tile[mine + j * (int)threads];
  }
  decode_items(items, RUN + 1, io);
  UNROLLED for (int j = 0; j <= RUN; j++)
    if ((uint)(mine + j * threads) < count) store_at(io, row, (long)start + mine + j * threads, items[j]);
}
