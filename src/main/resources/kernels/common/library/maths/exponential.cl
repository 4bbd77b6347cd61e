// Exponentials and hyperbolic functions. All write x as k log(2) + r, with r up to log(2) / 2.

// Beyond these, an exponential has overflowed or vanished.
#define EXP_REACH EITHER(105, 750)
#define EXP_OVERFLOW EITHER(89, 710)

// In two steps, so that 2^k need not be a normal number.
static inline Floats times_two_to_$T(Floats v, Ints k) {
  return v * TWO_TO(k >> 1) * TWO_TO(k - (k >> 1));
}

// The exponential of x + tail. Only the last addition rounds by much, so exact powers come out exact.
static inline Floats exp_of_sum_$T(Floats x, Floats tail) {
  const Floats sum = FMA(x, LOG2_E, ROUNDER), k = sum - ROUNDER;
  const Floats r_head = FMA(k, -LN2, x), r_tail = FMA(k, -LN2_TAIL, tail), r = r_head + r_tail;
  const Floats head = 1 + r_head, lost = r_head - (head - 1);
  const Floats v = head + (lost + FMA(r * r, exp_series_$T(r), r_tail));
  return times_two_to_$T(v, ROUNDED_INTS(sum));
}

static inline Floats reduced_expm1_$T(Floats r) {
  return FMA(r * r, exp_series_$T(r), r);
}

#define REDUCE_BY_LN2(x)                                         \
  const Floats sum = FMA(x, LOG2_E, ROUNDER), n = sum - ROUNDER; \
  const Floats r = FMA(n, -LN2_TAIL, FMA(n, -LN2, x));           \
  const Ints k = ROUNDED_INTS(sum);

static inline Floats exp_$T(Floats x) {
  x = AT_MOST(AT_LEAST(x, -EXP_REACH), EXP_REACH);
  REDUCE_BY_LN2(x)
  return times_two_to_$T(1 + reduced_expm1_$T(r), k);
}

static inline Floats exp2_$T(Floats x) {
  x = AT_MOST(AT_LEAST(x, -3 * EXP_REACH / 2), 3 * EXP_REACH / 2);
  const Floats sum = x + ROUNDER, r = (x - (sum - ROUNDER)) * LN2;
  return times_two_to_$T(1 + reduced_expm1_$T(r), ROUNDED_INTS(sum));
}

// Works at half the size, where 2^k cannot overflow before the result does.
static inline Floats expm1_$T(Floats x) {
  const Floats near = AT_MOST(AT_LEAST(x, -40), EXP_OVERFLOW);
  REDUCE_BY_LN2(near)
  const Floats scale = TWO_TO(k - 1);
  return SIZE_OF(x) < 0x1p-60f ? x : 2 * FMA(scale, reduced_expm1_$T(r), scale - 0.5f);
}

// (exp(size) + sign exp(-size)) / 2, from the sinh and cosh of r. It too works at half the size.
static inline Floats hyperbolic_$T(Floats size, $T sign) {
  size = AT_MOST(size, EXP_OVERFLOW + 0.5f);
  REDUCE_BY_LN2(size)
  const Floats z = r * r, odd = FMA(r * z, sinh_series_$T(z), r), even = z * cosh_series_$T(z);
  const Floats up = TWO_TO(k - 2), down = sign * TWO_TO(-2 - (k > 60 ? (Ints)60 : k));
  return 2 * (up + down + FMA(up - down, odd, (up + down) * even));
}

static inline Floats sinh_$T(Floats x) {
  return SIZE_OF(x) < 0x1p-60f ? x : FLIP_SIGN(hyperbolic_$T(SIZE_OF(x), -1), SIGN_OF(x));
}

static inline Floats cosh_$T(Floats x) {
  return hyperbolic_$T(SIZE_OF(x), 1);
}

static inline Floats tanh_$T(Floats x) {
  const Floats twice = 2 * AT_MOST(SIZE_OF(x), 20);
  REDUCE_BY_LN2(twice)
  const Floats p = reduced_expm1_$T(r), scale = TWO_TO(k);
  // Close to 1, the distance from it is the more accurate quotient.
  const Ints is_high = twice > 1.125f;
  const Floats quotient = (is_high ? 2 : FMA(scale, p, scale - 1)) / FMA(scale, p, scale + 1);
  return FLIP_SIGN(is_high ? 1 - quotient : quotient, SIGN_OF(x));
}

static inline Floats erf_$T(Floats x) {
  const Floats size = AT_MOST(SIZE_OF(x), EITHER(4, 6));
  const Floats log_of_rest = erfc_series_$T(size - 1);
  REDUCE_BY_LN2(log_of_rest)
  const Floats far = FMA(-TWO_TO(k), reduced_expm1_$T(r), 1 - TWO_TO(k));
  const Floats near = FMA(size, erf_series_$T(size * size), size);
  return FLIP_SIGN(size >= 1 ? far : near, SIGN_OF(x));
}
