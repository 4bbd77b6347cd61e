// Fills an array with one of the distributions of Distribution.java. Each work-item takes a share of
// the elements, two vectors at a time: many on a CPU, and just the two on a GPU.

typedef struct {
  long size, share;
  Philox source;
  long parameter[3];
} Geometry;

#ifdef DISCRETE

// Draws integers by rejection. A lane keeps the first word that it accepts, however many attempts
// the others need.
static inline WIDE(ELEMENT) draw(const Geometry geometry, long first) {
  const WIDE(WORD) span = SPLAT(WORD, geometry.parameter[1]);
  const WIDE(WORD) threshold = SPLAT(WORD, geometry.parameter[2]);
  WIDE(WORD) words = random_words(geometry.source, first, 0);
  for (ulong attempt = 1; ANY_LANE(words * span < threshold); attempt++) {
    words = words * span < threshold ? random_words(geometry.source, first, attempt) : words;
  }
  return CONVERT(ELEMENT, mul_hi(words, span)) + SPLAT(ELEMENT, geometry.parameter[0]);
}

#else

#if WORD_BITS == 32
#define SIGNED_WORD int
#define DIGITS 24
#define LOG_TERMS 4
#define SINE_TERMS 4
#define LITERAL(x) JOIN(x, f)
#else
#define SIGNED_WORD long
#define DIGITS 53
#define LOG_TERMS 10
#define SINE_TERMS 8
#define LITERAL(x) x
#endif

typedef WIDE(ELEMENT) Reals;

#define ROOT_TWO LITERAL(1.4142135623730951)
#define LOG_TWO LITERAL(0.6931471805599453)
#define QUARTER_TURN LITERAL(1.5707963267948966)
#define ONE_OVER(n) (1 / (ELEMENT)(n))
#define WORD_STEP (ONE_OVER((WORD)1 << (WORD_BITS - 1)) / 2)
#define SIGN_BIT ((WORD)1 << (WORD_BITS - 1))

static inline Reals unit_uniform(WIDE(WORD) words) {
  return CONVERT(ELEMENT, words >> (WORD_BITS - DIGITS)) * ONE_OVER((WORD)1 << DIGITS);
}

// -log(u) for u = (word + 1/2) / 2^WORD_BITS. With no special case to meet, a short series is several
// times as fast as the built-in function.
static inline Reals exponential(WIDE(WORD) words) {
  const WIDE(WORD) u = BITS_AS(WORD, (CONVERT(ELEMENT, words) + LITERAL(0.5)) * WORD_STEP);
  // Doubled this often, u is 1 + f, within a factor of the root of 2 from 1.
  const WIDE(WORD) doublings = (BITS_AS(WORD, SPLAT(ELEMENT, ROOT_TWO)) - u) >> (DIGITS - 1);
  const Reals doubled = BITS_AS(ELEMENT, u + (doublings << (DIGITS - 1)));
  // Read as signed, the word is u - 1 with all the digits that u lost to rounding.
  const Reals below_one = (CONVERT(ELEMENT, BITS_AS(SIGNED_WORD, words)) + LITERAL(0.5)) * WORD_STEP;
  const Reals f = doublings == 0 ? below_one : doubled - 1;
  // log(1 + f) = 2 atanh(s), and 2 s = f - f s.
  const Reals s = f / (2 + f), z = s * s;
  Reals series = 0;
  UNROLLED for (int n = LOG_TERMS; n > 0; n--) series = z * (series + 2 * ONE_OVER(2 * n + 1));
  return CONVERT(ELEMENT, doublings) * LOG_TWO - (f - s * (f - series));
}

// Taylor's series, for angles up to pi / 4.
static inline Reals short_sine(Reals angle) {
  const Reals z = angle * angle;
  Reals series = 0;
  UNROLLED for (int n = SINE_TERMS; n > 0; n--) {
    series = z * ONE_OVER(2 * n * (2 * n + 1)) * (1 - series);
  }
  return angle - angle * series;
}

static inline Reals negated_by_top_bit(Reals x, WIDE(WORD) bits) {
  return BITS_AS(ELEMENT, BITS_AS(WORD, x) ^ (bits & SIGN_BIT));
}

// Lane shuffles. Clang's forms need no built-in function, but crash Oclgrind's check for
// uninitialised values.
#ifdef CLANG_FOR_CPU
#define EVEN_LANES(a, b) ((WIDE(WORD))(a.even, b.even))
#define ODD_LANES(a, b) ((WIDE(WORD))(a.odd, b.odd))
#define INTERLEAVE(x, y, low, high) \
  low = high = x, low.even = x.lo, low.odd = y.lo, high.even = x.hi, high.odd = y.hi
#else
#define SHUFFLED(a, b, lanes) shuffle2(a, b, CONVERT(WORD, lanes))
#define EVEN_LANES(a, b) SHUFFLED(a, b, 2 * LANE_NUMBERS)
#define ODD_LANES(a, b) SHUFFLED(a, b, 2 * LANE_NUMBERS + 1)
#define IN_TURN (LANE_NUMBERS / 2 + LANE_NUMBERS % 2 * LANES)
#define INTERLEAVE(x, y, low, high) \
  low = SHUFFLED(x, y, IN_TURN), high = SHUFFLED(x, y, IN_TURN + LANES / 2)
#endif

// Box and Muller's transform of the even words, for radii, and the odd ones, for angles. An angle's
// quadrant is its top bits, so the range reduction is exact.
static inline void normals(WIDE(WORD) early, WIDE(WORD) late, Reals *first, Reals *second) {
  const Reals radius = sqrt(2 * exponential(EVEN_LANES(early, late)));
  const WIDE(WORD) turn = ODD_LANES(early, late);
  const WIDE(WORD) quadrant = turn + SIGN_BIT / 4;
  const Reals rest = CONVERT(ELEMENT, BITS_AS(SIGNED_WORD, turn << 2)) + 2;
  const Reals s = short_sine(rest * (QUARTER_TURN * WORD_STEP)), c = sqrt(1 - s * s);
  const WIDE(SIGNED_WORD) is_odd = (quadrant & SIGN_BIT / 2) != 0;
  const Reals x = negated_by_top_bit(radius * (is_odd ? s : c), quadrant + SIGN_BIT / 2);
  const Reals y = negated_by_top_bit(radius * (is_odd ? c : s), quadrant);
  Reals low, high;
  INTERLEAVE(x, y, low, high);
  *first = low;
  *second = high;
}

static inline Reals scaled(const Geometry geometry, Reals standard) {
  const Reals value = PARAMETER(ELEMENT, 0) + PARAMETER(ELEMENT, 1) * standard;
  const Reals ceiling = PARAMETER(ELEMENT, 2);
  return value > ceiling ? ceiling : value;
}

#endif

static inline void store(WIDE(ELEMENT) values, global ELEMENT *output, long first, long end) {
  if (end - first >= LANES) {
    VSTORE(ELEMENT, values, output + first);
  } else if (first < end) {
    JOIN(store_some_, ELEMENT)(values, output + first, 1, end - first);
  }
}

kernel void random(const Geometry geometry, global ELEMENT *output) {
  const long start = get_global_id(0) * geometry.share;
  const long end = min(start + geometry.share, geometry.size);
  for (long at = start; at < end; at += 2 * LANES) {
    WIDE(ELEMENT) first, second;
#ifdef DISCRETE
    first = draw(geometry, at);
    second = draw(geometry, at + LANES);
#else
    const WIDE(WORD) early = random_words(geometry.source, at, 0);
    const WIDE(WORD) late = random_words(geometry.source, at + LANES, 0);
#if defined(NORMAL)
    normals(early, late, &first, &second);
#elif defined(EXPONENTIAL)
    first = exponential(early), second = exponential(late);
#else
    first = unit_uniform(early), second = unit_uniform(late);
#endif
    first = scaled(geometry, first), second = scaled(geometry, second);
#endif
    store(first, output, at, end);
    store(second, output, at + LANES, end);
  }
}
