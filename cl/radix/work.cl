// The radix sort works from the top, level by level. A level splits every segment that is too long for one
// work-group into buckets. A bucket becomes a leaf, a run of one value, or a segment of the next level.
// These are the records and lists that pass between its kernels. RadixWorkspace.java sizes the lists.

#define DIGIT_BITS 8
#define DIGITS (1 << DIGIT_BITS)
#define TILE_ITEMS (SCATTER_THREADS * SCATTER_ITEMS)

typedef struct {
  uint start, count;
} Span;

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
  uchar counted;                                  // By its parent, whose line or bounds gave it its line.
  uchar by_bounds;
  uchar moves;  // False if every bucket is a run of one value.
} Segment;

// The host sizes its lists with these.
typedef char segments_fit[sizeof(Segment) <= SEGMENT_BYTES ? 1 : -1];
typedef char fills_fit[sizeof(Fill) <= FILL_BYTES ? 1 : -1];

// What a level has put on each list. The host reads it to launch the next kernels.
enum { SEGMENTS, TILES, UNCOUNTED_TILES, DIGITS_USED, COUNTERS, FILLS, LEAVES, TALLIES = LEAVES + LEAF_CLASSES };

typedef struct {
  // Byte offsets into the scratch buffer.
  ulong segments, next_segments, counters, cursors, bounds, tiles, uncounted_tiles, fills, leaves;
  uint next_counters;  // Levels alternate between two halves of the counters.
  uint leaves_a_class;
  Order order;
  uint encoded;  // Whether the source holds encoded keys, as it does after the first scatter.
  uint seed;
  uint size;  // The key count for admit; the number of uncounted tiles for count.
  uint unused;
} Pass;

// Every kernel takes these. Source and target may be the same buffer where a kernel says so.
#define PASS_PARAMETERS \
  global const Stored *source, global Stored *target, global uchar *scratch, global uint *tally, Pass pass

#define LIST(Type, name) ((global Type*)(scratch + pass.name))

INLINE uint ceil_div(uint a, uint b) { return a / b + (a % b != 0); }

// How many buckets would leave leaves of the best size.
INLINE uint wanted_buckets(uint count) { return min(ceil_div(count, LEAF_TARGET), 1u << COUNTER_BITS); }
