package org.ndcl.internal.ir;

/** The functions of C's {@code math.h} that {@link Math} lacks, or defines otherwise. */
final class RealFunctions {
  private static final double LN_2 = 0.6931471805599453;
  private static final double LOG2_E = 1.4426950408889634;
  private static final double SQRT_2 = 1.4142135623730951;
  private static final double TWO_OVER_SQRT_PI = 1.1283791670955126;

  /** Above this, adding 1 to the square changes nothing, and the square might overflow. */
  private static final double HUGE = 0x1p28;

  /** From here on, erf rounds to 1. */
  private static final double ERF_SATURATION = 6;

  /** The Maclaurin series of erf(x) / x in x², to the last term that counts below 1. */
  private static final double[] ERF_SERIES = erfSeries(19);

  private RealFunctions() {}

  /** C's {@code pow}, which gives 1 for 1 to the power NaN and ±1 to ±∞, where Java gives NaN. */
  static double pow(double base, double exponent) {
    if (base == 0 || Double.isInfinite(base)) {
      // Here HotSpot's Math.pow mistakes which exponents between 2^51 and 2^52 are odd.
      return StrictMath.pow(base, exponent);
    }
    return base == 1 || (base == -1 && Double.isInfinite(exponent)) ? 1 : Math.pow(base, exponent);
  }

  /** Takes the exponent out first, so that powers of two are exact. */
  static double log2(double x) {
    if (x > 0 && x < Double.MIN_NORMAL) {
      return log2(x * 0x1p54) - 54;
    }
    if (x <= 0 || !Double.isFinite(x)) {
      return Math.log(x);
    }
    int exponent = Math.getExponent(x * SQRT_2);
    return exponent + Math.log(Math.scalb(x, -exponent)) * LOG2_E;
  }

  static double asinh(double x) {
    double size = Math.abs(x);
    double result =
        size > HUGE
            ? Math.log(size) + LN_2
            : Math.log1p(size + size * size / (1 + Math.sqrt(1 + size * size)));
    return Math.copySign(result, x);
  }

  static double acosh(double x) {
    if (x > HUGE) {
      return Math.log(x) + LN_2;
    }
    double excess = x - 1;
    return x < 1 ? Double.NaN : Math.log1p(excess + Math.sqrt(excess * (excess + 2)));
  }

  static double atanh(double x) {
    double size = Math.abs(x);
    return Math.copySign(0.5 * Math.log1p(2 * size / (1 - size)), x);
  }

  static double erf(double x) {
    double size = Math.abs(x);
    if (size >= 1) {
      return Math.copySign(size < ERF_SATURATION ? 1 - erfc(size) : 1, x);
    }
    double sum = 0;
    for (int n = ERF_SERIES.length - 1; n >= 0; n--) {
      sum = sum * (x * x) + ERF_SERIES[n];
    }
    return x * sum;
  }

  /** The continued fraction of the incomplete gamma function, which converges sooner as x grows. */
  private static double erfc(double x) {
    double square = x * x;
    double tail = 0;
    for (int n = 3 + (int) (100 / square); n > 0; n--) {
      tail = n * (n - 0.5) / (square + 2 * n + 0.5 - tail);
    }
    return 0.5 * TWO_OVER_SQRT_PI * x * Math.exp(-square) / (square + 0.5 - tail);
  }

  private static double[] erfSeries(int terms) {
    double[] series = new double[terms];
    double signedFactorial = 1;
    for (int n = 0; n < terms; n++) {
      series[n] = TWO_OVER_SQRT_PI / (signedFactorial * (2 * n + 1));
      signedFactorial *= -(n + 1);
    }
    return series;
  }
}
