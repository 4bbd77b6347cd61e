package org.ndcl.internal.text;

import java.math.BigDecimal;

/** The text of a 0-d floating-point array: every digit that identifies it, and no padding. */
final class ScalarText {
  private ScalarText() {}

  static String real(Precision precision, double value) {
    return Numeral.sign(value, "") + magnitude(precision, value, ".0");
  }

  static String complex(Precision precision, double real, double imaginary) {
    String imaginaryText = magnitude(precision, imaginary, "") + "j";
    if (Double.compare(real, 0.0) == 0) {
      return Numeral.sign(imaginary, "") + imaginaryText;
    }
    String realText = Numeral.sign(real, "") + magnitude(precision, real, "");
    return "(" + realText + Numeral.sign(imaginary, "+") + imaginaryText + ")";
  }

  private static String magnitude(Precision precision, double value, String wholeNumberSuffix) {
    if (!Double.isFinite(value)) {
      return Numeral.nonFinite(value);
    }
    BigDecimal decimal = precision.decimal(value, 1, Precision.ALL_DIGITS);
    double magnitude = Math.abs(value);
    if (magnitude == 0
        || (magnitude >= Precision.MIN_POSITIONAL && magnitude < precision.scalarPositionalLimit)) {
      return digits(Numeral.positional(decimal), wholeNumberSuffix);
    }
    Numeral numeral = Numeral.scientific(decimal);
    return digits(numeral, "") + numeral.exponentSuffix(Numeral.MIN_EXPONENT_DIGITS);
  }

  private static String digits(Numeral numeral, String wholeNumberSuffix) {
    String fraction = numeral.fraction();
    return numeral.whole() + (fraction.isEmpty() ? wholeNumberSuffix : "." + fraction);
  }
}
