// The radix sort works from the top, level by level. A level splits every segment that is too long for one
// work-group into buckets. A bucket becomes a leaf, a fill, or a segment of the next level.
// These are the records and lists that pass between its kernels. RadixLists.java sizes the lists.

#define DIGIT_BITS 8
#define DIGITS (1 << DIGIT_BITS)
#define TILE_ITEMS (SCATTER_THREADS * SCATTER_ITEMS)

// Output that needs no sorting: a run of one key, or input that is in order already.
typedef struct {
  Span span;
  uint from_input;
  Key key;
} Fill;

// A key's digit is (its bin on the line >> next_bits), cut to digit_bits; or its place among sampled bounds.
// Counting looks next_bits further, which saves the next level a pass over the keys.
typedef struct {
  Line line;
  Span span;
  uint digit_bits, next_bits;
  uint counters, digits, tiles, uncounted_tiles;  // Where its entries start in each list. A tile's is its segment.
  uchar counted;  // By its parent, whose line or bounds gave it its line.
  uchar by_bounds;
  uchar looks_in_order;
  uchar moves;         // False if every bucket is a fill.
  ushort kept_digits;  // Later buckets lie beyond the job's limit.
} Segment;

// The host sizes its lists with these.
typedef char segments_fit[sizeof(Segment) <= SEGMENT_BYTES ? 1 : -1];
typedef char spans_fit[sizeof(Span) <= SPAN_BYTES ? 1 : -1];
typedef char fills_fit[sizeof(Fill) <= FILL_BYTES ? 1 : -1];

// What a level has put on each list. The host reads it to launch the next kernels.
enum { SEGMENTS, TILES, UNCOUNTED_TILES, DIGITS_USED, COUNTERS, FILLS, LEAVES, TALLIES = LEAVES + LEAF_CLASSES };

typedef struct {
  // Byte offsets into the scratch buffer.
  ulong segments, next_segments, counters, cursors, bounds, tiles, uncounted_tiles, fills, leaves;
  ulong in_order;      // For each segment: set if it looks so, and cleared by whoever finds that it is not.
  uint next_counters;  // Levels alternate between two halves of the counters.
  uint seed;
  uint uncounted_tile_count;
  uint first_leaves[MOST_LEAF_CLASSES];  // Where each class starts among the leaves.
} Pass;

#define RADIX_PARAMETERS IO_PARAMETERS, Pass pass

#define LIST(Type, name) ((global Type*)(io.scratch + pass.name))

// How many buckets would leave leaves of the best size.
INLINE uint wanted_buckets(uint count) { return min(ceil_div(count, LEAF_TARGET), 1u << COUNTER_BITS); }
