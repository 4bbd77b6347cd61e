// A stable radix sort of long rows on a GPU, by one byte of the keys in each pass, lowest first.
//
// A row is cut into segments, one for each work-group. One launch counts each segment's digits. The
// next adds up the counts before its own segment, and moves its elements. No work-group waits for
// another. So that none need read the counts of all segments, those of each span of segments are
// added up too.

#define DIGITS 256
#define TILE (GROUP_SIZE * ITEMS)

// `span` is the number of segments in one. If that is 1, the spans' counts are the segments'.
typedef struct {
  long length, first, flip, writes_positions;
  long segments, segment_length, span, spans, first_span;
  long shift, digit_bits, is_last, writes_values;
} Geometry;

// Flipping its sign bit puts a key in the order of unsigned integers.
#define DIGIT_OF(bits) \
  ((int)((key_of(bits, geometry.flip) ^ ~(Key)MAX_KEY) >> geometry.shift) & (DIGITS - 1))

#define LOCATE_SEGMENT                                                                     \
  const int item = get_local_id(0);                                                        \
  const long row = get_group_id(0) / geometry.segments;                                    \
  const long segment = get_group_id(0) - row * geometry.segments;                          \
  const long row_start = row * geometry.length, start = segment * geometry.segment_length; \
  const long end = min(start + geometry.segment_length, geometry.length);                  \
  global const Bits *source = values + geometry.first + row_start;

#define SEGMENT_COUNT(s, digit) counts[(row * geometry.segments + (s)) * DIGITS + (digit)]
#define SPAN_COUNT(s, digit) \
  span_counts[(geometry.first_span + row * geometry.spans + (s)) * DIGITS + (digit)]

kernel void clear_counts(const Geometry geometry, global uint *span_counts) {
  span_counts[get_global_id(0)] = 0;
}

kernel void count_digits(const Geometry geometry, global const Bits *values, global uint *counts,
                         global uint *span_counts) {
  local uint histogram[DIGITS];
  LOCATE_SEGMENT
  for (int digit = item; digit < DIGITS; digit += GROUP_SIZE) histogram[digit] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  // A repeated digit is counted in a register, or all work-items would queue for its counter.
  int last = 0;
  uint repeats = 0;
  for (long i = start + item; i < end; i += GROUP_SIZE) {
    const int digit = DIGIT_OF(source[i]);
    if (digit != last && repeats > 0) atomic_add(&histogram[last], repeats), repeats = 0;
    last = digit, repeats++;
  }
  if (repeats > 0) atomic_add(&histogram[last], repeats);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int digit = item; digit < DIGITS; digit += GROUP_SIZE) {
    const uint count = histogram[digit];
    SEGMENT_COUNT(segment, digit) = count;
    if (geometry.span > 1 && count > 0) atomic_add(&SPAN_COUNT(segment / geometry.span, digit), count);
  }
}

// An entry of a tile has an element's place in the tile in its low bits, and its digit above them.
#define PLACE_BITS 12
#define ENTRY_BITS (PLACE_BITS + 8)

// The counters of one work-item for the 16 values of half a digit: value v in the low half of word
// v, and value v + 8 in its high half.
#define WORDS 8
#define PADDED(slot) ((slot) + (slot) / 32)

// Sorts a tile's entries stably by four bits. Each work-item counts ITEMS successive entries in the
// nibbles of a register, so ITEMS is below 16. It is odd, so that neighbours use different banks.
INLINED void sort_by_nibble(local uint *tile, int count, int bit, local uint *counters,
                            local ulong *sums) {
  const int item = get_local_id(0), own = item * ITEMS;
  uint entries[ITEMS];
  ulong seen = 0;
  UNROLLED for (int k = 0; k < ITEMS; k++) {
    entries[k] = 0;
    if (own + k < count) {
      const uint entry = tile[own + k], nibble = (entry >> bit & 15) * 4;
      entries[k] = entry | ((uint)(seen >> nibble) & 15) << ENTRY_BITS;
      seen += 1UL << nibble;
    }
  }
  UNROLLED for (int w = 0; w < WORDS; w++) {
    counters[PADDED(w * GROUP_SIZE + item)] =
        ((uint)seen >> 4 * w & 15) | ((uint)(seen >> 32) >> 4 * w & 15) << 16;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  local uint *words = counters + PADDED(item * WORDS);
  uint sum = 0;
  UNROLLED for (int w = 0; w < WORDS; w++) sum += words[w];
  ulong total;
  uint before = group_sum(sum, sums, &total);
  before += (uint)total << 16;
  UNROLLED for (int w = 0; w < WORDS; w++) {
    const uint next = words[w];
    words[w] = before;
    before += next;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  UNROLLED for (int k = 0; k < ITEMS; k++) {
    if (own + k < count) {
      const uint value = entries[k] >> bit & 15;
      const uint word = counters[PADDED(value % WORDS * GROUP_SIZE + item)];
      const uint first = word >> value / WORDS * 16 & 0xffff;
      tile[first + (entries[k] >> ENTRY_BITS)] = entries[k] & ((1 << ENTRY_BITS) - 1);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Moves an element within its row. Positions are as narrow as they can be until the last pass.
#define MOVE(from, to)                                                                           \
  if (geometry.writes_values) moved_values[row_start + (to)] = source[from];                     \
  if (geometry.writes_positions) {                                                               \
    const POSITION_TYPE position = geometry.shift == 0 ? (from) : positions[row_start + (from)]; \
    if (geometry.is_last) {                                                                      \
      ((global long *)moved_positions)[row_start + (to)] = position;                             \
    } else {                                                                                     \
      moved_positions[row_start + (to)] = position;                                              \
    }                                                                                            \
  }

#define DIGIT_AT(i) (tile[i] >> PLACE_BITS)

kernel void move_by_digits(const Geometry geometry, global const Bits *values,
                           global const POSITION_TYPE *positions, global const uint *counts,
                           global const uint *span_counts, global Bits *moved_values,
                           global POSITION_TYPE *moved_positions) {
  local uint tile[TILE], counters[PADDED(WORDS * GROUP_SIZE)];
  local ulong sums[GROUP_SUM_SLOTS];
  // Where in the row the segment's next element with each digit goes.
  local long next[DIGITS];
  local int has_one_digit;
  LOCATE_SEGMENT
  if (item == 0) has_one_digit = 0;
  const long own_span = segment / geometry.span;
  ulong lower = 0;
  for (int first = 0; first < DIGITS; first += GROUP_SIZE) {
    const int digit = first + item;
    ulong in_row = 0, earlier = 0, total;
    for (long s = 0; s < geometry.spans; s++) {
      if (s == own_span) earlier = in_row;
      in_row += SPAN_COUNT(s, digit);
    }
    for (long s = own_span * geometry.span; s < segment; s++) earlier += SEGMENT_COUNT(s, digit);
    next[digit] = lower + group_sum(in_row, sums, &total) + earlier;
    lower += total;
    if (in_row == geometry.length) has_one_digit = 1;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // The high bytes of small integers are all the same, and then the pass only copies.
  const long first_sorted = has_one_digit ? end : start;
  for (long i = start + item; i < first_sorted; i += GROUP_SIZE) {
    MOVE(i, i)
  }
  for (long first = first_sorted; first < end; first += TILE) {
    const int count = min((long)TILE, end - first);
    for (int i = item; i < count; i += GROUP_SIZE) {
      tile[i] = DIGIT_OF(source[first + i]) << PLACE_BITS | i;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int bit = 0; bit < geometry.digit_bits; bit += 4) {
      sort_by_nibble(tile, count, PLACE_BITS + bit, counters, sums);
    }

    // Neighbours with the same digit now write neighbouring places, and read from a cached tile.
    for (int i = item; i < count; i += GROUP_SIZE) {
      if (i == 0 || DIGIT_AT(i - 1) != DIGIT_AT(i)) next[DIGIT_AT(i)] -= i;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = item; i < count; i += GROUP_SIZE) {
      const long from = first + (tile[i] & ((1 << PLACE_BITS) - 1)), to = next[DIGIT_AT(i)] + i;
      MOVE(from, to)
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = item; i < count; i += GROUP_SIZE) {
      if (i + 1 == count || DIGIT_AT(i + 1) != DIGIT_AT(i)) next[DIGIT_AT(i)] += i + 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
