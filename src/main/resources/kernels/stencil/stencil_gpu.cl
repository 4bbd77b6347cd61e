// A stencil on a GPU, with one work-item for each result. Neighbours read the same elements, which
// the caches serve. Every loop over an array is unrolled, so that the array lives in registers.

#define LAST (AXES - 1)

// Runs the statements for each tap, with its number in `tap` and its element in `value`.
#define EACH_TAP(statements)                                                                   \
  for (int tap = 0; tap < geometry.taps;) {                                                    \
    long offset = geometry.offset;                                                             \
    bool is_inside = true, carries = true;                                                     \
    UNROLLED for (int a = LAST - 1; a >= 0; a--) {                                             \
      const long position = first[a] + geometry.axis[a].step * row[a];                         \
      const long index = index_at(position, geometry.axis[a].length, geometry.mode);           \
      offset += index * geometry.axis[a].stride;                                               \
      is_inside &= index >= 0;                                                                 \
      row[a] += carries;                                                                       \
      carries = row[a] == geometry.axis[a].taps;                                               \
      if (carries) row[a] = 0;                                                                 \
    }                                                                                          \
    for (int t = 0; t < geometry.axis[LAST].taps; t++, tap++) {                                \
      const long position = first[LAST] + geometry.axis[LAST].step * t;                        \
      const long index = index_at(position, geometry.axis[LAST].length, geometry.mode);        \
      T value = FROM_BITS(T, geometry.fill);                                                   \
      if (is_inside && index >= 0) value = input[offset + index * geometry.axis[LAST].stride]; \
      statements                                                                               \
    }                                                                                          \
  }

#if SLOTS > 0
// Inserts a key into a sorted list, whose greatest key drops out.
INLINED void insert(T *sorted, T key) {
  UNROLLED for (int slot = SLOTS - 1; slot > 0; slot--) {
    sorted[slot] = max(sorted[slot - 1], min(sorted[slot], key));
  }
  sorted[0] = min(sorted[0], key);
}
#endif

kernel void stencil_gpu(const Geometry geometry, global T *output, global const T *input WEIGHTS) {
  long rest = get_global_id(0);
  if (rest >= geometry.items) return;
  long first[AXES];
  int row[AXES];
  UNROLLED for (int a = LAST; a >= 0; a--) {
    const long results = geometry.axis[a].results;
    // A GPU divides 32 bits far sooner than 64.
    const long outer = a == 0 ? 0 : geometry.items <= UINT_MAX ? (uint)rest / (uint)results : rest / results;
    const long index = rest - outer * results;
    rest = outer;
    output += index * geometry.axis[a].output_stride;
    first[a] = geometry.axis[a].first + index;
    row[a] = 0;
  }
#ifdef WEIGHTED
  T sum = FLOAT_ZERO(T);
  EACH_TAP(
    const T weight = weights[geometry.first_weight + tap];
    if (weight != 0 || !geometry.skips_zeros) sum += weight * value;
  )
  *output = sum;
#elif SLOTS > 0
  // The least keys in order, above as many zeros as bring the wanted rank to the last slot.
  T sorted[SLOTS], least = ~(T)0;
  UNROLLED for (int slot = 0; slot < SLOTS; slot++) sorted[slot] = slot < SLOTS - 1 - geometry.rank ? 0 : ~(T)0;
  EACH_TAP(
    const T key = key_of(value, geometry.flip);
    least = min(least, key);
    insert(sorted, key);
  )
  *output = bits_of(sorted[SLOTS - 1], least, geometry.flip);
#else
  // The greatest key that has no more keys below it than the rank, found bit by bit.
  T found = 0, least = ~(T)0;
  NOT_UNROLLED for (T bit = TOP_BIT; bit != 0; bit >>= 1) {
    int below = 0;
    EACH_TAP(
      const T key = key_of(value, geometry.flip);
      least = min(least, key);
      below += key < (found | bit);
    )
    if (below <= geometry.rank) found |= bit;
  }
  *output = bits_of(found, least, geometry.flip);
#endif
}
