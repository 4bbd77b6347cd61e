// What ndcl's own maths functions share. They serve on PoCL, whose functions are several times slower
// and in places wrong, so they may use Clang's extensions. No lane's result depends on another lane.
// THIS_REAL is the type that a function's name ends in.

#define Floats WIDE(THIS_REAL)
#define Ints WIDE(SIGNED(THIS_REAL))
#define BITS_OF(v) BITS_AS(SIGNED(THIS_REAL), (Floats)(v))
#define OF_BITS(i) BITS_AS(THIS_REAL, (Ints)(i))
#define ALL_LANES(scalar) SPLAT(THIS_REAL, scalar)
#define EITHER(if_float, if_double) (sizeof(THIS_REAL) == 4 ? (if_float) : (if_double))
#define FMA(a, b, c) fma((Floats)(a), (Floats)(b), (Floats)(c))
#define FRACTION_BITS EITHER(23, 52)
#define EXPONENT_BIAS EITHER(127, 1023)
#define TWO_TO(k) OF_BITS(((Ints)(k) + EXPONENT_BIAS) << FRACTION_BITS)
#define SIGN_OF(v) (BITS_OF(v) & BITS_OF(-0.0f))
#define SIZE_OF(v) OF_BITS(BITS_OF(v) & ~BITS_OF(-0.0f))
#define FLIP_SIGN(v, sign) OF_BITS(BITS_OF(v) ^ (sign))

// These keep NaN.
#define AT_MOST(v, limit) ((v) > ALL_LANES(limit) ? ALL_LANES(limit) : (v))
#define AT_LEAST(v, limit) ((v) < ALL_LANES(limit) ? ALL_LANES(limit) : (v))

// Adding it rounds to a whole number, and leaves that number in the lowest bits.
#define ROUNDER ALL_LANES(EITHER(0x1.8p23f, 0x1.8p52f))
#define ROUNDED_INTS(sum) (BITS_OF(sum) - BITS_OF(ROUNDER))

// What a constant loses when it is rounded to this type, given what it has lost as a double.
#define TAIL(constant, lost) ALL_LANES((constant) - (THIS_REAL)(constant) + (lost))

#define LN2 ALL_LANES(0x1.62e42fefa39efp-1)
#define LN2_TAIL TAIL(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56)
#define LOG2_E ALL_LANES(0x1.71547652b82fep0)
#define LOG2_E_TAIL TAIL(0x1.71547652b82fep0, 0x1.777d0ffda0d24p-56)
#define HALF_PI ALL_LANES(0x1.921fb54442d18p0)
#define HALF_PI_TAIL TAIL(0x1.921fb54442d18p0, 0x1.1a62633145c07p-54)

// Horner's rule on the odd and the even terms apart, which halves the chain of latencies. The first
// term comes last, for the sake of rounding.
#define RETURN_POLYNOMIAL(terms, x)                                                \
  const int last = sizeof(terms) / sizeof(terms[0]) - 1;                           \
  Floats chains[2];                                                                \
  UNROLLED for (int n = last; n > 0; n--) {                                        \
    chains[n & 1] = n + 2 > last ? terms[n] : FMA(chains[n & 1], x * x, terms[n]); \
  }                                                                                \
  return FMA(last > 1 ? FMA(chains[0], x, chains[1]) : chains[1], x, terms[0]);

// Gives the rare lanes, one at a time, to a function of the driver's. In it, `lane` is their number.
#define FOR_RARE_LANES(is_rare, result, scalar_result)                \
  if (ANY_LANE(is_rare)) {                                            \
    const Ints rare = is_rare;                                        \
    NOT_UNROLLED for (int lane = 0; lane < LANES; lane++) {           \
      if (LANE_OF(rare, lane)) LANE_OF(result, lane) = scalar_result; \
    }                                                                 \
  }
#if LANES == 1
#define LANE_OF(v, lane) v
#else
#define LANE_OF(v, lane) v[lane]
#endif
