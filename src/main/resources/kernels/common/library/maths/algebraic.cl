// Scaling by a power of two keeps the squares in range, and loses nothing that would count.
static inline Floats hypot_$T(Floats x, Floats y) {
  const Floats a = SIZE_OF(x), b = SIZE_OF(y), high = TWO_TO(EITHER(50, 400));
  const Floats up = TWO_TO(EITHER(100, 700)), down = 1 / up;
  const Floats scale = a + b > high ? down : a + b < 1 / high ? up : 1;
  const Floats back = a + b > high ? up : a + b < 1 / high ? down : 1;
  const Floats length = sqrt((a * scale) * (a * scale) + (b * scale) * (b * scale)) * back;
  return (a == INFINITY) | (b == INFINITY) ? ALL_LANES(INFINITY) : length;
}

// The rounded quotient is too large by one at most, and the fused remainder is then exact.
static inline Floats fmod_$T(Floats x, Floats y) {
  const Floats a = SIZE_OF(x), b = SIZE_OF(y), quotient = trunc(a / b), rest = FMA(-quotient, b, a);
  Floats result = FLIP_SIGN(a < b ? a : rest < 0 ? rest + b : rest, SIGN_OF(x));
  FOR_RARE_LANES(quotient >= TWO_TO(FRACTION_BITS), result, fmod(LANE_OF(x, lane), LANE_OF(y, lane)))
  return result;
}
