// Sine, cosine and tangent. For float, PoCL's take over twice as long as these, and its tan gives
// 2^-7 for a tiny lane that shares a vector with a huge one. So the built-ins serve only the lanes
// beyond the reach of the short reduction, which is 2^11 quarter turns.

#define SIN_double(a) sin(a)
#define COS_double(a) cos(a)
#define TAN_double(a) tan(a)
#define SIN_float(a) UNLESS_FAR(a, sin, ODD_FUNCTION(a, shifted_sine(SIZE_OF(a), 0)))
#define COS_float(a) UNLESS_FAR(a, cos, shifted_sine(SIZE_OF(a), 1))
#define TAN_float(a) UNLESS_FAR(a, tan, ODD_FUNCTION(a, short_tangent(SIZE_OF(a))))

// The last bit of PoCL's float versions depends on the other lanes; that of its double ones does not.
#if defined(cl_khr_fp64) && LANES >= 8
#define FAR(a, builtin) CONVERT(float, builtin(CONVERT(double, a)))
#else
#define FAR(a, builtin) builtin(a)
#endif

#define IS_FAR(a) (SIZE_OF(a) > 3200.0f)

#define UNLESS_FAR(a, builtin, near) \
  keep_near(a, ANY_LANE(IS_FAR(a)) ? FAR(a, builtin) : SPLAT(float, 0), near)

#define SIZE_OF(a) BITS_AS(float, BITS_AS(uint, a) & 0x7fffffff)
#define FLIP_SIGN(v, bits) BITS_AS(float, BITS_AS(uint, v) ^ ((bits) & 0x80000000))
#define ODD_FUNCTION(a, of_size) FLIP_SIGN(of_size, BITS_AS(uint, a))

// Adding 1.5 * 2^23 rounds to a whole number, and leaves that number in the lowest bits.
#define ROUNDER 0x1.8p23f
#define QUARTER_TURNS(size) (size * M_2_PI_F + ROUNDER)

static inline WIDE(float) keep_near(WIDE(float) a, WIDE(float) far, WIDE(float) near) {
  return IS_FAR(a) ? far : near;
}

// Pi / 2 comes in four pieces. The first three have 13 bits, so their products are exact.
static inline WIDE(float) reduced_angle(WIDE(float) size) {
  const WIDE(float) turns = QUARTER_TURNS(size) - ROUNDER;
  const WIDE(float) coarse = size - turns * 0x1.921p0f - turns * 0x1.f6ap-13f;
  return coarse - turns * 0x1.11p-26f - turns * 0x1.68c234p-39f;
}

// Taylor's series, for angles up to pi / 4.
static inline WIDE(float) reduced_sine(WIDE(float) r) {
  const WIDE(float) z = r * r;
  const WIDE(float) tail = 1.0f / 120 + z * (-1.0f / 5040 + z * (1.0f / 362880));
  return r + r * z * (-1.0f / 6 + z * tail);
}

static inline WIDE(float) reduced_cosine(WIDE(float) r) {
  const WIDE(float) z = r * r;
  const WIDE(float) tail = -1.0f / 720 + z * (1.0f / 40320 + z * (-1.0f / 3628800));
  return 1.0f + z * (-0.5f + z * (1.0f / 24 + z * tail));
}

// The sine of an angle that is advanced by some quarter turns.
static inline WIDE(float) shifted_sine(WIDE(float) size, uint shift) {
  const WIDE(uint) quadrant = BITS_AS(uint, QUARTER_TURNS(size)) + shift;
  const WIDE(float) r = reduced_angle(size);
  return FLIP_SIGN((quadrant & 1) != 0 ? reduced_cosine(r) : reduced_sine(r), quadrant << 30);
}

static inline WIDE(float) short_tangent(WIDE(float) size) {
  const WIDE(int) is_odd = (BITS_AS(uint, QUARTER_TURNS(size)) & 1) != 0;
  const WIDE(float) r = reduced_angle(size);
  const WIDE(float) s = reduced_sine(r), c = reduced_cosine(r);
  return (is_odd ? -c : s) / (is_odd ? s : c);
}
