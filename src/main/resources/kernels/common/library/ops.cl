// The macros that the operations of Op.java need beyond OpenCL's operators and built-in functions.

#define WIDTH(T) (8 * (int)sizeof(T))

// Signed overflow is undefined, so integers compute as unsigned. A narrow scalar would be promoted
// back to int, where the product of two ushorts overflows; the factor 1u keeps it unsigned.
#if LANES == 1
#define WRAPPING(T, a, op, b) \
  BITS_AS(T, (UNSIGNED(T))((1u * (UNSIGNED(T))(a)) op (UNSIGNED(T))(b)))
#else
#define WRAPPING(T, a, op, b) BITS_AS(T, BITS_AS(UNSIGNED(T), a) op BITS_AS(UNSIGNED(T), b))
#endif

#define NEGATED(T, a) WRAPPING(T, SPLAT(T, 0), -, a)

// Minimum and maximum. fmin and fmax would drop NaN, and may return either zero. Equal values
// differ at most in their sign bit, which the bitwise operator `join` decides.
#define EXTREME(T, a, beats, join, b) \
  PICK(T, a == b, JOIN_BITS(T, a, join, b), PICK(T, (a beats b) | (a != a), a, b))
#define JOIN_BITS(T, a, join, b) BITS_AS(T, BITS_AS(SIGNED(T), a) join BITS_AS(SIGNED(T), b))

// Minimum or maximum with a limit that is neither a zero nor NaN. A CPU has one instruction for it.
#define BOUNDED(T, a, passes, limit) (a passes limit ? limit : a)

// The same for two states of a reduction, in half the instructions of EXTREME. The two bounds differ
// only for zeros and NaN, and joining their bits gives the right zero and some NaN. Negating a
// minimum would be shorter, but LLVM turns that into comparisons and blends.
#define MERGED_MINIMUM(T, a, b) JOIN_BITS(T, BOUNDED(T, a, >, b), |, BOUNDED(T, b, >, a))
#define MERGED_MAXIMUM(T, a, b) JOIN_UPWARDS(T, BOUNDED(T, a, <, b), BOUNDED(T, b, <, a))
#define JOIN_UPWARDS(T, p, q) JOIN_BITS(T, JOIN_BITS(T, p, &, q), |, fabs(JOIN_BITS(T, p, |, q)))

// The floating-point type of a signed integer's size.
#define REAL_OF(T) JOIN(REAL_OF_, T)
#define REAL_OF_int float
#define REAL_OF_long double

// A CPU divides integers one lane at a time, so narrow ones divide as floats. With 8 bits to spare,
// the truncated quotient is the same.
#if defined(CLANG_FOR_CPU) && defined(cl_khr_fp64) && LANES > 1
#define QUOTIENT_OF(T, a, b)                                              \
  (sizeof(T) <= 2   ? CONVERT(T, CONVERT(float, a) / CONVERT(float, b))   \
   : sizeof(T) == 4 ? CONVERT(T, CONVERT(double, a) / CONVERT(double, b)) \
                    : (a) / (b))
#else
#define QUOTIENT_OF(T, a, b) ((a) / (b))
#endif

// A CPU traps on a division by 0 and on MIN / -1, which ends the process. Those lanes divide by 1.
#define UNSIGNED_QUOTIENT(T, a, b) \
  PICK(T, b == SPLAT(T, 0), SPLAT(T, 0), QUOTIENT_OF(T, a, PICK(T, b == SPLAT(T, 0), SPLAT(T, 1), b)))
#define SIGNED_QUOTIENT(T, a, b) \
  PICK(T, MAY_TRAP(T, b), WRAPPING(T, a, *, b), QUOTIENT_OF(T, a, PICK(T, MAY_TRAP(T, b), SPLAT(T, 1), b)))
#define MAY_TRAP(T, b) ((b == SPLAT(T, 0)) | (b == SPLAT(T, -1)))

// OpenCL takes a shift's count modulo the width.
#define KEEPS_BITS(T, count) (BITS_AS(UNSIGNED(T), count) < SPLAT(UNSIGNED(T), WIDTH(T)))
#define SHIFT_LEFT(T, a, b) PICK(T, KEEPS_BITS(T, b), WRAPPING(T, a, <<, b), SPLAT(T, 0))
#define UNSIGNED_SHIFT_RIGHT(T, a, b) PICK(T, KEEPS_BITS(T, b), a >> b, SPLAT(T, 0))
#define SIGNED_SHIFT_RIGHT(T, a, b) (a >> PICK(T, KEEPS_BITS(T, b), b, SPLAT(T, WIDTH(T) - 1)))

#if LANES == 1
#define ANY_LANE(comparison) (comparison)
#elif defined(CLANG_FOR_CPU) && __clang_major__ >= 14
#define ANY_LANE(comparison) (__builtin_reduce_or(comparison) < 0)
#else
#define ANY_LANE(comparison) any(comparison)
#endif

// As PICK by a boolean, but evaluates `rare` only if some lane needs it.
#define PICK_RARELY(T, truth, rare, usual)                    \
  (SELDOM(ANY_LANE(truth != SPLAT(uchar, 0)))                 \
       ? PICK(T, truth != SPLAT(uchar, 0), rare, usual) : usual)
#ifdef CLANG_FOR_CPU
#define SELDOM(condition) __builtin_expect(condition, 0)
#else
#define SELDOM(condition) (condition)
#endif

// The low bits of a product depend on the low bits of its factors alone, so two widths serve all.
#define INTEGER_POWER(T, a, b) \
  integer_from_integer(T, , JOIN(power_, POWER_TYPE(T))(AS_POWER_TYPE(T, a), AS_POWER_TYPE(T, b)))
#define AS_POWER_TYPE(T, v) CONVERT(POWER_TYPE(T), v)
#define POWER_TYPE(T) JOIN(POWER_TYPE_, SIGNED(T))
#define POWER_TYPE_char uint
#define POWER_TYPE_short uint
#define POWER_TYPE_int uint
#define POWER_TYPE_long ulong
#define DEFINE_POWER(T)                                                 \
  static inline WIDE(T) power_##T(WIDE(T) square, WIDE(T) exponent) {   \
    WIDE(T) result = 1;                                                 \
    for (; ANY_LANE(exponent != 0); exponent >>= 1, square *= square) { \
      result = (exponent & 1) != 0 ? result * square : result;          \
    }                                                                   \
    return result;                                                      \
  }
DEFINE_POWER(uint)
DEFINE_POWER(ulong)

// Euclid's algorithm, for unsigned types. A lane that has finished divides by 1.
#define COMMON_DIVISOR(T, a, b) \
  integer_from_integer(T, , JOIN(gcd_, POWER_TYPE(T))(AS_POWER_TYPE(T, a), AS_POWER_TYPE(T, b)))
#define DEFINE_GCD(T)                                   \
  static inline WIDE(T) gcd_##T(WIDE(T) a, WIDE(T) b) { \
    const WIDE(T) one = 1;                              \
    while (ANY_LANE(b != 0)) {                          \
      const WIDE(T) rest = a % (b != 0 ? b : one);      \
      a = b != 0 ? b : a;                               \
      b = rest;                                         \
    }                                                   \
    return a;                                           \
  }
DEFINE_GCD(uint)
DEFINE_GCD(ulong)

// For a uint below 2^31, and what KernelArguments.reciprocal gives for the divisor.
#define DIVIDE_BY_RECIPROCAL(n, reciprocal) \
  ((mul_hi(n, (uint)(reciprocal)) + (n)) >> (uint)((reciprocal) >> 32))
