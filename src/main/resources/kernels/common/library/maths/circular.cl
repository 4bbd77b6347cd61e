// Circular functions and their inverses.

// Three pieces of pi / 2 reduce the angles up to here. The driver's functions take the others.
#define IS_FAR(x) (SIZE_OF(x) > EITHER(0x1p16f, 0x1p30f))

// Declares the quadrant, and the sine and cosine of the rest of an angle that is not negative.
#define REDUCE_ANGLE_$T(size)                                                                  \
  const Floats sum = FMA(size, ALL_LANES(0x1.45f306dc9c883p-1), ROUNDER), n = ROUNDER - sum;   \
  const Floats last_piece = ALL_LANES(EITHER(-0x1.ee59dap-50, -0x1.f1976b7ed8fbcp-110));       \
  const Floats r = FMA(n, last_piece, FMA(n, HALF_PI_TAIL, FMA(n, HALF_PI, size))), z = r * r; \
  const Floats sine = FMA(r * z, sin_series_$T(z), r), cosine = FMA(z, cos_series_$T(z), 1);   \
  const Ints quadrant = BITS_OF(sum);

static inline Floats sin_$T(Floats x) {
  REDUCE_ANGLE_$T(SIZE_OF(x))
  Floats result = FLIP_SIGN(IS_ODD(quadrant) ? cosine : sine, SIGN_OF(x) ^ SECOND_BIT(quadrant));
  FOR_RARE_LANES(IS_FAR(x), result, sin(LANE_OF(x, lane)))
  return result;
}

static inline Floats cos_$T(Floats x) {
  REDUCE_ANGLE_$T(SIZE_OF(x))
  Floats result = FLIP_SIGN(IS_ODD(quadrant) ? sine : cosine, SECOND_BIT(quadrant + 1));
  FOR_RARE_LANES(IS_FAR(x), result, cos(LANE_OF(x, lane)))
  return result;
}

static inline Floats tan_$T(Floats x) {
  REDUCE_ANGLE_$T(SIZE_OF(x))
  const Floats ratio = (IS_ODD(quadrant) ? -cosine : sine) / (IS_ODD(quadrant) ? sine : cosine);
  Floats result = FLIP_SIGN(ratio, SIGN_OF(x));
  FOR_RARE_LANES(IS_FAR(x), result, tan(LANE_OF(x, lane)))
  return result;
}

#define IS_ODD(i) (((i) & 1) != 0)
#define SECOND_BIT(i) (((i) & 2) << EITHER(30, 62))

// An angle that is advanced by some quarter turns.
#define TURNED(angle, turns) FMA(turns, HALF_PI, FMA(turns, HALF_PI_TAIL, angle))

// Up to 1/2 the arcsine, and from there on the arccosine, by way of half the angle.
static inline Floats smaller_arc_$T(Floats size) {
  const Floats z = size > 0.5f ? FMA(size, -0.5f, 0.5f) : size * size;
  const Floats t = size > 0.5f ? 2 * sqrt(z) : size;
  return FMA(t * z, asin_series_$T(z), t);
}

static inline Floats asin_$T(Floats x) {
  const Floats arc = smaller_arc_$T(SIZE_OF(x));
  return FLIP_SIGN(SIZE_OF(x) > 0.5f ? TURNED(-arc, 1) : arc, SIGN_OF(x));
}

static inline Floats acos_$T(Floats x) {
  const Floats arc = FLIP_SIGN(smaller_arc_$T(SIZE_OF(x)), SIGN_OF(x));
  const Floats turns = x > 0.5f ? ALL_LANES(0) : x < -0.5f ? ALL_LANES(2) : 1;
  return TURNED(SIZE_OF(x) > 0.5f ? arc : -arc, turns);
}

static inline Floats atan2_$T(Floats y, Floats x) {
  const Floats rise = SIZE_OF(y), run = SIZE_OF(x);
  const Ints is_steep = rise > run;
  const Floats t = (is_steep ? run : rise) / (is_steep ? rise : run), z = t * t;
  const Floats on_diagonal = rise == 0 ? ALL_LANES(0) : HALF_PI / 2;
  const Floats arc = rise == run ? on_diagonal : FMA(t * z, atan_series_$T(z), t);
  const Floats turns = is_steep ? ALL_LANES(1) : BITS_OF(x) < 0 ? ALL_LANES(2) : 0;
  return FLIP_SIGN(TURNED(FLIP_SIGN(is_steep ? -arc : arc, SIGN_OF(x)), turns), SIGN_OF(y));
}

static inline Floats atan_$T(Floats x) {
  return atan2_$T(x, 1);
}
