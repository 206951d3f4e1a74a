// Keys and items. Every type and direction is mapped, one to one, onto unsigned integers in ascending order,
// so the algorithms above this layer know only KEY_BITS.

#define INLINE static inline __attribute__((always_inline))
#define GROUP_SIZE(threads) __attribute__((reqd_work_group_size(threads, 1, 1)))
#define UNROLLED _Pragma("unroll")

#if KEY_BITS == 64
typedef ulong Stored;
typedef ulong Key;
#define FLOAT_INFINITY 0x7ff0000000000000ul
#elif KEY_BITS == 32
typedef uint Stored;
typedef uint Key;
#define FLOAT_INFINITY 0x7f800000u
#elif KEY_BITS == 16
typedef ushort Stored;
typedef uint Key;
#define FLOAT_INFINITY 0x7c00u
#else
typedef uchar Stored;
typedef uint Key;
#define FLOAT_INFINITY 0u  // No float is this narrow.
#endif

// GPUs write memory in sectors of this many keys, and a sector that is written in two parts costs more.
#define SECTOR (32 / (uint)sizeof(Stored))

// This many neighbouring threads access neighbouring keys. It is for speed alone, and assumes nothing of subgroups.
#define ROW 32

#define SIGN_BIT ((Key)1 << (KEY_BITS - 1))
#define LAST_KEY (SIGN_BIT | (SIGN_BIT - 1))

typedef struct {
  uint kind;  // One of the KIND_ constants that the host defines.
  uint descending;
} Order;

INLINE Key direction_mask(Order order) { return order.descending ? LAST_KEY : 0; }

INLINE Key integer_mask(Order order) { return direction_mask(order) ^ (order.kind == KIND_UNSIGNED ? 0 : SIGN_BIT); }

// NaT would come first when ascending. Subtracting one wraps it round to the end.
INLINE Key integer_offset(Order order) { return KEY_BITS == 64 && order.kind == KIND_TIME && !order.descending; }

INLINE Key encode_integer(Key bits, Order order) { return (bits ^ integer_mask(order)) - integer_offset(order); }

INLINE Key decode_integer(Key key, Order order) { return (key + integer_offset(order)) ^ integer_mask(order); }

// Negative NaNs are the highest bit patterns and stay as they are. The rest take the usual sign flip and move down
// into the room which that leaves, so that all NaNs follow all numbers in both directions.
#define BELOW_NANS (SIGN_BIT | FLOAT_INFINITY)
#define NANS_OF_A_SIGN (LAST_KEY - BELOW_NANS)

INLINE Key encode_float(Key bits, Order order) {
  Key flipped = bits ^ (bits & SIGN_BIT ? LAST_KEY : SIGN_BIT);
  if (flipped <= BELOW_NANS) flipped ^= direction_mask(order);
  return bits > BELOW_NANS ? bits : flipped - NANS_OF_A_SIGN;
}

INLINE Key decode_float(Key key, Order order) {
  Key flipped = key + NANS_OF_A_SIGN;
  if (flipped <= BELOW_NANS) flipped ^= direction_mask(order);
  return key > BELOW_NANS ? key : flipped ^ (flipped & SIGN_BIT ? SIGN_BIT : LAST_KEY);
}

// What the algorithms move and compare. They reach into it for the key alone, so a payload belongs here.
typedef struct {
  Key key;
} Item;

INLINE Item item_of(Key key) {
  Item item = {key};
  return item;
}

INLINE Item load_item(global const Stored* array, size_t index) { return item_of(array[index]); }

INLINE void store_item(global Stored* array, size_t index, Item item) { array[index] = (Stored)item.key; }

INLINE bool before(Item a, Item b) { return a.key < b.key; }

INLINE void put_in_order(Item* a, Item* b) {
  Key low = min(a->key, b->key);
  b->key = max(a->key, b->key);
  a->key = low;
}
