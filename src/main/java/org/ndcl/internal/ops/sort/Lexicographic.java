package org.ndcl.internal.ops.sort;

import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.SortDirection;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.arrange.Splitting;
import org.ndcl.internal.ops.elementwise.Comparisons;
import org.ndcl.internal.ops.index.Gathering;
import org.ndcl.internal.ops.reduce.Sums;

/** Orders by several keys, with a stable sort for each, from the least significant. */
public final class Lexicographic {
  private static final String FUNCTION = "lexsort";

  /**
   * How many leading columns {@link #orderOfRows} tries first, and the factor for each next try.
   */
  private static final int COLUMN_STEP = 8;

  private Lexicographic() {}

  /** The keys lie along the first axis. */
  public static Tensor order(Tensor keys, int axis) {
    if (keys.ndim() < 2) {
      throw new IllegalArgumentException(
          FUNCTION + ": shape " + keys.shape() + " is no stack of keys; for one key, use argsort");
    }
    try (Algebra work = new Algebra()) {
      return order(work.own(Splitting.unstack(keys, 0)), axis);
    }
  }

  /** The last key is the most significant. */
  public static Tensor order(List<Tensor> keys, int axis) {
    if (keys.isEmpty()) {
      throw new IllegalArgumentException(FUNCTION + ": there are no keys; give at least one");
    }
    Tensor first = keys.get(0);
    for (Tensor key : keys) {
      Devices.requireSame(FUNCTION, first, key);
      if (!key.shape().equals(first.shape())) {
        throw new IllegalArgumentException(
            FUNCTION
                + ": keys have the shapes "
                + first.shape()
                + " and "
                + key.shape()
                + "; give all one shape");
      }
    }
    int along = AxisLists.normalize(FUNCTION, axis, first.ndim());
    Tensor order = Sorting.argsort(first, Axes.of(along), SortDirection.ASCENDING);
    for (Tensor key : keys.subList(1, keys.size())) {
      try (Tensor before = order;
          Tensor arranged = Gathering.takeAlongAxisUnchecked(FUNCTION, key, before, along);
          Tensor moves = Sorting.argsort(arranged, Axes.of(along), SortDirection.ASCENDING)) {
        order = Gathering.takeAlongAxisUnchecked(FUNCTION, before, moves, along);
      }
    }
    return order;
  }

  /**
   * The order of a matrix's rows, by their first column, then their second, and so on. A few
   * columns usually settle it, so more are taken only while rows that tie in those are unequal.
   */
  static Tensor orderOfRows(Tensor rows, Temporaries owner) {
    long count = rows.shape().get(0);
    long width = rows.shape().get(1);
    if (rows.size() == 0) {
      return owner.counting(rows, count);
    }
    for (long columns = COLUMN_STEP; ; columns *= COLUMN_STEP) {
      try (Algebra work = new Algebra()) {
        Tensor leading = work.slice(rows, 1, 0, Math.min(columns, width));
        Tensor order = owner.own(order(work.flip(work.transposed(leading), 0), 0));
        if (columns >= width) {
          return order;
        }
        Tensor sorted = work.take(rows, order);
        Tensor upper = work.slice(sorted, 0, 0, count - 1);
        Tensor lower = work.slice(sorted, 0, 1, count);
        Tensor differs = work.apply(Comparisons.NOT_EQUAL, upper, lower);
        // NaN differs from itself, but ties in a sort.
        Tensor decides = work.slice(work.isLess(upper, lower), 1, 0, columns);
        Tensor isUnequal = work.own(Sums.any(differs, Axes.of(1)));
        if (!work.any(work.isLess(work.own(Sums.any(decides, Axes.of(1))), isUnequal))) {
          return order;
        }
      }
    }
  }
}
