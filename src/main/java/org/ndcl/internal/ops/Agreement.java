package org.ndcl.internal.ops;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.Value;
import org.ndcl.internal.lazy.Cost;
import org.ndcl.internal.lazy.Tensor;

/** Comparisons of whole arrays, each fused into one reduction. */
public final class Agreement {
  private Agreement() {}

  public static boolean allclose(Object a, Object b) {
    return allclose(a, b, Comparisons.DEFAULT_RTOL, Comparisons.DEFAULT_ATOL, false);
  }

  public static boolean allclose(Object a, Object b, double rtol, double atol, boolean equalNan) {
    return Flags.isAllTrue(Comparisons.closeness("allclose", rtol, atol, equalNan).apply(a, b));
  }

  public static boolean arrayEqual(Tensor a, Tensor b, boolean equalNan) {
    Devices.requireSame("arrayEqual", a, b);
    if (!a.shape().equals(b.shape())) {
      return false;
    }
    if (!equalNan) {
      return Flags.isAllTrue(Comparisons.EQUAL.apply(a, b));
    }
    try (Tensor equal = Comparisons.EQUAL.apply(a, b)) {
      return Flags.isAllTrue(
          Elementwise.apply(
              "arrayEqual",
              DType.BOOL,
              Cost.CHEAP,
              in ->
                  Value.of(
                      in[0].real().or(FloatingPoint.isnan(in[1]).and(FloatingPoint.isnan(in[2])))),
              equal,
              a,
              b));
    }
  }
}
