// The conversions between real types, as target_from_source(target type, source type, value).
// Complex numbers convert part by part. All results are the same bits on every device.

#define bool_from_integer(T, S, v) TRUTH((v) != SPLAT(S, 0))

#define bool_from_$T(T, S, v) TRUTH((v) != SPLAT(S, 0))

// Only a conversion to an unsigned type is defined to wrap.
#define integer_from_integer(T, S, v) BITS_AS(T, CONVERT(UNSIGNED(T), v))

#define real_from_integer(T, S, v) CONVERT(T, v)

#define real_from_$T(T, S, v) CONVERT(T, v)

// Some drivers convert 64 bits to float by way of double, and so round twice. Replacing the bits
// that a double lacks by one sticky bit makes the first rounding exact.
#define float_from_wide_integer(T, S, v)                                  \
  CONVERT(T, PICK(S, (BITS_AS(ulong, (v) >> 53) + 1) > 1,                 \
                  ((v) | (((v) & 0x7ff) + 0x7ff)) & ~SPLAT(S, 0x7ff), v))

// Truncates, saturates and maps NaN to 0. The limits are compared as powers of two, which every
// floating-point type holds exactly, and nothing out of range reaches the conversion itself.
#define DEFINE_SATURATING(T, S, lowest, highest, beyond)                          \
  static inline WIDE(T) T##_saturating_##S(WIDE(S) v) {                           \
    const WIDE(S) raised = PICK(S, v < SPLAT(S, lowest), SPLAT(S, lowest), v);    \
    const WIDE(S) inside = PICK(S, v < SPLAT(S, beyond), raised, SPLAT(S, 0));    \
    return PICK(T, v >= SPLAT(S, beyond), SPLAT(T, highest), CONVERT(T, inside)); \
  }

#define integer_from_$T(T, S, v) T##_saturating_##S(v)
DEFINE_SATURATING(char, $T, CHAR_MIN, CHAR_MAX, 0x1p7f)
DEFINE_SATURATING(short, $T, SHRT_MIN, SHRT_MAX, 0x1p15f)
DEFINE_SATURATING(int, $T, INT_MIN, INT_MAX, 0x1p31f)
DEFINE_SATURATING(long, $T, LONG_MIN, LONG_MAX, 0x1p63f)
DEFINE_SATURATING(uchar, $T, 0, UCHAR_MAX, 0x1p8f)
DEFINE_SATURATING(ushort, $T, 0, USHRT_MAX, 0x1p16f)
DEFINE_SATURATING(uint, $T, 0, UINT_MAX, 0x1p32f)
DEFINE_SATURATING(ulong, $T, 0, ULONG_MAX, 0x1p64f)

// Halves are held as their bits. The built-in conversions work only through memory, and leave NaN
// payloads and double rounding to the driver. Half.java has the same arithmetic.
#define real_from_binary16(T, S, v) float_of_binary16(v)

#define binary16_from_$T(T, S, v) binary16_of_$T(v)

#define BIAS_DIFFERENCE ((127 - 15) << 23)

static inline WIDE(float) float_of_binary16(WIDE(ushort) v) {
  const WIDE(int) bits = CONVERT(int, v);
  const WIDE(int) magnitude = bits & 0x7fff;
  const WIDE(int) subnormal = BITS_AS(int, CONVERT(float, magnitude) * 0x1p-24f);
  const WIDE(int) normal = (magnitude << 13) + BIAS_DIFFERENCE;
  const WIDE(int) special = (magnitude << 13) | 0x7f800000;
  const WIDE(int) wide = magnitude < 0x400 ? subnormal : (magnitude < 0x7c00 ? normal : special);
  return BITS_AS(float, CONVERT(uint, bits & 0x8000) << 16 | BITS_AS(uint, wide));
}

static inline WIDE(ushort) binary16_of_float(WIDE(float) v) {
  const WIDE(int) bits = BITS_AS(int, v);
  const WIDE(int) magnitude = bits & 0x7fffffff;
  // Floats near 0.5 are as far apart as subnormal halves, so the addition does the rounding.
  const WIDE(int) subnormal = BITS_AS(int, BITS_AS(float, magnitude) + 0.5f) - as_int(0.5f);
  const WIDE(int) rounded = (magnitude - BIAS_DIFFERENCE + 0xfff + (magnitude >> 13 & 1)) >> 13;
  const WIDE(int) normal = rounded < 0x7c00 ? rounded : SPLAT(int, 0x7c00);
  const WIDE(int) number = magnitude < BIAS_DIFFERENCE + (1 << 23) ? subnormal : normal;
  const WIDE(int) narrow = magnitude > 0x7f800000 ? 0x7e00 | (magnitude >> 13 & 0x3ff) : number;
  return CONVERT(ushort, (bits >> 16 & 0x8000) | narrow);
}

// Rounds once: the bits that a float lacks become a sticky last bit, so no false tie arises.
static inline WIDE(ushort) binary16_of_double(WIDE(double) v) {
  const long beyond_float = (1L << 29) - 1;
  const WIDE(long) bits = BITS_AS(long, v);
  const WIDE(long) sticky = (bits & beyond_float) + beyond_float;
  return binary16_of_float(CONVERT(float, BITS_AS(double, (bits | sticky) & ~beyond_float)));
}
