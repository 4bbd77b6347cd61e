package org.ndcl.internal.ops.host;

import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.FloatingPoint;
import org.ndcl.internal.ops.reduce.Extremes;
import org.ndcl.internal.ops.reduce.Moments;
import org.ndcl.internal.ops.reduce.Sums;
import org.ndcl.internal.tracking.Tracking;

/** One line of text about an array: what it is, and the range of its elements. */
public final class Summary {
  private Summary() {}

  public static String of(Tensor x) {
    if (x.isReleased()) {
      return Printing.format(x);
    }
    String heading = x.dtype() + " " + x.shape() + " on " + x.backend().id();
    return x.size() == 0 ? heading + ": empty" : heading + Tracking.untracked(() -> statistics(x));
  }

  private static String statistics(Tensor x) {
    try (Temporaries owner = new Temporaries()) {
      boolean needsSingle = !Kind.isFloating(x.dtype()) && !x.backend().supports(DType.FLOAT64);
      Tensor terms = needsSingle ? owner.as(x, DType.FLOAT32) : x;
      Tensor nans = owner.own(FloatingPoint.ISNAN.apply(Planner.materialize(x)));
      return (": min " + Printing.format(owner.own(Extremes.MIN.valueSkippingNan(x, Axes.ALL))))
          + (", mean " + Printing.format(owner.own(Moments.nanmean(terms, Axes.ALL))))
          + (", max " + Printing.format(owner.own(Extremes.MAX.valueSkippingNan(x, Axes.ALL))))
          + (", NaNs " + ElementReads.getLong(owner.own(Sums.countNonzero(nans, Axes.ALL))));
    }
  }
}
