// One work-group a segment, one thread a digit: turns counts into positions, and decides what becomes of each bucket.

// Sums a bucket's counters, and judges whether the split that they describe is even enough to use.
INLINE void weigh_bucket(Bucket* bucket, Segment parent, global const uint* counters) {
  uint count = 0, crowded = 0;
  if (parent.next_bits == 0) {
    count = counters[0];
  } else {
    uint too_many = max(LARGEST_LEAF, parent.span.count >> (parent.digit_bits + parent.next_bits - 1));
    // A count that looks ahead does so by four bits or more.
    for (uint i = 0; i < 1 << parent.next_bits; i += 16) {
      UNROLLED for (int j = 0; j < 4; j++) {
        uint4 c = ((global const uint4*)(counters + i))[j], large = select((uint4)0, c, c > too_many);
        count += c.x + c.y + c.z + c.w;
        crowded += large.x + large.y + large.z + large.w;
      }
    }
  }
  bucket->span.count = count;
  bucket->counted = parent.next_bits > 0 && crowded < count / 4;
}

kernel GROUP_SIZE(DIGITS) void route(RADIX_PARAMETERS) {
  Io io = IO;
  local GroupScratch group;
  local uint claims[TALLIES];
  uint digit = get_local_id(0);
  global Segment* listed = LIST(Segment, segments) + get_group_id(0);
  Segment parent = *listed;
  bool exists = digit < 1 << parent.digit_bits;

  Bucket bucket = {.span = {0, 0, parent.span.row, parent.span.by_index}, .line = parent.line,
                   .digit_bits = parent.next_bits, .counters = parent.counters + (digit << parent.next_bits)};
  if (exists) weigh_bucket(&bucket, parent, LIST(uint, counters) + bucket.counters);
  if (exists && parent.by_bounds) {
    bucket.line = bucket_line(parent, LIST(Key, bounds), digit);
    bucket.filled = is_filled(bucket.line);
    if (INDEXED && holds_one_key(bucket.line)) {
      bucket.span.by_index = true;
      bucket.counted = false;
    }
  }
  if (parent.looks_in_order && LIST(uint, in_order)[get_group_id(0)]) bucket.filled = bucket.from_input = true;
  bucket.span.start = parent.span.start + group_prefix_sum(bucket.span.count, DIGITS, &group);
  if (exists) LIST(uint, cursors)[parent.digits + digit] = bucket.span.start;

  // This is what makes a top-k a selection: buckets beyond the limit are dropped where they lie.
  bool kept = exists && bucket.span.start - row_of(io, parent.span.row).start < io.job.limit;
  if (!kept) bucket.span.count = 0;
  uint kept_digits = group_count(kept, DIGITS, &group);
  bool moves = group_count(bucket.span.count > 0 && !bucket.filled, DIGITS, &group) > 0;
  if (digit == 0) {
    listed->moves = moves;
    listed->kept_digits = kept_digits;
  }
  enlist(bucket, io, pass, claims);
}
