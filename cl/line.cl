// A line maps a range of keys evenly, and in order, onto a number of bins.

typedef struct {
  Key low, high;
  uint shift;  // Moves the highest bit of high - low to the top.
  uint scale;
} Line;

INLINE uint top_word(Key key, uint shift) { return (key << shift) >> (sizeof(Key) * 8 - 32); }

// At most 2^16 bins.
INLINE Line line_over(Key low, Key high, uint bins) {
  uint shift = clz((high - low) | 1);
  Line line = {low, high, shift, (bins << 15) / ((top_word(high - low, shift) >> 17) + 1)};
  return line;
}

// For a key within the line's range.
INLINE uint bin_within(Line line, Key key) { return mul_hi(top_word(key - line.low, line.shift), line.scale); }

// For any key: those beyond an end share that end's bin.
INLINE uint bin_of(Line line, Key key) { return bin_within(line, min(max(key, line.low), line.high)); }
