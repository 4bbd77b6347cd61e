// Arithmetic on runs, which are contiguous spans of real or complex elements, for panel.cl.
//
// One worker handles a run. It is either a work-group of WORKER_SIZE work-items, each of which
// takes every WORKER_SIZE-th element, or one work-item, which takes vectors if LANES is above 1.
// The caller puts a SYNC between a write and another work-item's read.

#define INLINE static inline __attribute__((always_inline))

#if WORKER_SIZE == 1
#define ITEM 0
#define SHARED private
#define SYNC
#else
#define ITEM ((int)get_local_id(0))
#define SHARED local
#define SYNC barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
// A GPU gets no idle launch, and PoCL miscompiles a return before a barrier.
#undef RETURN_IF_IDLE
#define RETURN_IF_IDLE
#endif

#define SHARE_OUT(i, from, to) NOT_UNROLLED for (long i = (from) + ITEM; i < (to); i += WORKER_SIZE)

#if PARTS == 2
typedef JOIN(PART, 2) Element;
#define REAL(z) (z).x
#define IMAG(z) (z).y
#define ELEMENT(real, imag) ((Element)(real, imag))
#define DEFINE_TIMES(name, T)       \
  INLINE T name(T z, Element c) {   \
    T times_i = z;                  \
    times_i.even = -z.odd;          \
    times_i.odd = z.even;           \
    return z * c.x + times_i * c.y; \
  }
#else
typedef PART Element;
#define REAL(z) (z)
#define IMAG(z) ((PART)0)
#define ELEMENT(real, imag) (real)
#define DEFINE_TIMES(name, T) \
  INLINE T name(T z, Element c) { return z * c; }
#endif

#define FROM_REAL(x) ELEMENT((PART)(x), (PART)0)

DEFINE_TIMES(times, Element)

INLINE Element conjugate(Element z) { return ELEMENT(REAL(z), -IMAG(z)); }

INLINE PART squared_modulus(Element z) { return REAL(z) * REAL(z) + IMAG(z) * IMAG(z); }

#if LANES > 1
typedef WIDE(PART) Vector;
#define PER_VECTOR (LANES / PARTS)
#define LOAD(p) VLOAD(PART, (global const PART *)(p))
#define STORE(v, p) VSTORE(PART, v, (global PART *)(p))
DEFINE_TIMES(vector_times, Vector)

// Advances `i`, and leaves the last few elements to the loop that follows.
#define FOR_VECTORS(i, length, count) \
  NOT_UNROLLED for (; i + (count) * PER_VECTOR <= (length); i += (count) * PER_VECTOR)
#endif

// The bits of |re| + |im|. They order as the numbers do, with NaN above infinity.
#define PART_BITS JOIN(SIGNED_, PART)
typedef PART_BITS Size;

INLINE Size size_of(Element z) {
  return JOIN(as_, PART_BITS)(fabs(PARTS == 1 ? REAL(z) : fabs(REAL(z)) + fabs(IMAG(z))));
}

// The power of two that brings a number of this size near 1. Multiplying by it is exact.
INLINE PART scale_for(Size size) {
  const Size one = size_of(FROM_REAL(1)), least = size_of(FROM_REAL(2)) - one;
  return JOIN(as_, PART)(max(2 * one - (size & -least), least));
}

// Computes y = (y * scale) * turn / divisor, which is every kind of division that is needed.
INLINE void rescale(global Element *y, long length, PART scale, bool turns, Element turn,
                    PART divisor) {
  long done = 0;
#if LANES > 1
  FOR_VECTORS(done, length, 1) {
    const Vector scaled = LOAD(y + done) * scale;
    STORE((turns ? vector_times(scaled, turn) : scaled) / divisor, y + done);
  }
#endif
  SHARE_OUT(i, done, length) y[i] = (turns ? times(y[i] * scale, turn) : y[i] * scale) / divisor;
}

INLINE void multiply_by_real(global Element *y, long length, PART factor) {
  rescale(y, length, factor, false, FROM_REAL(1), 1);
}

INLINE void divide_by_real(global Element *y, long length, PART divisor) {
  rescale(y, length, 1, false, FROM_REAL(1), divisor);
}

// Unlike Smith's method or a reciprocal, this gives exactly 1 for z / z, so equal rows cancel.
INLINE void divide(global Element *y, long length, Element divisor) {
#if PARTS == 2
  const PART scale = scale_for(size_of(divisor));
  rescale(y, length, scale, true, conjugate(divisor * scale), squared_modulus(divisor * scale));
#else
  divide_by_real(y, length, divisor);
#endif
}

INLINE void subtract_multiple(global Element *y, global const Element *x, long length, Element c) {
  long done = 0;
#if LANES > 1
  FOR_VECTORS(done, length, 1) STORE(LOAD(y + done) - vector_times(LOAD(x + done), c), y + done);
#endif
  SHARE_OUT(i, done, length) y[i] -= times(x[i], c);
}

// A linear combination of runs. The runs are `pitch` apart, and their weights `stride` apart.
typedef struct {
  global const Element *runs, *weights;
  long pitch, stride;
  int terms;
  bool conjugates;
} Combination;

INLINE Element weight(Combination c, int k) {
  return c.conjugates ? conjugate(c.weights[k * c.stride]) : c.weights[k * c.stride];
}

INLINE Element minus_combination(Element y, Combination c, long i) {
  NOT_UNROLLED for (int k = 0; k < c.terms; k++) y -= times(c.runs[k * c.pitch + i], weight(c, k));
  return y;
}

#define SUBTRACT_FROM_VECTORS(count)                                                    \
  FOR_VECTORS(done, length, count) {                                                    \
    Vector rest[count];                                                                 \
    UNROLLED for (int v = 0; v < count; v++) rest[v] = LOAD(y + done + v * PER_VECTOR); \
    global const Element *run = c.runs + done;                                          \
    NOT_UNROLLED for (int k = 0; k < c.terms; k++, run += c.pitch) {                    \
      const Element factor = weight(c, k);                                              \
      UNROLLED for (int v = 0; v < count; v++) {                                        \
        rest[v] -= vector_times(LOAD(run + v * PER_VECTOR), factor);                    \
      }                                                                                 \
    }                                                                                   \
    UNROLLED for (int v = 0; v < count; v++) STORE(rest[v], y + done + v * PER_VECTOR); \
  }

INLINE void subtract_combination(global Element *y, long length, Combination c) {
  long done = 0;
#if LANES > 1
  SUBTRACT_FROM_VECTORS(8)
  SUBTRACT_FROM_VECTORS(1)
#endif
  SHARE_OUT(i, done, length) y[i] = minus_combination(y[i], c, i);
}

// A CPU applies a panel's earlier columns to this many at once, and so reads them less often. The
// terms of each element keep their order.
#define BLOCK_COLUMNS 4

// How many earlier columns are applied to column j together with the rest of its block.
INLINE int terms_of_block(int j, int width) {
  const int first = j / BLOCK_COLUMNS * BLOCK_COLUMNS;
  return LANES > 1 && first + BLOCK_COLUMNS <= width ? first : 0;
}

INLINE Combination later_terms(Combination c, int skipped) {
  c.runs += skipped * c.pitch;
  c.weights += skipped * c.stride;
  c.terms -= skipped;
  return c;
}

// Subtracts from a block of runs that lie as the combination's do. Each has its own weights, which
// are `apart` from those of the one before.
INLINE void subtract_from_block(global Element *y, long length, Combination c, long apart) {
  long done = 0;
#if LANES > 1
  FOR_VECTORS(done, length, 2) {
#define IN_BLOCK(v) y + v / 2 * c.pitch + done + v % 2 * PER_VECTOR
    Vector rest[2 * BLOCK_COLUMNS];
    UNROLLED for (int v = 0; v < 2 * BLOCK_COLUMNS; v++) rest[v] = LOAD(IN_BLOCK(v));
    global const Element *run = c.runs + done;
    NOT_UNROLLED for (int k = 0; k < c.terms; k++, run += c.pitch) {
      Combination own = c;
      UNROLLED for (int v = 0; v < 2 * BLOCK_COLUMNS; v += 2, own.weights += apart) {
        rest[v] -= vector_times(LOAD(run), weight(own, k));
        rest[v + 1] -= vector_times(LOAD(run + PER_VECTOR), weight(own, k));
      }
    }
    UNROLLED for (int v = 0; v < 2 * BLOCK_COLUMNS; v++) STORE(rest[v], IN_BLOCK(v));
  }
#endif
  NOT_UNROLLED for (int j = 0; j < BLOCK_COLUMNS; j++, y += c.pitch, c.weights += apart) {
    SHARE_OUT(i, done, length) y[i] = minus_combination(y[i], c, i);
  }
}

// Applies all the columns before it to one of a panel, and returns how many its whole block has had.
INLINE int apply_earlier_columns(global Element *y, long length, Combination c, long apart,
                                 int width) {
  const int shared = terms_of_block(c.terms, width);
  if (shared > 0 && shared == c.terms) {
    subtract_from_block(y, length, c, apart);
  } else {
    subtract_combination(y, length, later_terms(c, shared));
  }
  return shared;
}

INLINE void swap(global Element *x, global Element *y) {
  const Element held = *x;
  *x = *y;
  *y = held;
}

INLINE void swap_runs(global Element *x, global Element *y, long length) {
  long done = 0;
#if LANES > 1
  FOR_VECTORS(done, length, 1) {
    const Vector held = LOAD(x + done);
    STORE(LOAD(y + done), x + done);
    STORE(held, y + done);
  }
#endif
  SHARE_OUT(i, done, length) swap(x + i, y + i);
}

typedef struct {
  long size, index;
} Largest;

#define SCANNERS 16

INLINE void keep_larger(Largest *best, SHARED const Largest *other) {
  const long size = other->size, index = other->index;
  if (size > best->size || (size == best->size && index < best->index)) {
    best->size = size, best->index = index;
  }
}

// Gives every work-item the first of the largest that the first `count` have. `found` has room for
// one from each work-item.
INLINE void agree_on_largest(Largest *best, long count, SHARED Largest *found) {
#if WORKER_SIZE > 1
  const int items = min(count, (long)WORKER_SIZE);
  found[ITEM].size = best->size;
  found[ITEM].index = best->index;
  SYNC;
  // Two short scans take the place of one over all work-items. PoCL 3.1 miscompiles them if their
  // lengths are constants.
  if (ITEM < SCANNERS) {
    for (int item = ITEM + SCANNERS; item < items; item += SCANNERS) keep_larger(best, found + item);
    found[ITEM].size = best->size;
    found[ITEM].index = best->index;
  }
  SYNC;
  for (int item = 0; item < min(items, SCANNERS); item++) keep_larger(best, found + item);
  SYNC;
#endif
}

INLINE void scan_for_larger(Largest *best, global const Element *x, long from, long to) {
  SHARE_OUT(i, from, to) {
    const Size size = size_of(x[i]);
    if (size > best->size) best->size = size, best->index = i;
  }
}

// Returns the first of the largest elements to every work-item. A CPU scans only the few vectors
// that hold a larger one than it has seen.
INLINE Largest find_largest(global const Element *x, long length, SHARED Largest *found) {
  Largest best = {0, 0};
  long done = 0;
#if LANES > 1
  FOR_VECTORS(done, length, 2) {
    WIDE(PART_BITS) is_larger = 0;
    UNROLLED for (int v = 0; v < 2; v++) {
      Vector sizes = fabs(LOAD(x + done + v * PER_VECTOR));
      if (PARTS == 2) sizes.even = fabs(sizes.even + sizes.odd);
      // The sign of a difference, since Oclgrind miscomputes an or of vector comparisons.
      is_larger |= (Size)best.size - BITS_AS(PART_BITS, sizes);
    }
    if (ANY_LANE(is_larger)) scan_for_larger(&best, x, done, done + 2 * PER_VECTOR);
  }
#endif
  scan_for_larger(&best, x, done, length);
  agree_on_largest(&best, length, found);
  return best;
}

// The sum of conj(x) * y over every `step`-th element, from `first` on. JvmMatrix.java follows
// its order.
INLINE Element partial_dot(global const Element *x, global const Element *y, long length, long first,
                           int step) {
  Element total = 0;
  NOT_UNROLLED for (long i = first; i < length;) {
    const long end = min(i + (long)TERMS_PER_SUM * step, length);
    Element sum = 0;
#if LANES > 1
    if (i + 4 * PER_VECTOR <= end) {
      Vector straight[4] = {0, 0, 0, 0}, crossed[4] = {0, 0, 0, 0};
      FOR_VECTORS(i, end, 4) {
        UNROLLED for (int v = 0; v < 4; v++) {
          const Vector a = LOAD(x + i + v * PER_VECTOR), b = LOAD(y + i + v * PER_VECTOR);
          Vector minus_i_b = b;
          minus_i_b.even = b.odd;
          minus_i_b.odd = -b.even;
          straight[v] += a * b;
          crossed[v] += a * minus_i_b;
        }
      }
      PART real[LANES], imag[LANES];
      VSTORE_PRIVATE(PART, (straight[0] + straight[1]) + (straight[2] + straight[3]), real);
      VSTORE_PRIVATE(PART, (crossed[0] + crossed[1]) + (crossed[2] + crossed[3]), imag);
      UNROLLED for (int lane = 0; lane < LANES; lane++) sum += ELEMENT(real[lane], imag[lane]);
    }
#endif
    NOT_UNROLLED for (; i < end; i += step) sum += times(y[i], conjugate(x[i]));
    total += sum;
  }
  return total;
}

// Leaves in dots[k], for every work-item, the dot product of x with the run at y + k * pitch.
// `shares` has room for one element from each work-item.
INLINE void find_dots(global const Element *x, global const Element *y, long pitch, int count,
                      long length, SHARED Element *dots, SHARED Element *shares) {
#if WORKER_SIZE == 1
  SHARE_OUT(k, 0, count) dots[k] = partial_dot(x, y + k * pitch, length, 0, 1);
#else
  const int helpers = WORKER_SIZE / count, k = ITEM / helpers;
  const int first = ITEM - k * helpers;
  if (k < count) shares[ITEM] = partial_dot(x, y + k * pitch, length, first, helpers);
  SYNC;
  if (ITEM < count) {
    Element sum = 0;
    for (int helper = 0; helper < helpers; helper++) sum += shares[ITEM * helpers + helper];
    dots[ITEM] = sum;
  }
  SYNC;
#endif
}
