// A quicksort in AVX-512 vectors, for elements of 4 or 8 bytes with no positions to move. It is not
// stable. That can only show if unequal elements have one key, so it declines a run with a NaN or a
// negative zero.

#if defined(CLANG_FOR_CPU) && defined(__AVX512F__) && !INDEXED && ITEM_SIZE >= 4

#define WIDTH (64 / ITEM_SIZE)
// A sorting network in this many registers finishes each part.
#define MAX_VECTORS 16
// The shorter part is sorted first, so each one that waits halves the length.
#define MAX_WAITING 64
#define SAMPLES 16
// A partition reads so many vectors at a time.
#define BLOCK 4

typedef Key Keys __attribute__((ext_vector_type(WIDTH)));
typedef Keys UnalignedKeys __attribute__((aligned(ITEM_SIZE)));
// The type of Clang's built-ins.
typedef Key Native __attribute__((vector_size(64)));

#define NATIVE(keys) __builtin_astype(keys, Native)
#define KEYS(native) __builtin_astype(native, Keys)
#define ALWAYS_INLINE static inline __attribute__((always_inline))

#if ITEM_SIZE == 4
#define LANE ((Keys)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define BUILTIN(of_ints, of_longs) __builtin_ia32_##of_ints
#else
#define LANE ((Keys)(0, 1, 2, 3, 4, 5, 6, 7))
#define BUILTIN(of_ints, of_longs) __builtin_ia32_##of_longs
#endif

// A mask of the first lanes. The count may be negative, or beyond the width.
ALWAYS_INLINE uint first_lanes(long count) {
  return count >= WIDTH ? (1 << WIDTH) - 1 : count > 0 ? (1 << count) - 1 : 0;
}

ALWAYS_INLINE Keys load_lanes(global const Key *from, uint lanes, Keys others) {
  return KEYS(BUILTIN(loaddqusi512_mask, loaddqudi512_mask)((const void *)(size_t)from, NATIVE(others), lanes));
}

ALWAYS_INLINE void store_lanes(global Key *to, uint lanes, Keys keys) {
  BUILTIN(storedqusi512_mask, storedqudi512_mask)((void *)(size_t)to, NATIVE(keys), lanes);
}

ALWAYS_INLINE uint lanes_below(Keys keys, Keys bounds, uint lanes) {
  return BUILTIN(cmpd512_mask, cmpq512_mask)(NATIVE(keys), NATIVE(bounds), 1, lanes);
}

// Moves some lanes to the front.
ALWAYS_INLINE Keys compress(Keys keys, uint lanes) {
  return KEYS(BUILTIN(compresssi512_mask, compressdi512_mask)(NATIVE(keys), NATIVE(keys), lanes));
}

// Exchanges the lanes whose numbers differ in these bits.
ALWAYS_INLINE Keys exchange(Keys keys, int bits) {
  return KEYS(BUILTIN(permvarsi512, permvardi512)(NATIVE(keys), NATIVE(LANE ^ (Key)bits)));
}

// Takes lanes from two vectors in turn, from the first or the second half of each.
ALWAYS_INLINE Keys interleave(Keys even, Keys odd, int which_half) {
  const Keys from = (LANE >> 1) + (LANE & 1) * WIDTH + (Key)(which_half * WIDTH / 2);
  return KEYS(BUILTIN(vpermi2vard512, vpermi2varq512)(NATIVE(even), NATIVE(from), NATIVE(odd)));
}

// Flips the magnitude of each negative float, which orders floats as integers and undoes itself.
ALWAYS_INLINE Keys as_ordered(Keys bits) {
  return FLOATING ? bits ^ ((bits >> (8 * ITEM_SIZE - 1)) & (Key)MAX_KEY) : bits;
}

// One layer of a bitonic network: orders each pair of elements whose numbers differ in these bits.
// An element's number is lane * vectors + vector, so that most layers need no shuffle.
ALWAYS_INLINE void order_pairs(Keys *v, int vectors, int bits) {
  const int across = bits & (vectors - 1), within = bits / vectors;
  const Keys is_upper = (LANE ^ (Key)within) < LANE;
  UNROLLED for (int i = 0; i < MAX_VECTORS; i++) {
    if (i < vectors && i <= (i ^ across)) {
      const Keys own = v[i], other = within ? exchange(v[i ^ across], within) : v[i ^ across];
      // A maximum would compete with the minimum for one port of the processor.
      const Keys low = own < other ? own : other, high = own ^ other ^ low;
      v[i] = is_upper ? high : low;
      if (across) v[i ^ across] = within ? exchange(is_upper ? low : high, within) : high;
    }
  }
}

// MERGE_n sorts bitonic blocks of n elements, and JOIN_BLOCKS joins pairs of sorted ones. These are
// macros because the compiler would first optimise a function for any number of vectors, slowly.
#define MERGE_1(vectors)
#define MERGE_2(vectors) order_pairs(v, vectors, 1);
#define MERGE_4(vectors) order_pairs(v, vectors, 2); MERGE_2(vectors)
#define MERGE_8(vectors) order_pairs(v, vectors, 4); MERGE_4(vectors)
#define MERGE_16(vectors) order_pairs(v, vectors, 8); MERGE_8(vectors)
#define MERGE_32(vectors) order_pairs(v, vectors, 16); MERGE_16(vectors)
#define MERGE_64(vectors) order_pairs(v, vectors, 32); MERGE_32(vectors)
#define MERGE_128(vectors) order_pairs(v, vectors, 64); MERGE_64(vectors)
#define JOIN_BLOCKS(n, vectors) \
  if (n < vectors * WIDTH) { order_pairs(v, vectors, 2 * n - 1); MERGE_##n(vectors) }
#define NETWORK(vectors)                                                                           \
  JOIN_BLOCKS(1, vectors) JOIN_BLOCKS(2, vectors) JOIN_BLOCKS(4, vectors) JOIN_BLOCKS(8, vectors)  \
  JOIN_BLOCKS(16, vectors) JOIN_BLOCKS(32, vectors) JOIN_BLOCKS(64, vectors) JOIN_BLOCKS(128, vectors)

// The keys fill more than half of the vectors, and the largest key pads the rest.
#define LANES_IN_USE(i) first_lanes(2 * i + 1 < vectors ? WIDTH : length - i * WIDTH)

ALWAYS_INLINE void load_keys(Keys *v, int vectors, global const Key *from, int length) {
  UNROLLED for (int i = 0; i < MAX_VECTORS; i++) {
    if (i < vectors) v[i] = load_lanes(from + i * WIDTH, LANES_IN_USE(i), (Keys)(Key)MAX_KEY);
  }
}

// Moves one bit of each element's number from its vector to its lane.
ALWAYS_INLINE void weave(Keys *v, int vectors) {
  Keys woven[MAX_VECTORS];
  UNROLLED for (int i = 0; i < MAX_VECTORS; i++) {
    if (i < vectors) woven[i] = interleave(v[i / 2], v[i / 2 + vectors / 2], i % 2);
  }
  UNROLLED for (int i = 0; i < MAX_VECTORS; i++) {
    if (i < vectors) v[i] = woven[i];
  }
}

ALWAYS_INLINE void store_elements(const Keys *v, int vectors, global Bits *to, int length, Key flip) {
  UNROLLED for (int i = 0; i < MAX_VECTORS; i++) {
    if (i < vectors) store_lanes(to + i * WIDTH, LANES_IN_USE(i), as_ordered(v[i] ^ flip));
  }
}

#define SORT_IF_WITHIN(vectors)                     \
  if (length <= vectors * WIDTH) {                  \
    Keys v[MAX_VECTORS];                            \
    load_keys(v, vectors, keys, length);            \
    NETWORK(vectors)                                \
    if (vectors > 1) weave(v, vectors);             \
    if (vectors > 2) weave(v, vectors);             \
    if (vectors > 4) weave(v, vectors);             \
    if (vectors > 8) weave(v, vectors);             \
    store_elements(v, vectors, keys, length, flip); \
    return;                                         \
  }

// Sorts keys that fit the registers, and stores them as elements.
OUT_OF_LINE void sort_short(global Key *keys, int length, Key flip) {
  SORT_IF_WITHIN(1) SORT_IF_WITHIN(2) SORT_IF_WITHIN(4) SORT_IF_WITHIN(8) SORT_IF_WITHIN(16)
}

// The median of evenly spaced keys.
ALWAYS_INLINE Key sample_median(global const Key *keys, long length) {
  const long spacing = length / SAMPLES;
  Keys v[MAX_VECTORS];
  UNROLLED for (int i = 0; i < SAMPLES; i++) v[i / WIDTH][i % WIDTH] = keys[i * spacing + spacing / 2];
  NETWORK(SAMPLES / WIDTH)
  return v[0][WIDTH / 2];
}

// Stores the lanes below the pivot at *front, and the others before *back. A whole vector may be
// written at *front.
ALWAYS_INLINE void split(Keys keys, uint lanes, Key pivot, global Key **front, global Key **back) {
  const uint below = lanes_below(keys, (Keys)pivot, lanes);
  const int count = __builtin_popcount(below);
  *(global UnalignedKeys *)*front = compress(keys, below);
  *front += count;
  *back -= __builtin_popcount(lanes) - count;
  store_lanes(*back, lanes >> count, compress(keys, ~below));
}

// Moves the keys below the pivot to the front, and counts them. A block from each end waits in
// registers, which makes room for the stores. The next block comes from the end with less room.
ALWAYS_INLINE long partition(global Key *keys, long length, Key pivot) {
  global Key *front = keys, *back = keys + length;
  global Key *first = front + BLOCK * WIDTH, *end = back - BLOCK * WIDTH;
  Keys ends[2 * BLOCK];
  UNROLLED for (int i = 0; i < BLOCK; i++) {
    ends[i] = ((global UnalignedKeys *)front)[i];
    ends[BLOCK + i] = ((global UnalignedKeys *)end)[i];
  }
  global Key *whole_blocks = first + length % (BLOCK * WIDTH);
  NOT_UNROLLED for (; first < whole_blocks; first += WIDTH) {
    split(*(global UnalignedKeys *)first, first_lanes(whole_blocks - first), pivot, &front, &back);
  }
  NOT_UNROLLED for (first = whole_blocks; first < end;) {
    const bool takes_first = first - front <= back - end;
    global UnalignedKeys *next = (global UnalignedKeys *)(takes_first ? first : end - BLOCK * WIDTH);
    first += takes_first ? BLOCK * WIDTH : 0;
    end -= takes_first ? 0 : BLOCK * WIDTH;
    Keys block[BLOCK];
    UNROLLED for (int i = 0; i < BLOCK; i++) block[i] = next[i];
    UNROLLED for (int i = 0; i < BLOCK; i++) split(block[i], first_lanes(WIDTH), pivot, &front, &back);
  }
  UNROLLED for (int i = 0; i < 2 * BLOCK; i++) split(ends[i], first_lanes(WIDTH), pivot, &front, &back);
  return front - keys;
}

// Turns keys back into elements.
ALWAYS_INLINE void restore(global Key *keys, long length, Key flip) {
  NOT_UNROLLED for (long i = 0; i < length; i += WIDTH) {
    const uint lanes = first_lanes(length - i);
    store_lanes(keys + i, lanes, as_ordered(load_lanes(keys + i, lanes, (Keys)0) ^ flip));
  }
}

// Returns whether every element has a key of its own. If not, `keys` gets the elements.
ALWAYS_INLINE bool make_keys(global const Bits *elements, global Key *keys, long length, Key flip) {
  uint shared = 0;
  for (long i = 0; i < length; i += WIDTH) {
    const uint lanes = first_lanes(length - i);
    const Keys bits = load_lanes(elements + i, lanes, (Keys)0);
    if (FLOATING) {
      shared |= lanes_below((Keys)(Key)INFINITE_MAGNITUDE, bits & (Key)MAX_KEY, lanes);
      shared |= lanes_below(bits, (Keys)(Key)-MAX_KEY, lanes);
    }
    store_lanes(keys + i, lanes, as_ordered(bits) ^ flip);
  }
  if (shared) restore(keys, length, flip);
  return shared == 0;
}

// A stretch of keys from `lowest` to `highest`.
typedef struct {
  long start, length;
  Key lowest, highest;
  int depth;
} Part;

// The source may be the target. If it declines the run, it returns false and only copies it.
OUT_OF_LINE bool sort_by_vectors(global const Bits *source, global Bits *target, long length, Key flip) {
  if (!make_keys(source, target, length, flip)) return false;
  const int deepest_sample = 2 * (64 - __builtin_clzl(length | 1));
  Part waiting[MAX_WAITING], part = {0, length, ~(Key)MAX_KEY, (Key)MAX_KEY, 0};
  for (int count = 0;; part = waiting[--count]) {
    while (part.length > MAX_VECTORS * WIDTH && part.lowest < part.highest) {
      global Key *keys = target + part.start;
      // Where samples keep failing, halving the range of the keys bounds the depth.
      Key pivot = part.depth < deepest_sample ? sample_median(keys, part.length)
                                              : (part.lowest >> 1) + (part.highest >> 1) + 1;
      // This splits off the keys that equal the lowest, which then need no sorting.
      pivot = pivot > part.lowest ? (pivot < part.highest ? pivot : part.highest) : part.lowest + 1;
      const long below = partition(keys, part.length, pivot);
      const Part front = {part.start, below, part.lowest, pivot - 1, part.depth + 1};
      const Part back = {part.start + below, part.length - below, pivot, part.highest, part.depth + 1};
      waiting[count++] = front.length < back.length ? back : front;
      part = front.length < back.length ? front : back;
    }
    if (part.lowest == part.highest) restore(target + part.start, part.length, flip);
    else sort_short(target + part.start, part.length, flip);
    if (count == 0) return true;
  }
}

#else

#define sort_by_vectors(source, target, length, flip) false

#endif
