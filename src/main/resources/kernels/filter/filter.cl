// One step of a cascade of recursive filters, as Cascade.java defines it. The host defines SECTIONS,
// ORDER, the arrays' type ELEMENT, and IN_PAIRS for a device without double precision.

#define DELAYS (SECTIONS * ORDER)

typedef struct {
  long offset, outer, sample, inner;
} Strides;

// The weights and the steady state are the bits of doubles, or of pairs of floats.
typedef struct {
  long outer, length, inner;
  Strides from, to;
  long starts_steady;
  long weight[SECTIONS * (2 * ORDER + 1)], steady[DELAYS];
  long items, share, stage;
} Geometry;

#define LINE(strides, o, k) (strides.offset + (o) * strides.outer + (k) * strides.inner)

#if IN_PAIRS
typedef float Word;
typedef float2 Pair;
#else
typedef double Word;
typedef double2 Pair;
#endif

// A pair is a number and its rounding error, which together have twice a word's digits.
static inline Pair pair_multiply_add(Pair a, Pair b, Pair c) {
  const Word product = a.x * b.x;
  const Word product_error = fma(a.x, b.y, fma(a.y, b.x, fma(a.x, b.x, -product)));
  const Word sum = product + c.x, added = sum - product;
  const Word error = ((product - (sum - added)) + (c.x - added)) + (product_error + c.y);
  const Word high = sum + error;
  return (Pair)(high, error - (high - sum));
}

#if IN_PAIRS
typedef Pair Number;
#define NUMBER_OF_BITS(bits) (Pair)(as_float((uint)((bits) >> 32)), as_float((uint)(bits)))
#define NUMBER_OF(element) (Pair)(element, 0)
#define ELEMENT_OF(number) (number).x
#define MULTIPLY_ADD pair_multiply_add
#define MULTIPLY(a, b) pair_multiply_add(a, b, (Pair)(0))
#else
typedef WIDE(double) Number;
#define NUMBER_OF_BITS(bits) FROM_BITS(double, bits)
#define NUMBER_OF(element) CONVERT(double, element)
#define ELEMENT_OF(number) CONVERT(ELEMENT, number)
#define MULTIPLY_ADD fma
#define MULTIPLY(a, b) ((a) * (b))
#endif

#define WEIGHT(s, k) NUMBER_OF_BITS(geometry.weight[(s) * (2 * ORDER + 1) + (k)])

// Sets delay[] for the start of a line, given its first sample.
#define START(first)                                                                     \
  UNROLLED for (int d = 0; d < DELAYS; d++) {                                            \
    delay[d] = (Number)(0);                                                              \
    if (geometry.starts_steady) delay[d] = MULTIPLY(NUMBER_OF_BITS(geometry.steady[d]), first); \
  }

// Replaces the sample x by the cascade's output, and moves delay[] on.
#define ADVANCE(x)                                                                            \
  UNROLLED for (int s = 0; s < SECTIONS; s++) {                                               \
    const Number y = MULTIPLY_ADD(WEIGHT(s, 0), x, delay[s * ORDER]);                         \
    UNROLLED for (int d = 1; d < ORDER; d++) {                                                \
      const Number fed = MULTIPLY_ADD(WEIGHT(s, d), x, delay[s * ORDER + d]);                 \
      delay[s * ORDER + d - 1] = MULTIPLY_ADD(WEIGHT(s, ORDER + d), y, fed);                  \
    }                                                                                         \
    const Number last = MULTIPLY(WEIGHT(s, ORDER), x);                                        \
    delay[s * ORDER + ORDER - 1] = MULTIPLY_ADD(WEIGHT(s, 2 * ORDER), y, last);               \
    x = y;                                                                                    \
  }
