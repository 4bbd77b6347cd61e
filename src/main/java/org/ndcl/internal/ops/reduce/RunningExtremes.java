package org.ndcl.internal.ops.reduce;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.grad.IndexRules;
import org.ndcl.internal.grad.ReductionRules;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAxis;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.sort.OrderKeys;
import org.ndcl.internal.ops.sort.Searching;
import org.ndcl.internal.tracking.Tracking;

/** Running maxima and minima, as the running maxima of keys. A null axis is one not named. */
public final class RunningExtremes {
  private RunningExtremes() {}

  public static Tensor max(Tensor x, @Nullable Axes axis) {
    return along("cumulativeMax", x, axis, /* descending= */ false);
  }

  public static Tensor min(Tensor x, @Nullable Axes axis) {
    return along("cumulativeMin", x, axis, /* descending= */ true);
  }

  private static Tensor along(String function, Tensor x, @Nullable Axes axis, boolean descending) {
    Searching.requireReal(function, "the elements", x);
    try (Algebra work = new Algebra()) {
      Temporaries owner = work.owner();
      ArrayAxis line = Scans.line(function, x, axis, owner);
      Tensor values =
          Tracking.untracked(
              () -> {
                Tensor keys = OrderKeys.reversible(function, line.array(), descending, owner);
                Tensor highest = work.own(Scans.maxima(keys, line.axis()));
                return OrderKeys.elements(function, highest, x.dtype(), descending, owner);
              });
      if (!Tracking.sees(x)) {
        return Temporaries.keep(values);
      }
      Tensor sources = Tracking.untracked(() -> sources(work, line, values));
      return IndexRules.along(line.array(), sources, line.axis(), () -> Temporaries.keep(values));
    }
  }

  /** The position of the latest element that is each running extreme. */
  private static Tensor sources(Algebra work, ArrayAxis line, Tensor extremes) {
    long[] strides = new long[extremes.ndim()];
    strides[line.axis()] = 1;
    Tensor positions = work.owner().positions(extremes, new Layout(extremes.shape(), strides, 0));
    Tensor records = work.where(ReductionRules.attains(work, line.array(), extremes), positions, 0);
    return work.as(
        work.own(Scans.maxima(work.as(records, DType.UINT64), line.axis())), DType.INT64);
  }
}
