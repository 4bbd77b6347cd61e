// Logarithms, powers and the inverse hyperbolic functions. All write x as 2^e (1 + f), with 1 + f
// within a factor of the root of 2 from 1. Then log(1 + f) = 2 atanh(s), where s = f / (2 + f).

// Declares e and f for a positive x.
#define SPLIT_EXPONENT(x)                                                                     \
  const Ints is_tiny = x < TWO_TO(1 - EXPONENT_BIAS);                                         \
  const Ints normal = BITS_OF(is_tiny ? x * 0x1p54f : x);                                     \
  const Ints exponent = (normal - BITS_OF(0x1.6a09e6p-1f)) >> FRACTION_BITS;                  \
  const Floats e = OF_BITS(BITS_OF(ROUNDER) + exponent) - (is_tiny ? ROUNDER + 54 : ROUNDER); \
  Floats f = OF_BITS(normal - (exponent << FRACTION_BITS)) - 1;

// f - log(1 + f)
static inline Floats log_deficit_$T(Floats f) {
  const Floats s = f / (2 + f), z = s * s;
  return s * FMA(-z, log_series_$T(z), f);
}

static inline Floats log_or_limit_$T(Floats x, Floats usual) {
  const Floats limit = x == 0 ? ALL_LANES(-INFINITY) : x < 0 ? ALL_LANES(NAN) : x;
  return (x > 0) & (x < INFINITY) ? usual : limit;
}

static inline Floats log_of_parts_$T(Floats e, Floats f) {
  return FMA(e, LN2, f - FMA(e, -LN2_TAIL, log_deficit_$T(f)));
}

static inline Floats log_$T(Floats x) {
  SPLIT_EXPONENT(x)
  return log_or_limit_$T(x, log_of_parts_$T(e, f));
}

static inline Floats log2_$T(Floats x) {
  SPLIT_EXPONENT(x)
  const Floats tail = FMA(log_deficit_$T(f), -LOG2_E, f * LOG2_E_TAIL);
  return log_or_limit_$T(x, e + FMA(f, LOG2_E, tail));
}

static inline Floats log10_$T(Floats x) {
  const Floats of_e = ALL_LANES(0x1.bcb7b1526e50ep-2), of_2 = ALL_LANES(0x1.34413509f79ffp-2);
  const Floats of_e_tail = TAIL(0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57);
  const Floats of_2_tail = TAIL(0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59);
  SPLIT_EXPONENT(x)
  const Floats tail = FMA(log_deficit_$T(f), -of_e, FMA(f, of_e_tail, e * of_2_tail));
  return log_or_limit_$T(x, FMA(e, of_2, FMA(f, of_e, tail)));
}

// The sum with 1 only chooses e, and f comes from x itself. The result is raised by some log(2).
static inline Floats raised_log1p_$T(Floats x, Floats doublings) {
  const Floats sum = 1 + x;
  const Ints exponent = (BITS_OF(sum) - BITS_OF(0x1.6a09e6p-1f)) >> FRACTION_BITS;
  const Floats e = OF_BITS(BITS_OF(ROUNDER) + exponent) - ROUNDER, scale = TWO_TO(-exponent);
  const Floats of_sum = OF_BITS(BITS_OF(sum) - (exponent << FRACTION_BITS)) - 1;
  const Floats f = exponent > FRACTION_BITS ? of_sum : FMA(x, scale, scale - 1);
  return log_or_limit_$T(sum, log_of_parts_$T(e + doublings, f));
}

static inline Floats log1p_$T(Floats x) {
  return x == 0 ? x : raised_log1p_$T(x, 0);
}

// Up there the 1 under each root is lost anyway, and the square would soon overflow.
#define IS_HUGE(x) (x > 0x1p54f)

static inline Floats asinh_$T(Floats x) {
  const Floats size = SIZE_OF(x), z = size * size;
  const Floats argument = IS_HUGE(size) ? size : size + z / (1 + sqrt(1 + z));
  return FLIP_SIGN(raised_log1p_$T(argument, IS_HUGE(size) ? ALL_LANES(1) : 0), SIGN_OF(x));
}

static inline Floats acosh_$T(Floats x) {
  const Floats t = x < 1 ? ALL_LANES(NAN) : x - 1;
  const Floats argument = IS_HUGE(x) ? x : t + sqrt(FMA(t, t, 2 * t));
  return raised_log1p_$T(argument, IS_HUGE(x) ? ALL_LANES(1) : 0);
}

static inline Floats atanh_$T(Floats x) {
  const Floats size = SIZE_OF(x);
  return FLIP_SIGN(0.5f * raised_log1p_$T(2 * size / (1 - size), 0), SIGN_OF(x));
}

// The logarithm as a sum of two numbers, since pow multiplies its error by up to 750. Each name
// that ends in _tail holds what the rounding of the name before it has lost.
static inline Floats precise_log_$T(Floats x, Floats *tail) {
  SPLIT_EXPONENT(x)
  const Floats inverse = 1 / (2 + f);
  const Floats s = f * inverse, s_tail = FMA(-s, f, FMA(s, -2, f)) * inverse;
  const Floats z = s * s, z_tail = FMA(s, s, -z);
  const Floats cube = z * s, cube_tail = FMA(z_tail, s, FMA(z, s, -cube));
  const Floats factor = ALL_LANES(2.0 / 3), factor_tail = TAIL(2.0 / 3, 0x1.5555555555555p-55);
  const Floats near = FMA(cube, factor, 2 * s), near_tail = FMA(cube, factor, 2 * s - near);
  Floats rest = FMA(cube_tail, factor, FMA(FMA(z, 2, 2), s_tail, near_tail));
  rest = FMA(cube, FMA(z, pow_series_$T(z), factor_tail), rest);
  const Floats far = e * LN2, far_tail = FMA(e, LN2_TAIL, FMA(e, LN2, -far));
  const Floats sum = far + near, sum_tail = (far - sum + near + far_tail) + rest;
  const Floats head = sum + sum_tail;
  *tail = sum - head + sum_tail;
  return log_or_limit_$T(x, head);
}

static inline Floats pow_$T(Floats x, Floats y) {
  Floats log_tail;
  const Floats log_head = precise_log_$T(SIZE_OF(x), &log_tail), product = y * log_head;
  const Floats lost = FMA(y, log_tail, FMA(y, log_head, -product));
  const Floats bounded = AT_MOST(AT_LEAST(product, -EXP_REACH), EXP_REACH);
  Floats power = exp_of_sum_$T(bounded, bounded == product ? lost : 0);
  // A product of 0 and infinity or NaN comes only from the arguments that give 1.
  if (ANY_LANE((BITS_OF(x) < 0) | (product != product))) {
    const Ints is_whole = trunc(y) == y, is_odd = is_whole & (trunc(0.5f * y) != 0.5f * y);
    const Ints is_one = (y == 0) | (x == 1) | ((x == -1) & (SIZE_OF(y) == INFINITY));
    power = is_odd ? FLIP_SIGN(power, SIGN_OF(x)) : power;
    power = (x < 0) & (x > -INFINITY) & !is_whole ? ALL_LANES(NAN) : power;
    power = is_one ? ALL_LANES(1) : power;
  }
  return power;
}

// Newton's method, first for the reciprocal of the root, which takes no division.
static inline Floats cbrt_$T(Floats x) {
  const Floats size = SIZE_OF(x), third = ALL_LANES(1.0 / 3);
  SPLIT_EXPONENT(size)
  const Floats sum = FMA(e, third, ROUNDER), left = FMA(sum - ROUNDER, -3, e);
  const Floats m = (1 + f) * (left > 0 ? ALL_LANES(2) : left < 0 ? ALL_LANES(0.5) : 1);
  Floats r = cbrt_series_$T(f) * (left > 0 ? ALL_LANES(0.7937005) : left < 0 ? ALL_LANES(1.259921) : 1);
  if (EITHER(false, true)) r = FMA(r * third, FMA(m * r, -r * r, 1), r);
  const Floats rough = m * r * r, square = rough * rough;
  const Floats residue = FMA(FMA(rough, rough, -square), -rough, FMA(-square, rough, m));
  const Floats root = FMA(residue, r * r * third, rough) * TWO_TO(ROUNDED_INTS(sum));
  return (size > 0) & (size < INFINITY) ? FLIP_SIGN(root, SIGN_OF(x)) : x;
}
