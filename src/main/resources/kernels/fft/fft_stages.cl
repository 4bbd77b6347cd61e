// Transforms the lines of a tile in fast memory, by Stockham's algorithm: each stage reads one copy
// of the tile and writes the other, and the results come out in order. Point t of line l lies at
// t * width + l, so the lines are just more butterflies with the same twiddles.

#if LANES == 1
#define TILE local
#define TILE_FUNCTION INLINED

// A GPU has no instruction that divides integers, so each stage takes reciprocals for all of its
// butterflies. The numbers here are below 2^13, and the added half keeps each quotient far further
// from a whole number than the reciprocal's rounding can move it.
#define BY_RECIPROCAL(n, reciprocal) ((int)(((n) + 0.5f) * (reciprocal)))
#define SMALL_QUOTIENT(n, divisor) BY_RECIPROCAL(n, 1.0f / (divisor))

#define FOR_EACH_BUTTERFLY(p, count, q, stride)                                              \
  for (int j = get_local_id(0), p, q;                                                        \
       p = BY_RECIPROCAL(j, stage.stride_reciprocal), q = j - p * (stride), p < (count);     \
       j += GROUP_SIZE)
#define AWAIT_TILE barrier(CLK_LOCAL_MEM_FENCE)
#else
#define TILE global
#define TILE_FUNCTION OUT_OF_LINE
#define SMALL_QUOTIENT(n, divisor) ((n) / (divisor))
#define FOR_EACH_BUTTERFLY(p, count, q, stride) \
  for (int p = 0; p < (count); p++) NOT_UNROLLED for (int q = 0; q < (stride); q++)
#define AWAIT_TILE
#endif

#define LITERAL_float(digits) digits##f
#define LITERAL_double(digits) digits
#define LITERAL(digits) JOIN(LITERAL_, REAL)(digits)

#define SIN_THIRD LITERAL(0.86602540378443864676)
#define COS_FIFTH LITERAL(0.30901699437494742410)
#define SIN_FIFTH LITERAL(0.95105651629515357212)
#define COS_TWO_FIFTHS LITERAL(-0.80901699437494742410)
#define SIN_TWO_FIFTHS LITERAL(0.58778525229247312917)
#define SIN_EIGHTH LITERAL(0.70710678118654752440)

INLINED void dft2(Point *a) {
  const Point first = a[0];
  a[0] = plus(first, a[1]);
  a[1] = minus(first, a[1]);
}

INLINED void dft3(Point *a) {
  const Point sum = plus(a[1], a[2]), sines = scaled(minus(a[1], a[2]), SIN_THIRD);
  const Point cosines = plus_scaled(a[0], sum, -0.5f);
  a[0] = plus(a[0], sum);
  a[1] = minus_i(cosines, sines);
  a[2] = plus_i(cosines, sines);
}

INLINED void dft4(Point *a) {
  const Point even_sum = plus(a[0], a[2]), even_gap = minus(a[0], a[2]);
  const Point odd_sum = plus(a[1], a[3]), odd_gap = minus(a[1], a[3]);
  a[0] = plus(even_sum, odd_sum);
  a[1] = minus_i(even_gap, odd_gap);
  a[2] = minus(even_sum, odd_sum);
  a[3] = plus_i(even_gap, odd_gap);
}

INLINED void dft5(Point *a) {
  const Point sum1 = plus(a[1], a[4]), gap1 = minus(a[1], a[4]);
  const Point sum2 = plus(a[2], a[3]), gap2 = minus(a[2], a[3]);
  const Point cosines1 = plus_scaled(plus_scaled(a[0], sum1, COS_FIFTH), sum2, COS_TWO_FIFTHS);
  const Point cosines2 = plus_scaled(plus_scaled(a[0], sum1, COS_TWO_FIFTHS), sum2, COS_FIFTH);
  const Point sines1 = plus_scaled(scaled(gap1, SIN_FIFTH), gap2, SIN_TWO_FIFTHS);
  const Point sines2 = plus_scaled(scaled(gap1, SIN_TWO_FIFTHS), gap2, -SIN_FIFTH);
  a[0] = plus(a[0], plus(sum1, sum2));
  a[1] = minus_i(cosines1, sines1);
  a[2] = minus_i(cosines2, sines2);
  a[3] = plus_i(cosines2, sines2);
  a[4] = plus_i(cosines1, sines1);
}

INLINED void dft8(Point *a) {
  Point even[4], odd[4];
  UNROLLED for (int i = 0; i < 4; i++) even[i] = a[2 * i], odd[i] = a[2 * i + 1];
  dft4(even);
  dft4(odd);
  const Point turned1 = minus_i(odd[1], odd[1]), turned3 = plus_i(odd[3], odd[3]);
  a[0] = plus(even[0], odd[0]);
  a[4] = minus(even[0], odd[0]);
  a[1] = plus_scaled(even[1], turned1, SIN_EIGHTH);
  a[5] = plus_scaled(even[1], turned1, -SIN_EIGHTH);
  a[2] = minus_i(even[2], odd[2]);
  a[6] = plus_i(even[2], odd[2]);
  a[3] = plus_scaled(even[3], turned3, -SIN_EIGHTH);
  a[7] = plus_scaled(even[3], turned3, SIN_EIGHTH);
}

// `rest` is the product of the later stages' radices, and `turn` the power of the first twiddle.
typedef struct {
  int radix, rest, stride, turn;
#if LANES == 1
  float stride_reciprocal;
#endif
} Stage;

// A root in every lane. A CPU loads each part alone, and so needs no shuffle.
INLINED Point root_at(global const PAIR *roots, long power) {
#if LANES == 1
  return roots[power];
#else
  global const REAL *parts = (global const REAL *)(roots + power);
  return point(SPLAT(REAL, parts[0]), SPLAT(REAL, parts[1]));
#endif
}

// Multiplies by a twiddle. Skipping the root 1 + 0i saves work, and avoids the NaN of infinity
// times 0.
INLINED Point twiddled(Point z, global const PAIR *roots, int k, int turn) {
  if (turn == 0) return z;
  return times(z, root_at(roots, k * turn));
}

#define BUTTERFLY(RADIX, p, q, is_turned)                                          \
  {                                                                                \
    TILE const Point *source = from + (p * stage.stride + q);                      \
    TILE Point *target = to + (p * stage.stride * RADIX + q);                      \
    Point a[RADIX];                                                                \
    UNROLLED for (int t = 0; t < RADIX; t++) a[t] = source[t * gap];               \
    dft##RADIX(a);                                                                 \
    target[0] = a[0];                                                              \
    UNROLLED for (int k = 1; k < RADIX; k++) {                                     \
      if (is_turned) a[k] = times(a[k], root_at(roots, k * p * stage.turn));       \
      target[k * stage.stride] = a[k];                                             \
    }                                                                              \
  }

#if LANES == 1
#define FIXED_STAGE(RADIX)                                                                \
  case RADIX:                                                                             \
    FOR_EACH_BUTTERFLY(p, stage.rest, q, stage.stride) BUTTERFLY(RADIX, p, q, p != 0)     \
    break;
#else
// A CPU gives the butterflies without twiddles a loop of their own, so that neither loop branches.
#define FIXED_STAGE(RADIX)                                                                \
  case RADIX:                                                                             \
    NOT_UNROLLED for (long q = 0; q < stage.stride; q++) BUTTERFLY(RADIX, 0, q, false)    \
    NOT_UNROLLED for (long j = stage.stride, p = 1, q = 0; j < gap; j++) {                \
      BUTTERFLY(RADIX, p, q, true)                                                        \
      if (++q == stage.stride) q = 0, p++;                                                \
    }                                                                                     \
    break;
#endif

// Any odd radix. Results k and radix - k share their products, and are one unit of work.
INLINED void odd_stage(const Stage stage, TILE const Point *from, TILE Point *to,
                       global const PAIR *roots) {
  const int radix = stage.radix, units = radix / 2 + 1, gap = stage.rest * stage.stride;
  FOR_EACH_BUTTERFLY(unit, stage.rest * units, q, stage.stride) {
    const int p = SMALL_QUOTIENT(unit, units), k = unit - p * units;
    TILE const Point *source = from + (p * stage.stride + q);
    TILE Point *target = to + (p * stage.stride * radix + q);
    Point cosines = source[0], sines = spread((PAIR)(0));
    NOT_UNROLLED for (int t = 1, power = k; t < units; t++) {
      const Point low = source[t * gap], high = source[(radix - t) * gap];
      const PAIR root = roots[power * stage.turn * stage.rest];
      cosines = plus_scaled(cosines, plus(low, high), root.x);
      sines = plus_scaled(sines, minus(low, high), root.y);
      power += power + k < radix ? k : k - radix;
    }
    if (k == 0) {
      target[0] = cosines;
    } else {
      const int turn = p * stage.turn, mirror = radix - k;
      target[k * stage.stride] = twiddled(plus_i(cosines, sines), roots, k, turn);
      target[mirror * stage.stride] = twiddled(minus_i(cosines, sines), roots, mirror, turn);
    }
  }
}

// Transforms a tile, and returns the copy that holds the results. The length divides the order of
// the roots, and on a GPU equals it.
TILE_FUNCTION TILE Point *transform_tile(const Geometry *g, int length, TILE Point *from,
                                         TILE Point *to, global const PAIR *roots) {
  Stage stage;
  stage.rest = length;
  stage.stride = g->width;
#if LANES == 1
  stage.turn = 1;
  stage.stride_reciprocal = 1.0f / stage.stride;
#else
  stage.turn = (int)g->radix / length;
#endif
  AWAIT_TILE;
  for (long stages = g->stages; stages != 0; stages >>= 8) {
    stage.radix = stages & 0xff;
    stage.rest = SMALL_QUOTIENT(stage.rest, stage.radix);
    const int gap = stage.rest * stage.stride;
    switch (stage.radix) {
      FIXED_STAGE(2)
      FIXED_STAGE(3)
      FIXED_STAGE(4)
      FIXED_STAGE(5)
      FIXED_STAGE(8)
      default:
        odd_stage(stage, from, to, roots);
    }
    AWAIT_TILE;
    stage.stride *= stage.radix;
    stage.turn *= stage.radix;
#if LANES == 1
    stage.stride_reciprocal *= 1.0f / stage.radix;
#endif
    TILE Point *written = to;
    to = from;
    from = written;
  }
  return from;
}
