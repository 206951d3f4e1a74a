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

kernel GROUP_SIZE(DIGITS) void route(PASS_PARAMETERS) {
  local GroupScratch group;
  local uint claims[TALLIES];
  uint digit = get_local_id(0);
  global Segment* listed = LIST(Segment, segments) + get_group_id(0);
  Segment parent = *listed;
  bool exists = digit < 1 << parent.digit_bits;

  Bucket bucket = {.line = parent.line, .digit_bits = parent.next_bits,
                   .counters = parent.counters + (digit << parent.next_bits)};
  if (exists) weigh_bucket(&bucket, parent, LIST(uint, counters) + bucket.counters);
  if (exists && parent.by_bounds) {
    bucket.line = bucket_line(parent, LIST(Key, bounds), digit);
    bucket.one_key = holds_one_key(bucket.line);
  }
  bucket.span.start = parent.span.start + group_prefix_sum(bucket.span.count, DIGITS, &group);
  if (exists) LIST(uint, cursors)[parent.digits + digit] = bucket.span.start;

  sync_group();
  bool moves = group_count(bucket.span.count > 0 && !bucket.one_key, DIGITS, &group) > 0;
  if (digit == 0) listed->moves = moves;
  enlist(bucket, scratch, tally, pass, claims);
}
