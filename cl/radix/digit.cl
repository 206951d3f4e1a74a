// How a segment's keys become digits. Evenly spread keys take them from a line. Others are placed among bounds taken
// from a sample: digit d holds the keys from bounds[d] up to bounds[d + 1], and a frequent key has a digit to itself.

INLINE uint line_digit(Segment segment, Key key) {
  return (bin_of(segment.line, key) >> segment.next_bits) & ((1 << segment.digit_bits) - 1);
}

// The line on which the keys between two bounds are counted ahead, and later split.
INLINE Line bucket_line(Segment segment, global const Key* bounds, uint digit) {
  // Bounds are only roughly even, so aim for somewhat shorter leaves.
  uint bins = min(1u << segment.next_bits, (wanted_buckets(segment.span.count) * 5 / 4 >> segment.digit_bits) + 1);
  Key high = digit + 1 < 1 << segment.digit_bits ? bounds[segment.digits + digit + 1] - 1 : LAST_SPLIT_KEY;
  return line_over(bounds[segment.digits + digit], high, bins);
}

INLINE bool holds_one_key(Line line) { return line.low == line.high; }

// Without indices, a bucket of one key is written afresh and need not move.
INLINE bool is_filled(Line line) { return !INDEXED && holds_one_key(line); }

// In a stable sort, such a bucket is split further by its indices.
INLINE void split_keys(Key* keys, const Item* items, uint many, Segment segment) {
  UNROLLED for (uint j = 0; j < many; j++) keys[j] = split_key(items[j], segment.span.by_index);
}

// Lays the bounds out as a heap, whose upper levels threads can read without bank conflicts.
INLINE void plant_bound(local Key* tree, uint digit_bits, uint digit, Key bound) {
  if (digit > 0) tree[((1 << digit_bits) + digit) >> (32 - clz(digit & -digit))] = bound;
}

INLINE void search_digits(uint* digits, const Key* keys, uint many, local const Key* tree, uint digit_bits) {
  UNROLLED for (uint j = 0; j < many; j++) digits[j] = 1;
  for (uint level = 0; level < digit_bits; level++) {
    UNROLLED for (uint j = 0; j < many; j++) digits[j] = 2 * digits[j] + (keys[j] >= tree[digits[j]]);
  }
  UNROLLED for (uint j = 0; j < many; j++) digits[j] -= 1 << digit_bits;
}
