// The radix sort works from the top, level by level. A level splits every segment that is too long for one
// work-group into buckets. A bucket becomes a leaf, a run of one value, or a segment of the next level.
// These are the records and lists that pass between its kernels. RadixWorkspace.java sizes the lists.

#define DIGIT_BITS 8
#define DIGITS (1 << DIGIT_BITS)
#define TILE_ITEMS (SCATTER_THREADS * SCATTER_ITEMS)

typedef struct {
  Span span;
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
  uchar moves;         // False if every bucket is a run of one value.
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
  uint next_counters;  // Levels alternate between two halves of the counters.
  uint seed;
  uint uncounted_tile_count;
  uint first_leaves[MOST_LEAF_CLASSES];  // Where each class starts among the leaves.
} Pass;

#define RADIX_PARAMETERS IO_PARAMETERS, Pass pass

#define LIST(Type, name) ((global Type*)(io.scratch + pass.name))

// How many buckets would leave leaves of the best size.
INLINE uint wanted_buckets(uint count) { return min(ceil_div(count, LEAF_TARGET), 1u << COUNTER_BITS); }
