// Puts buckets on the lists of leaves, fills and segments. This is also where a sort starts.

// Fills are cut into pieces of FILL_ITEMS, or longer ones where one thread would have too many to list.
#define MOST_FILL_PIECES 2048

constant uint leaf_threads[LEAF_CLASSES] = {LEAF_THREADS};
#define LARGEST_LEAF (leaf_threads[LEAF_CLASSES - 1] * RUN)

typedef struct {
  Span span;  // May be empty.
  bool filled, from_input;
  bool counted;
  Line line;                  // If counted. If filled, its low end is the key.
  uint digit_bits, counters;  // If counted.
} Bucket;

INLINE Segment segment_of(Bucket bucket) {
  Segment segment = {.line = bucket.line, .span = bucket.span, .digit_bits = bucket.digit_bits,
                     .counters = bucket.counters, .counted = bucket.counted};
  if (!bucket.counted) {
    uint buckets = wanted_buckets(bucket.span.count), bits = max(32 - clz(buckets - 1), (uint)LEAST_DIGIT_BITS);
    // Longer leaves cost less than another level.
    if (buckets <= DIGITS * 3 / 2) bits = min(bits, (uint)DIGIT_BITS);
    segment.next_bits = bits > DIGIT_BITS ? bits / 2 : 0;
    segment.digit_bits = bits - segment.next_bits;
  }
  return segment;
}

// Each of a group's DIGITS threads brings one bucket. They claim room among themselves first, as global atomics on one
// address are slow.
INLINE void enlist(Bucket bucket, Io io, Pass pass, local uint* claims) {
  uint t = get_local_id(0), count = bucket.span.count;
  bool is_fill = count > 0 && bucket.filled, is_segment = !is_fill && count > LARGEST_LEAF;
  bool is_leaf = count > 0 && !is_fill && !is_segment;
  uint piece = max(ceil_div(count, MOST_FILL_PIECES), (uint)FILL_ITEMS), pieces = ceil_div(count, piece);
  uint leaf_class = 0, first_leaf = 0, slot = 0;
  UNROLLED for (int i = 1; i < LEAF_CLASSES; i++) {
    if (count > leaf_threads[i - 1] * RUN) {
      leaf_class = i;
      first_leaf = pass.first_leaves[i];
    }
  }
  Segment segment = segment_of(bucket);

  if (t < TALLIES) claims[t] = 0;
  sync_group();
  if (is_fill) slot = atomic_add(&claims[FILLS], pieces);
  if (is_leaf) slot = atomic_inc(&claims[LEAVES + leaf_class]);
  if (is_segment) {
    slot = atomic_inc(&claims[SEGMENTS]);
    segment.tiles = atomic_add(&claims[TILES], ceil_div(count, TILE_ITEMS));
    segment.digits = atomic_add(&claims[DIGITS_USED], 1 << segment.digit_bits);
    if (!segment.counted) {
      segment.uncounted_tiles = atomic_add(&claims[UNCOUNTED_TILES], ceil_div(count, TILE_ITEMS));
      segment.counters = atomic_add(&claims[COUNTERS], 1 << (segment.digit_bits + segment.next_bits));
    }
  }
  sync_group();
  if (t < TALLIES && claims[t] > 0) claims[t] = atomic_add(&io.tally[t], claims[t]);
  sync_group();

  if (is_fill) {
    for (uint i = 0; i < pieces; i++) {
      Fill fill = {{bucket.span.start + i * piece, min(piece, count - i * piece), bucket.span.row},
                   bucket.from_input, bucket.line.low};
      LIST(Fill, fills)[claims[FILLS] + slot + i] = fill;
    }
  }
  if (is_leaf) LIST(Span, leaves)[first_leaf + claims[LEAVES + leaf_class] + slot] = bucket.span;
  if (is_segment) {
    segment.tiles += claims[TILES];
    segment.digits += claims[DIGITS_USED];
    segment.uncounted_tiles += claims[UNCOUNTED_TILES];
    if (!segment.counted) segment.counters += pass.next_counters + claims[COUNTERS];
    LIST(Segment, next_segments)[claims[SEGMENTS] + slot] = segment;
  }
}

// One thread a row: the rows are the first buckets. Short ones are left to short_rows.
kernel GROUP_SIZE(DIGITS) void admit(RADIX_PARAMETERS) {
  Io io = IO;
  local uint claims[TALLIES];
  // Several groups need the host to clear the tally. One saves that launch.
  if (get_num_groups(0) == 1 && get_local_id(0) < TALLIES) io.tally[get_local_id(0)] = 0;
  Row row = row_of(io, thread_number());
  Bucket bucket = {.span = {row.start, row.length > SHORT_ROW ? row.length : 0, (uint)thread_number()}};
  enlist(bucket, io, pass, claims);
}
