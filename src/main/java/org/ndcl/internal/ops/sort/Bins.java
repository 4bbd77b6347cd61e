package org.ndcl.internal.ops.sort;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.SearchSide;
import org.ndcl.core.Shape;
import org.ndcl.core.SortDirection;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.arrange.Differences;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.Operands;
import org.ndcl.internal.ops.index.IndexArrays;
import org.ndcl.internal.ops.index.Scattering;

/** {@code bincount}: counts elements, or sums their weights, by bin number. */
public final class Bins {
  private static final String NAME = "bincount";

  private Bins() {}

  public static Tensor count(Tensor x, @Nullable Tensor weights, long minlength) {
    Searching.requireVector(NAME, "x", x);
    requireWeights(NAME, x, weights);
    if (Kind.isFloating(x.dtype()) || (weights != null && Kind.isComplex(weights.dtype()))) {
      throw new IllegalArgumentException(
          NAME
              + ": it takes integers and real weights, not "
              + x.dtype()
              + (weights == null ? "" : " and " + weights.dtype())
              + "; histogram takes others");
    }
    IndexArrays.Range range =
        x.size() == 0 ? new IndexArrays.Range(0, -1) : IndexArrays.rangeOf(NAME, x);
    if (range.lowest() < 0 || minlength < 0 || range.highest() == Long.MAX_VALUE) {
      throw new IllegalArgumentException(
          NAME
              + ": elements and minlength must be from 0 to 2^63 - 2, but the elements run from "
              + range.lowest()
              + " to "
              + range.highest()
              + " and minlength is "
              + minlength);
    }
    try (Temporaries temporaries = new Temporaries()) {
      Tensor wide =
          weights == null ? null : temporaries.as(weights, Promotion.widest(weights.dtype()));
      return tally(
          NAME, temporaries.as(x, DType.INT64), wide, Math.max(range.highest() + 1, minlength));
    }
  }

  /**
   * The count or total weight of each bin. An INT64 bin number that is out of range is left out.
   * Weights add up in their own dtype.
   */
  public static Tensor tally(String function, Tensor numbers, @Nullable Tensor weights, long bins) {
    try (Temporaries temporaries = new Temporaries()) {
      if (weights == null && !numbers.backend().usesCpuSchedule()) {
        // A scatter would sort too, and then leave each crowded bin to one work-item.
        Tensor sorted = temporaries.own(Sorting.sort(numbers, Axes.ALL, SortDirection.ASCENDING));
        Tensor starts =
            temporaries.own(
                Searching.searchsorted(
                    sorted, temporaries.counting(numbers, bins + 1), SearchSide.LEFT));
        return Differences.diff(starts, 1, Axes.of(0), null, null);
      }
      Tensor values =
          weights != null ? weights : temporaries.filled(numbers, Shape.of(), Scalar.ofLong(1));
      Tensor totals =
          temporaries.filled(
              Promotion.resultPrototype(numbers, values),
              Shape.of(bins),
              new Scalar(values.dtype(), 0, 0));
      try (Operands operands = Operands.of(function, totals, values)) {
        Formula sum = Arithmetic.ADD.bind(operands).formula;
        Scattering.combine(
            function, totals, Scattering.Places.in(totals, numbers, false), values, sum);
      }
      return Temporaries.keep(totals);
    }
  }

  static void requireWeights(String function, Tensor x, @Nullable Tensor weights) {
    if (weights != null) {
      Devices.requireSame(function, x, weights);
      if (!weights.shape().equals(x.shape())) {
        throw new IllegalArgumentException(
            function
                + ": the weights have shape "
                + weights.shape()
                + ", and the array "
                + x.shape());
      }
    }
  }
}
