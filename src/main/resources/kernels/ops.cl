// What the rows of Op.java need beyond OpenCL's operators and built-in functions. Every kernel
// includes this file, so it is nearly all macros, which cost nothing until they are used.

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

// fmin and fmax drop NaN, and may return either zero. Equal values differ at most in their sign
// bit, which the join settles.
#define EXTREME(T, a, beats, join, b) \
  PICK(T, a == b, JOIN_BITS(T, a, join, b), PICK(T, (a beats b) | (a != a), a, b))
#define JOIN_BITS(T, a, join, b) BITS_AS(T, BITS_AS(SIGNED(T), a) join BITS_AS(SIGNED(T), b))

// A CPU traps on a division by 0 and on MIN / -1, which ends the process. Those lanes divide by 1.
#define UNSIGNED_QUOTIENT(T, a, b) \
  PICK(T, b == SPLAT(T, 0), SPLAT(T, 0), a / PICK(T, b == SPLAT(T, 0), SPLAT(T, 1), b))
#define SIGNED_QUOTIENT(T, a, b) \
  PICK(T, MAY_TRAP(T, b), WRAPPING(T, a, *, b), a / PICK(T, MAY_TRAP(T, b), SPLAT(T, 1), b))
#define MAY_TRAP(T, b) ((b == SPLAT(T, 0)) | (b == SPLAT(T, -1)))

// OpenCL takes a shift's count modulo the width.
#define KEEPS_BITS(T, count) (BITS_AS(UNSIGNED(T), count) < SPLAT(UNSIGNED(T), WIDTH(T)))
#define SHIFT_LEFT(T, a, b) PICK(T, KEEPS_BITS(T, b), WRAPPING(T, a, <<, b), SPLAT(T, 0))
#define UNSIGNED_SHIFT_RIGHT(T, a, b) PICK(T, KEEPS_BITS(T, b), a >> b, SPLAT(T, 0))
#define SIGNED_SHIFT_RIGHT(T, a, b) (a >> PICK(T, KEEPS_BITS(T, b), b, SPLAT(T, WIDTH(T) - 1)))

// The low bits of a product depend on the low bits of its factors alone, so two widths serve all.
#define INTEGER_POWER(T, a, b) \
  integer_from_integer(T, , JOIN(power_, POWER_TYPE(T))(AS_POWER_TYPE(T, a), AS_POWER_TYPE(T, b)))
#define AS_POWER_TYPE(T, v) CONVERT(POWER_TYPE(T), v)
#define POWER_TYPE(T) JOIN(POWER_TYPE_, SIGNED(T))
#define POWER_TYPE_char uint
#define POWER_TYPE_short uint
#define POWER_TYPE_int uint
#define POWER_TYPE_long ulong

#if LANES == 1
#define ANY_LANE(comparison) (comparison)
#else
#define ANY_LANE(comparison) any(comparison)
#endif

#define DEFINE_POWER(T)                                                \
  static inline WIDE(T) power_##T(WIDE(T) square, WIDE(T) exponent) {  \
    WIDE(T) result = 1;                                                \
    for (; ANY_LANE(exponent != 0); exponent >>= 1, square *= square) { \
      result = (exponent & 1) != 0 ? result * square : result;         \
    }                                                                  \
    return result;                                                     \
  }

DEFINE_POWER(uint)
DEFINE_POWER(ulong)

#define SIN_double(a) sin(a)
#define COS_double(a) cos(a)
#define SIN_float(a) sine(a)
#define COS_float(a) cosine(a)

// PoCL's sin and cos are slower than NumPy's, and take over twice as long as these. They still
// serve the lanes beyond the reach of the short reduction, which is 2^11 quarter turns.
#define SHORT_REACH 3200.0f

// The sine of a size that is not negative, advanced by some quarter turns.
static inline WIDE(float) shifted_sine(WIDE(float) size, uint shift) {
  // Adding 1.5 * 2^23 rounds to a whole number, and leaves that number in the lowest bits.
  const WIDE(float) rounded = size * M_2_PI_F + 0x1.8p23f;
  const WIDE(uint) quadrant = BITS_AS(uint, rounded) + shift;
  const WIDE(float) turns = rounded - 0x1.8p23f;
  // Pi / 2 in four pieces. The first three have 13 bits, so their products are exact.
  const WIDE(float) coarse = size - turns * 0x1.921p+0f - turns * 0x1.f6ap-13f;
  const WIDE(float) r = coarse - turns * 0x1.11p-26f - turns * 0x1.68c234p-39f;
  const WIDE(float) z = r * r;
  const WIDE(float) odd_tail = 1.0f / 120 + z * (-1.0f / 5040 + z * (1.0f / 362880));
  const WIDE(float) even_tail = -1.0f / 720 + z * (1.0f / 40320 + z * (-1.0f / 3628800));
  const WIDE(float) odd = r + r * z * (-1.0f / 6 + z * odd_tail);
  const WIDE(float) even = 1.0f + z * (-0.5f + z * (1.0f / 24 + z * even_tail));
  const WIDE(float) value = (quadrant & 1) != 0 ? even : odd;
  return BITS_AS(float, BITS_AS(uint, value) ^ (quadrant & 2) << 30);
}

static inline WIDE(float) sine(WIDE(float) x) {
  const WIDE(uint) sign = BITS_AS(uint, x) & 0x80000000;
  const WIDE(float) size = BITS_AS(float, BITS_AS(uint, x) ^ sign);
  const WIDE(float) near = BITS_AS(float, BITS_AS(uint, shifted_sine(size, 0)) ^ sign);
  return ANY_LANE(size > SHORT_REACH) ? (size > SHORT_REACH ? sin(x) : near) : near;
}

static inline WIDE(float) cosine(WIDE(float) x) {
  const WIDE(float) size = BITS_AS(float, BITS_AS(uint, x) & 0x7fffffff);
  const WIDE(float) near = shifted_sine(size, 1);
  return ANY_LANE(size > SHORT_REACH) ? (size > SHORT_REACH ? cos(x) : near) : near;
}
