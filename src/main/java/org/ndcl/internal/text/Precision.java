package org.ndcl.internal.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.ndcl.core.DType;

/**
 * A binary floating-point format, and the decimals that identify its values.
 *
 * <p>Digits come from exact arithmetic because Java 17 cannot print a half, and its {@code
 * Double.toString} sometimes gives more digits than needed.
 */
enum Precision {
  HALF(10, -14, 1e3, 1e3),
  SINGLE(23, Float.MIN_EXPONENT, 1e6, 1e6),
  DOUBLE(52, Double.MIN_EXPONENT, 1e8, 1e16);

  /** Magnitudes below this are printed with an exponent. */
  static final double MIN_POSITIONAL = 1e-4;

  /** Enough significant digits to identify a value of any format. */
  static final int ALL_DIGITS = 17;

  private static final BigDecimal ONE_HALF = new BigDecimal("0.5");

  /** An array with a magnitude of this or more is printed with exponents. */
  final double arrayPositionalLimit;

  /** A scalar with a magnitude of this or more is printed with an exponent. */
  final double scalarPositionalLimit;

  private final int fractionBits;
  private final int minExponent;

  Precision(
      int fractionBits,
      int minExponent,
      double arrayPositionalLimit,
      double scalarPositionalLimit) {
    this.fractionBits = fractionBits;
    this.minExponent = minExponent;
    this.arrayPositionalLimit = arrayPositionalLimit;
    this.scalarPositionalLimit = scalarPositionalLimit;
  }

  static Precision of(DType dtype) {
    return switch (dtype) {
      case FLOAT16 -> HALF;
      case FLOAT32, COMPLEX64 -> SINGLE;
      case FLOAT64, COMPLEX128 -> DOUBLE;
      default -> throw new IllegalArgumentException(dtype + " is not a floating-point type");
    };
  }

  /** Rounds to this format's significand, without its limit on large exponents. */
  double round(double value) {
    double spacing = spacingAbove(value);
    return Math.rint(value / spacing) * spacing;
  }

  /**
   * Returns the shortest decimal that reads back as a finite value's magnitude, among those with
   * {@code fewest} to {@code most} significant digits. If none does, it is the nearest of them.
   */
  BigDecimal decimal(double value, int fewest, int most) {
    double magnitude = Math.abs(value);
    BigDecimal exact = new BigDecimal(magnitude);
    for (int digits = fewest; digits <= most; digits++) {
      BigDecimal nearest = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (readsBackAs(nearest, magnitude)) {
        return nearest;
      }
      // A power of two has more room above than below, so the farther decimal may still fit.
      BigDecimal above = exact.round(new MathContext(digits, RoundingMode.UP));
      if (readsBackAs(above, magnitude)) {
        return above;
      }
    }
    return exact.round(new MathContext(most, RoundingMode.HALF_EVEN));
  }

  private boolean readsBackAs(BigDecimal decimal, double magnitude) {
    BigDecimal error = decimal.subtract(new BigDecimal(magnitude));
    double spacing = spacingAbove(error.signum() < 0 ? Math.nextDown(magnitude) : magnitude);
    int comparison = error.abs().compareTo(new BigDecimal(spacing).multiply(ONE_HALF));
    boolean winsTies = (long) (magnitude / spacingAbove(magnitude)) % 2 == 0;
    return comparison < 0 || (comparison == 0 && winsTies);
  }

  private double spacingAbove(double value) {
    return Math.scalb(1.0, Math.max(Math.getExponent(value), minExponent) - fractionBits);
  }
}
