// Takes a stretch of floating-point factors into a running product in one step, with the result
// that multiplying by each in turn would have, but for rounding.
//
// A stretch's own product can be out of range although no running product is, so its exponent is
// kept apart. It has twice the precision, since equal stretches would all round the same way. A
// running product that overflows or vanishes never comes back, so a stretch also keeps the largest
// and the smallest of its own running products.
//
// An earlier file defines Total, of PARTS numbers of type TOTAL. ROUNDED(v) is such a number as the
// running product would store it.

// (high + low) * 2^exponent, where the larger part of `high` is from 1 to 2 if it is ordinary.
typedef struct {
  Total high, low;
  int exponent;
#if PARTS == 2
  // Clang copies unnamed padding through scratch memory.
  int padding[sizeof(Total) / sizeof(int) - 1];
#endif
} Scaled;

// An absolute value, whose fraction is from 1 to 2.
typedef struct {
  TOTAL fraction;
  int exponent;
} Size;

// The sizes leave out the running products that are not ordinary.
typedef struct {
  Scaled product;
  Size largest, smallest;
} Stretch;

// A stretch that gets this far takes any number out of range, so its exponent need go no further.
#define MAX_EXPONENT (1 << 20)

#if PARTS == 2

#define ONE ((Total)(1, 0))
#define TIMES_POWER(v, exponent) ((Total)(ldexp((v).x, exponent), ldexp((v).y, exponent)))
#define LARGER_PART(v) max(fabs((v).x), fabs((v).y))
#define MODULUS(v) sqrt((v).x * (v).x + (v).y * (v).y)
#define INVERSE(v) ((Total)((v).x, -(v).y) / ((v).x * (v).x + (v).y * (v).y))
#define SPECIAL_INVERSE(v) ((Total)(1 / (fabs((v).x) + fabs((v).y))))
#define IS_FINITE(v) (fabs((v).x) < INFINITY && fabs((v).y) < INFINITY)

static inline Total times(Total a, Total b) { return a.xx * b + (Total)(-a.y, a.y) * b.yx; }

// What `times` loses by rounding two products and their sum.
static inline Total error_of_times(Total a, Total b) {
  const Total turned = (Total)(-a.y, a.y), u = a.xx * b, v = turned * b.yx;
  const Total sum = u + v, of_v = sum - u;
  return fma(a.xx, b, -u) + fma(turned, b.yx, -v) + ((u - (sum - of_v)) + (v - of_v));
}

#else

#define ONE ((Total)1)
#define TIMES_POWER(v, exponent) ldexp(v, exponent)
#define LARGER_PART(v) fabs(v)
#define MODULUS(v) fabs(v)
#define INVERSE(v) (1 / (v))
#define SPECIAL_INVERSE(v) (1 / (v))
#define IS_FINITE(v) (fabs(v) < INFINITY)

static inline Total times(Total a, Total b) { return a * b; }

static inline Total error_of_times(Total a, Total b) { return fma(a, b, -(a * b)); }

#endif

static inline bool is_ordinary(Total v) { return IS_FINITE(v) && LARGER_PART(v) != 0; }

static inline Scaled scaled(Total high, Total low, int exponent) {
  Scaled result = {high, (Total)0, 0};
  if (is_ordinary(high)) {
    const int excess = ilogb(LARGER_PART(high));
    result.high = TIMES_POWER(high, -excess), result.low = TIMES_POWER(low, -excess);
    result.exponent = min(max(exponent + excess, -MAX_EXPONENT), MAX_EXPONENT);
  }
  return result;
}

static inline Scaled scaled_product(Scaled a, Scaled b) {
  const Total rough = times(a.high, b.high);
  const Total error = error_of_times(a.high, b.high) + times(a.high, b.low) + times(a.low, b.high);
  const Total high = is_ordinary(rough) ? rough + error : rough;
  return scaled(high, error - (high - rough), a.exponent + b.exponent);
}

static inline Scaled scaled_inverse(Scaled a) {
  const Total high = is_ordinary(a.high) ? INVERSE(a.high) : SPECIAL_INVERSE(a.high);
  const Total residual = ONE - times(a.high, high) - error_of_times(a.high, high);
  return scaled(high, times(high, residual), -a.exponent);
}

// For a fraction from 1 to 4.
static inline Size size_from(TOTAL fraction, int exponent) {
  const Size size = {fraction < 2 ? fraction : fraction * 0.5f, exponent + (fraction >= 2)};
  return size;
}

static inline Size size_of(Scaled a) {
  return size_from(is_ordinary(a.high) ? MODULUS(a.high) : 1, a.exponent);
}

static inline Size size_product(Size a, Size b) {
  return size_from(a.fraction * b.fraction, a.exponent + b.exponent);
}

static inline bool is_below(Size a, Size b) {
  return a.exponent < b.exponent || (a.exponent == b.exponent && a.fraction < b.fraction);
}

static inline Stretch stretch_of(Total number, bool divides) {
  Scaled factor = scaled(number, (Total)0, 0);
  if (divides) factor = scaled_inverse(factor);
  const Stretch stretch = {factor, size_of(factor), size_of(factor)};
  return stretch;
}

static inline Stretch joined(Stretch a, Stretch b) {
  if (is_ordinary(a.product.high)) {
    const Size largest = size_product(size_of(a.product), b.largest);
    const Size smallest = size_product(size_of(a.product), b.smallest);
    if (is_below(a.largest, largest)) a.largest = largest;
    if (is_below(smallest, a.smallest)) a.smallest = smallest;
  }
  a.product = scaled_product(a.product, b.product);
  return a;
}

// Does nothing and returns false if the stretch could both overflow the product and make it vanish.
// Only its parts can then tell which comes first. That happens once in a product, at most.
static inline bool take_stretch(Total *running, Stretch stretch) {
  Total product = *running;
  if (is_ordinary(product)) {
    const Scaled start = scaled(product, (Total)0, 0);
    const Size largest = size_product(size_of(start), stretch.largest);
    const Size smallest = size_product(size_of(start), stretch.smallest);
    // The parts of a complex number can be finite while its absolute value is not.
    const bool overflows = ROUNDED(ldexp(largest.fraction, largest.exponent - (PARTS - 1))) == INFINITY;
    const bool vanishes = ROUNDED(ldexp(smallest.fraction, smallest.exponent)) == 0;
    if (overflows && vanishes) return false;
    if (!overflows && !vanishes) {
      const Scaled end = scaled_product(start, stretch.product);
      *running = TIMES_POWER(end.high, end.exponent);
      return true;
    }
    product *= (TOTAL)(overflows ? INFINITY : 0);
  }
  *running = times(product, stretch.product.high);
  return true;
}
