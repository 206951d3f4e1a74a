// The radix sort works from the top. A long span is scattered into buckets, until each is a medium one. A medium span
// is dealt: each of its tiles is ordered by digit where it lies. A leaf then collects a few digits from all those
// tiles, and sorts them.
// These are the records and lists that pass between the kernels. RadixLists.java sizes the lists.

#define SCATTER_TILE (SCATTER_THREADS * THREAD_ITEMS)
#define DEAL_TILE (DEAL_THREADS * THREAD_ITEMS)
#if DEAL_TILE > 0xffff
#error "16 bits must hold a place in a tile"
#endif
#define LONG_LEAF_ITEMS (PLAN_THREADS * RUN)

// What becomes of a digit's items. Filled ones are all equal, and are counted and then written afresh.
enum { MOVED, FILLED, DROPPED };

enum { UNORDERED, IN_ORDER, REVERSED };

// A span and its digits, which come from a line or from sampled bounds.
typedef struct {
  Line line;
  Span span;
  uint digits, tiles, table;  // Where its entries start in those lists.
  uint order;                 // What its sample suggests, until a check finds it UNORDERED.
  ushort digit_count;
  uchar by_bounds;
  uchar all_move;
  uchar crowded;  // Whether neighbours often share a digit.
  uchar stride;   // One item in so many is counted before it is scattered.
} Segment;

// Some neighbouring digits of a dealt segment, at which its span starts.
typedef struct __attribute__((aligned(16))) {
  Span span;
  uint table;
  ushort digit_count, tile_count;
  ushort first_digit, end_digit;
} Leaf;

// Output that needs no sorting: a run of one key, or part of the first half of an ordered row and its mirror image.
typedef struct {
  Key key;
  uint row, rank, count;
  uint order;
} Fill;

// The host sizes its lists with these.
typedef char spans_fit[sizeof(Span) <= SPAN_BYTES ? 1 : -1];
typedef char segments_fit[sizeof(Segment) <= SEGMENT_BYTES ? 1 : -1];
typedef char leaves_fit[sizeof(Leaf) <= LEAF_BYTES ? 1 : -1];
typedef char fills_fit[sizeof(Fill) <= FILL_BYTES ? 1 : -1];

// What is on each list. The host reads the first four, the fills, and the rows of each leaf class.
enum {
  OVERFLOWED, LONG_SPANS, LONG_TILES,
  MEDIUM_SPANS, TILES, DIGITS_USED, TABLE_USED, LEAVES, LONG_LEAVES, FILLS,
  ROWS_OF_CLASS, TALLIES = ROWS_OF_CLASS + LEAF_CLASSES
};

// Where `plan` finds its spans.
enum { EVEN_ROWS, LISTED_LONG, LISTED_MEDIUM };

typedef struct {
  // Byte offsets into the scratch buffer.
  ulong long_spans, next_long_spans, medium_spans, segments;
  ulong tiles;                            // Each tile's segment.
  ulong bounds, fates, counters, rooms;   // By digit. One more counter is set if a segment is not in its `order`.
  ulong table;                            // For each dealt tile, where each digit's items end in it.
  ulong leaves, leaves_end;               // Long leaves are listed backwards from the end.
  ulong fills;
  ulong rows_of_class[MOST_LEAF_CLASSES];
  uint spans, dealing;
  uint digit_items, least_digits, most_digits;  // How many digits a span gets.
  uint longest_medium;
  uint stride, slack;  // An estimated bucket gets this much more room.
  uint shift;          // The position of the target's first item.
  uint lines;          // Whether digits may come from a line that fits only roughly.
  uint leaf_items;     // The most that `collect` holds.
  uint first_leaves;   // How many leaves it takes. The others are left to `finish`.
  uint seed;
} Pass;

#define RADIX_PARAMETERS IO_PARAMETERS, Pass pass

#define LIST(Type, name) ((global Type*)(io.scratch + pass.name))

// The leaf's items in one tile of its segment. Beyond the last there are none.
INLINE Run run_of(Io io, Pass pass, Leaf leaf, uint tile) {
  if (tile >= leaf.tile_count) return (Run){0, 0};
  global const ushort* ends = LIST(ushort, table) + leaf.table + tile * leaf.digit_count;
  uint from = leaf.first_digit > 0 ? ends[leaf.first_digit - 1] : 0;
  return (Run){leaf.span.start + tile * DEAL_TILE + from, ends[leaf.end_digit - 1] - from};
}

typedef struct {
  GroupScratch group;
  uint first;
} ClaimMemory;

// All PLAN_THREADS threads claim entries of a list, and get them in thread order. Global atomics on one address are
// slow, so only one thread makes one.
INLINE uint claim(global uint* used, uint amount, local ClaimMemory* memory) {
  sync_group();
  uint earlier = group_prefix_sum(amount, PLAN_THREADS, &memory->group);
  if (get_local_id(0) == PLAN_THREADS - 1)
    memory->first = earlier + amount > 0 ? atomic_add(used, earlier + amount) : 0;
  sync_group();
  return memory->first + earlier;
}
