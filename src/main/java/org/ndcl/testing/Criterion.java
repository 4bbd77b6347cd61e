package org.ndcl.testing;

import java.util.Locale;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.text.ArrayText;

/** What an assertion asks of each element. */
interface Criterion {
  /** The part of the failure message that follows "to be". */
  String goal();

  boolean accepts(Scalar actual, Scalar expected);

  /** Ranks the elements that are not accepted. */
  default double error(Scalar actual, Scalar expected) {
    return Differences.magnitude(actual, expected);
  }

  default String describe(Scalar actual, Scalar expected) {
    // In their own shortest forms, 0.1f and 0.1 would look the same.
    boolean widens = actual.type() != expected.type();
    String values = text(actual, widens) + ", expected " + text(expected, widens);
    double error = error(actual, expected);
    return error == 0 || Double.isInfinite(error)
        ? values
        : String.format(Locale.ROOT, "%s (off by %.3g%s)", values, error, unit());
  }

  default String unit() {
    return "";
  }

  static String text(Scalar element, boolean widens) {
    DType dtype = element.type();
    if (dtype == DType.BOOL || Kind.isInteger(dtype)) {
      return ArrayText.format(dtype, Shape.of(), new long[] {element.real()});
    }
    DType widest = Kind.isComplex(dtype) ? DType.COMPLEX128 : DType.FLOAT64;
    double[] parts = {element.realValue(), element.imagValue()};
    return ArrayText.format(widens ? widest : dtype, Shape.of(), parts);
  }
}
