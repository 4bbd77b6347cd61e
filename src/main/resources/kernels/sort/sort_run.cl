// A stable sort in place by one work-item, for a run: a contiguous span that fits a CPU's cache. A
// radix sort orders the run by the leading bits in which its keys differ: enough of them to tell
// most elements apart, however wide the keys are. The stretches that still tie are then sorted in
// the same way.

#define MAX_DIGIT_BITS 11
// A run of 2^n elements is ordered by n + SPARE_BITS bits, which leaves few ties.
#define SPARE_BITS 8
#define MAX_RANKED_LENGTH 48
// The most levels of nested ties: each radix sort settles at least 14 of a key's 64 bits.
#define DEEPEST_TIE 5
#define BATCH 256

// For a short loop over computed indices, which vectorising only slows down.
#ifdef CLANG_FOR_CPU
#define SCALAR_LOOP _Pragma("clang loop vectorize(disable) unroll_count(4)")
#else
#define SCALAR_LOOP
#endif

typedef UNSIGNED(KEY) Distance;

// Elements, and if INDEXED the positions that move with them.
typedef struct {
  global Bits *values;
  global long *positions;
} Items;

// Defines a key's leading bits, as (key - lowest) >> shift.
typedef struct {
  Key lowest;
  int shift;
} Scale;

static inline Items items_at(global Bits *values, global long *positions, long start) {
  const Items items = {values + start, INDEXED ? positions + start : positions};
  return items;
}

static inline void move(Items target, long to, Items source, long from) {
  target.values[to] = source.values[from];
  if (INDEXED) target.positions[to] = source.positions[from];
}

static inline uint leading_bits(Bits bits, Key flip, Scale scale) {
  return ((Distance)key_of(bits, flip) - (Distance)scale.lowest) >> scale.shift;
}

// Loops over the elements, with their leading bits. Those are found a batch ahead, in a loop of
// their own that the compiler can vectorise.
#define FOR_EACH_LEADING(values, statement)                                                  \
  for (long first = 0; first < length; first += BATCH) {                                     \
    const int count = min(length - first, (long)BATCH);                                      \
    uint batch[BATCH];                                                                       \
    for (int k = 0; k < count; k++) batch[k] = leading_bits(values[first + k], flip, scale); \
    SCALAR_LOOP for (int k = 0; k < count; k++) {                                            \
      const long i = first + k;                                                              \
      const uint leading = batch[k];                                                         \
      statement;                                                                             \
    }                                                                                        \
  }

static inline int bit_length(ulong n) { return 64 - (int)clz(n); }

// -1 where a comparison holds. Without the conversion, Oclgrind miscomputes sums of these.
#define MASK(comparison) CONVERT(KEY, comparison)

// A rank sort: an element's place is the number of elements that precede it. No branch depends on
// the keys.
static inline void sort_by_rank(Items run, int length, Key flip) {
  union {
    Key one[MAX_RANKED_LENGTH];
    WIDE(KEY) wide[MAX_RANKED_LENGTH / LANES];
  } keys, ranks;
  Bits values[MAX_RANKED_LENGTH];
  long positions[MAX_RANKED_LENGTH];
  keys.wide[(length - 1) / LANES] = 0;
  for (int i = 0; i < length; i++) {
    values[i] = run.values[i];
    keys.one[i] = key_of(values[i], flip);
    if (INDEXED) positions[i] = run.positions[i];
  }
  for (int first = 0; first < length; first += LANES) {
    const WIDE(KEY) own = keys.wide[first / LANES];
    const WIDE(KEY) places = CONVERT(KEY, LANE_NUMBERS + first);
    const int end = min(first + LANES, length);
    // All earlier elements precede, but for those that are greater.
    WIDE(KEY) rank = places;
    for (int i = 0; i < first; i++) rank += MASK(keys.one[i] > own);
    for (int i = first; i < end; i++) {
      rank += MASK(keys.one[i] > own) & MASK((Key)i < places);
      rank -= MASK(keys.one[i] < own) & MASK((Key)i > places);
    }
    for (int i = end; i < length; i++) rank -= MASK(keys.one[i] < own);
    ranks.wide[first / LANES] = rank;
  }
  SCALAR_LOOP for (int i = 0; i < length; i++) {
    run.values[ranks.one[i]] = values[i];
    if (INDEXED) run.positions[ranks.one[i]] = positions[i];
  }
}

static inline void counts_to_starts(COUNT *counts, int digits) {
  COUNT start = 0;
  SCALAR_LOOP for (int digit = 0; digit < digits; digit++) {
    const COUNT count = counts[digit];
    counts[digit] = start;
    start += count;
  }
}

// Orders a run by one or two digits, and returns which bits those were.
static inline Scale sort_by_leading_bits(Items run, Items spare, long length, Key flip) {
  Key lowest = key_of(run.values[0], flip), highest = lowest;
  for (long i = 1; i < length; i++) {
    const Key key = key_of(run.values[i], flip);
    lowest = key < lowest ? key : lowest;
    highest = key > highest ? key : highest;
  }
  const int differing = bit_length((Distance)highest - (Distance)lowest);
  const int bits = min(differing, min(bit_length(length) + SPARE_BITS, 2 * MAX_DIGIT_BITS));
  const Scale scale = {lowest, differing - bits};
  if (bits == 0) return scale;

  const int low_bits = bits <= min(bit_length(length), MAX_DIGIT_BITS) ? bits : bits / 2;
  const int low_digits = 1 << low_bits, high_digits = 1 << (bits - low_bits);
  COUNT low[1 << MAX_DIGIT_BITS], high[1 << MAX_DIGIT_BITS];
  for (int digit = 0; digit < low_digits; digit++) low[digit] = 0;
  for (int digit = 0; digit < high_digits; digit++) high[digit] = 0;
  FOR_EACH_LEADING(run.values, (low[leading & (low_digits - 1)]++, high[leading >> low_bits]++))
  counts_to_starts(low, low_digits);
  counts_to_starts(high, high_digits);
  FOR_EACH_LEADING(run.values, move(spare, low[leading & (low_digits - 1)]++, run, i))
  if (high_digits == 1) {
    for (long i = 0; i < length; i++) move(run, i, spare, i);
  } else {
    FOR_EACH_LEADING(spare.values, move(run, high[leading >> low_bits]++, spare, i))
  }
  return scale;
}

// Moves *start to the next stretch of elements with equal leading bits, and returns the stretch's
// length. If there is none, *start becomes the end and the length is 0.
static inline long next_tie(global const Bits *values, long *start, long end, Key flip, Scale scale) {
  uint previous = UINT_MAX;
  for (long i = *start; i < end; i++) {
    const uint leading = leading_bits(values[i], flip, scale);
    if (leading == previous) {
      *start = i - 1;
      do i++;
      while (i < end && leading_bits(values[i], flip, scale) == leading);
      return i - *start;
    }
    previous = leading;
  }
  *start = end;
  return 0;
}

// OpenCL has no recursion, so a stack holds the runs that are still being searched for ties.
OUT_OF_LINE void sort_run(Items run, Items spare, long length, Key flip) {
  Scale scales[DEEPEST_TIE];
  long ends[DEEPEST_TIE];
  int depth = 0;
  long start = 0;
  while (true) {
    const Items stretch = items_at(run.values, run.positions, start);
    Scale scale = {0, 0};
    if (length > MAX_RANKED_LENGTH) {
      scale = sort_by_leading_bits(stretch, spare, length, flip);
    } else if (length > 1) {
      sort_by_rank(stretch, length, flip);
    }
    if (scale.shift > 0) {
      scales[depth] = scale;
      ends[depth++] = start + length;
    } else {
      start += length;
    }
    for (; depth > 0; depth--) {
      length = next_tie(run.values, &start, ends[depth - 1], flip, scales[depth - 1]);
      if (length > 0) break;
    }
    if (depth == 0) return;
  }
}
