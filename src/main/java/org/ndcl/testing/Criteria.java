package org.ndcl.testing;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;

/** The criterion behind each assertion about values. */
final class Criteria {
  private Criteria() {}

  /** The same number, with the same sign of zero. */
  record Equal() implements Criterion {
    @Override
    public String goal() {
      return "equal to the expected values";
    }

    @Override
    public boolean accepts(Scalar actual, Scalar expected) {
      return actual.equals(expected)
          || (Double.compare(actual.realValue(), expected.realValue()) == 0
              && Double.compare(actual.imagValue(), expected.imagValue()) == 0
              && Differences.real(actual, expected) == 0);
    }
  }

  /** NumPy's {@code isclose}, with NaN close to NaN. */
  record Close(double rtol, double atol) implements Criterion {
    Close {
      requireTolerance("isCloseTo", "rtol", rtol);
      requireTolerance("isCloseTo", "atol", atol);
    }

    static Close suiting(DType dtype) {
      return switch (Kind.part(dtype)) {
        case FLOAT64 -> new Close(1e-12, 1e-13);
        case FLOAT32 -> new Close(1e-5, 1e-6);
        case FLOAT16 -> new Close(1e-2, 1e-3);
        default -> new Close(0, 0);
      };
    }

    @Override
    public String goal() {
      return "close (rtol " + rtol + ", atol " + atol + ") to the expected values";
    }

    @Override
    public boolean accepts(Scalar actual, Scalar expected) {
      double error = error(actual, expected);
      return error <= atol || (Double.isFinite(error) && error <= atol + relativeSlack(expected));
    }

    /** Scaling comes first, because the magnitude of a finite complex number can overflow. */
    private double relativeSlack(Scalar expected) {
      return Math.hypot(scaled(expected.realValue()), scaled(expected.imagValue()));
    }

    /** An infinite part must not excuse an error in the other part. */
    private double scaled(double part) {
      return Double.isFinite(part) ? rtol * part : 0;
    }
  }

  /** An error in units in the last place of the actual element's dtype. */
  record WithinUlps(double ulps) implements Criterion {
    private static final int HALF_FRACTION_BITS = 10;
    private static final int HALF_MIN_EXPONENT = -14;
    private static final int FLOAT_FRACTION_BITS = 23;

    WithinUlps {
      requireTolerance("isWithinUlpsOf", "ulps", ulps);
    }

    @Override
    public String goal() {
      return "within " + ulps + " ulps of the expected values";
    }

    @Override
    public boolean accepts(Scalar actual, Scalar expected) {
      return error(actual, expected) <= ulps;
    }

    @Override
    public double error(Scalar actual, Scalar expected) {
      DType part = Kind.part(actual.type());
      return Math.max(
          Differences.real(actual, expected) / spacing(part, expected.realValue()),
          Differences.imaginary(actual, expected) / spacing(part, expected.imagValue()));
    }

    @Override
    public String unit() {
      return " ulps";
    }

    /** The value is not rounded to the dtype, which could carry it past a power of two. */
    private static double spacing(DType dtype, double value) {
      if (!Double.isFinite(value)) {
        return 1;
      }
      int exponent = Math.getExponent(value);
      return switch (dtype) {
        case FLOAT64 -> Math.ulp(value);
        case FLOAT32 ->
            Math.scalb(1.0, Math.max(exponent, Float.MIN_EXPONENT) - FLOAT_FRACTION_BITS);
        case FLOAT16 -> Math.scalb(1.0, Math.max(exponent, HALF_MIN_EXPONENT) - HALF_FRACTION_BITS);
        default -> 1;
      };
    }
  }

  /** Neither NaN nor infinite. It ignores the expected element. */
  record Finite() implements Criterion {
    @Override
    public String goal() {
      return "finite";
    }

    @Override
    public boolean accepts(Scalar actual, Scalar expected) {
      return Double.isFinite(actual.realValue()) && Double.isFinite(actual.imagValue());
    }

    @Override
    public String describe(Scalar actual, Scalar expected) {
      return Criterion.text(actual, false);
    }
  }

  private static void requireTolerance(String function, String name, double value) {
    if (!(value >= 0 && Double.isFinite(value))) {
      throw new IllegalArgumentException(
          function + ": " + name + " is " + value + "; it must be finite and not negative");
    }
  }
}
