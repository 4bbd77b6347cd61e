package org.ndcl.testing;

import java.math.BigDecimal;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;

/**
 * How far apart two elements of any dtypes are. A difference is 0 only for the same number or two
 * NaNs. It is infinite if they differ and one is not finite, and it is never NaN.
 */
final class Differences {
  /** Below this, a double holds every integer. */
  private static final double EXACT_INTEGERS = 0x1p53;

  private Differences() {}

  static double magnitude(Scalar one, Scalar other) {
    double imaginary = imaginary(one, other);
    return imaginary == 0 ? real(one, other) : Math.hypot(real(one, other), imaginary);
  }

  static double real(Scalar one, Scalar other) {
    double rounded = between(one.realValue(), other.realValue());
    if (Double.isFinite(rounded) && (isLongInteger(one) || isLongInteger(other))) {
      return exact(one).subtract(exact(other)).abs().doubleValue();
    }
    return rounded;
  }

  static double imaginary(Scalar one, Scalar other) {
    return between(one.imagValue(), other.imagValue());
  }

  private static double between(double one, double other) {
    if (Double.compare(one, other) == 0) {
      return 0;
    }
    double difference = Math.abs(one - other);
    return Double.isNaN(difference) ? Double.POSITIVE_INFINITY : difference;
  }

  private static boolean isLongInteger(Scalar element) {
    return Kind.isInteger(element.type()) && Math.abs(element.realValue()) >= EXACT_INTEGERS;
  }

  private static BigDecimal exact(Scalar element) {
    if (!isLongInteger(element)) {
      return new BigDecimal(element.realValue());
    }
    return element.type() == DType.UINT64
        ? new BigDecimal(Long.toUnsignedString(element.real()))
        : BigDecimal.valueOf(element.real());
  }
}
