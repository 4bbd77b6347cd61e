package org.ndcl.internal.ops.reduce;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.elementwise.Comparisons;
import org.ndcl.internal.ops.elementwise.FloatingPoint;

/** Comparisons of whole arrays, each fused into one reduction. */
public final class ArrayComparisons {
  private ArrayComparisons() {}

  public static boolean allclose(Object a, Object b) {
    return allclose(a, b, Comparisons.DEFAULT_RTOL, Comparisons.DEFAULT_ATOL, false);
  }

  public static boolean allclose(Object a, Object b, double rtol, double atol, boolean equalNan) {
    return HostPredicates.isAllTrue(
        Comparisons.closeness("allclose", rtol, atol, equalNan).apply(a, b));
  }

  public static boolean arrayEqual(Tensor a, Tensor b, boolean equalNan) {
    Devices.requireSame("arrayEqual", a, b);
    if (!a.shape().equals(b.shape())) {
      return false;
    }
    if (!equalNan) {
      return HostPredicates.isAllTrue(Comparisons.EQUAL.apply(a, b));
    }
    try (Tensor equal = Comparisons.EQUAL.apply(a, b)) {
      return HostPredicates.isAllTrue(
          Elementwise.apply(
              "arrayEqual",
              DType.BOOL,
              OpCost.CHEAP,
              in ->
                  Value.of(
                      in[0].real().or(FloatingPoint.isnan(in[1]).and(FloatingPoint.isnan(in[2])))),
              equal,
              a,
              b));
    }
  }
}
