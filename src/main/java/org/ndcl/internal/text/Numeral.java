package org.ndcl.internal.text;

import java.math.BigDecimal;

/**
 * The digits of a magnitude, split where the point goes.
 *
 * @param whole the digits before the point
 * @param fraction the digits after it, without trailing zeros
 * @param exponent the power of ten that scales them
 */
record Numeral(String whole, String fraction, int exponent) {
  /** C's {@code printf}, and so Python, writes no exponent shorter than this. */
  static final int MIN_EXPONENT_DIGITS = 2;

  static Numeral positional(BigDecimal magnitude) {
    return split(magnitude, 0);
  }

  static Numeral scientific(BigDecimal magnitude) {
    int exponent = leadingExponent(magnitude);
    return split(magnitude.scaleByPowerOfTen(-exponent), exponent);
  }

  /** The power of ten of the first significant digit. */
  static int leadingExponent(BigDecimal magnitude) {
    return magnitude.precision() - magnitude.scale() - 1;
  }

  /** The sign to print, which is a minus for -0.0 and never for NaN. */
  static String sign(double value, String positiveSign) {
    return Double.compare(value, 0.0) < 0 ? "-" : positiveSign;
  }

  /** The name of a value that has no digits, without its sign. */
  static String nonFinite(double value) {
    return Double.isNaN(value) ? "nan" : "inf";
  }

  String exponentDigits() {
    return Pad.leadingZeros(Integer.toString(Math.abs(exponent)), MIN_EXPONENT_DIGITS);
  }

  String exponentSuffix(int digits) {
    return (exponent < 0 ? "e-" : "e+") + Pad.leadingZeros(exponentDigits(), digits);
  }

  private static Numeral split(BigDecimal significand, int exponent) {
    String plain = significand.stripTrailingZeros().toPlainString();
    int point = plain.indexOf('.');
    return point < 0
        ? new Numeral(plain, "", exponent)
        : new Numeral(plain.substring(0, point), plain.substring(point + 1), exponent);
  }
}
