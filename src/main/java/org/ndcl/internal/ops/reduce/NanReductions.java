package org.ndcl.internal.ops.reduce;

import org.ndcl.core.Axes;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.elementwise.FloatingPoint;

/** The functions that skip NaN by composing those that do not. */
public final class NanReductions {
  private NanReductions() {}

  public static Tensor prod(Tensor x, Axes axes) {
    try (Algebra work = new Algebra()) {
      AxisLists.normalize("nanprod", axes.toArray(x.ndim()), x.ndim());
      return Sums.prod(replaced(work, x, 1), axes, null);
    }
  }

  public static Tensor cumsum(Tensor x, Axes axis) {
    try (Algebra work = new Algebra()) {
      return Scans.sums("nancumsum", replaced(work, x, 0), axis, null);
    }
  }

  /** It finds the extreme first, since no stand-in for NaN loses to an infinity. */
  public static Tensor index(String function, Extremes extreme, Tensor x, Axes axes) {
    ReductionCall.requireElements(function, x, axes);
    if (!Kind.isFloating(x.dtype())) {
      return extreme.index(x, axes);
    }
    try (Algebra work = new Algebra()) {
      Tensor best = work.own(extreme.valueSkippingNan(x, axes.keepdims()));
      if (work.any(work.apply(FloatingPoint.ISNAN, best))) {
        throw new IllegalArgumentException(
            function
                + ": a slice of shape "
                + x.shape()
                + " along "
                + axes
                + " is all NaN, so it has no index to give; fill it first, with nanToNum");
      }
      return Extremes.MAX.index(work.isEqual(x, best), axes);
    }
  }

  private static Tensor replaced(Algebra work, Tensor x, int identity) {
    return Kind.isFloating(x.dtype())
        ? work.where(work.apply(FloatingPoint.ISNAN, x), identity, x)
        : x;
  }
}
