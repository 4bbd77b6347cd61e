package org.ndcl.internal.ops.sort;

import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Initial;
import org.ndcl.core.Shape;
import org.ndcl.core.SortDirection;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.jvm.sort.JvmPartition;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAxis;
import org.ndcl.internal.ops.HostCall;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.Comparisons;
import org.ndcl.internal.ops.index.Gathering;
import org.ndcl.internal.ops.reduce.Scans;
import org.ndcl.internal.tracking.Tracking;

/**
 * Partitions each row around the element that a sort would put at some rank. The elements before
 * it, those equal to it and those after it each keep their order, so all devices agree.
 *
 * <p>Java loops do it where they can reach the memory. Elsewhere a radix selection finds the
 * pivots, and one pass of a counting sort orders the elements by their side of it.
 */
public final class Partitions {
  private static final int DIGIT_BITS = 8;
  private static final int BINS = 1 << DIGIT_BITS;
  private static final Axes ALONG = Axes.of(1);

  private Partitions() {}

  public static Tensor partition(Tensor x, long kth, Axes axis) {
    return along("partition", x, kth, axis, /* indexed= */ false);
  }

  public static Tensor argpartition(Tensor x, long kth, Axes axis) {
    return along("argpartition", x, kth, axis, /* indexed= */ true);
  }

  /**
   * Whether sorting the rows of a matrix is the only way to select from them, or the quickest: a
   * kernel sorts a row that is shorter than its bins would be in one launch.
   */
  static boolean needsSort(Tensor rows) {
    return Kind.isComplex(rows.dtype()) || (rows.shape().get(1) < BINS && !suitsJava(rows));
  }

  /** The first {@code kept} positions of each partitioned row of an untracked real matrix. */
  static Tensor order(
      String function, Tensor rows, long rank, boolean descending, long kept, Temporaries owner) {
    if (suitsJava(rows)) {
      return inJava(rows, rank, descending, /* indexed= */ true, kept, owner);
    }
    Tensor keys = Planner.materialize(OrderKeys.of(function, rows, descending, owner));
    Tensor pivots =
        needsSort(rows)
            ? owner.slice(
                owner.own(Sorting.sort(keys, ALONG, SortDirection.ASCENDING)), 1, rank, rank + 1)
            : byDigits(function, keys, rank, owner);
    Tensor sides =
        owner.derive(
            function,
            DType.UINT8,
            in ->
                in[1].isLess(in[0]).to(DType.UINT8).plus(in[0].isLess(in[1]).not().to(DType.UINT8)),
            keys,
            pivots);
    return owner.slice(Sorting.orderOf(sides, 2, owner), 1, 0, kept);
  }

  private static Tensor along(String function, Tensor x, long kth, Axes axis, boolean indexed) {
    try (Temporaries owner = new Temporaries()) {
      ArrayAxis line = ArrayAxis.of(function, x, axis, owner);
      long length = line.length();
      if (x.size() == 0) {
        return Temporaries.keep(
            owner.allocate(x, indexed ? DType.INT64 : x.dtype(), line.array().shape()));
      }
      if (kth < -length || kth >= length) {
        throw new IllegalArgumentException(
            function
                + ": kth is "
                + kth
                + ", and the axis has "
                + length
                + " elements; give "
                + -length
                + " to "
                + (length - 1));
      }
      long rank = Math.floorMod(kth, length);
      Tensor rows = line.rows(owner);
      Tensor result;
      if (Kind.isComplex(x.dtype())) {
        result = Sorting.along(function, rows, ALONG, SortDirection.ASCENDING, indexed);
        owner.own(result);
      } else if (!indexed && !Tracking.sees(x) && suitsJava(rows)) {
        result = owner.as(inJava(rows, rank, false, false, length, owner), x.dtype());
      } else {
        Tensor order = Tracking.untracked(() -> order(function, rows, rank, false, length, owner));
        result =
            indexed ? order : owner.own(Gathering.takeAlongAxisUnchecked(function, rows, order, 1));
      }
      return Temporaries.keep(line.fromRows(result, owner));
    }
  }

  static boolean suitsJava(Tensor rows) {
    return rows.shape().get(1) <= JvmPartition.MAX_LENGTH && HostCall.canReach(rows);
  }

  private static Tensor inJava(
      Tensor rows, long rank, boolean descending, boolean indexed, long kept, Temporaries owner) {
    Tensor dense = owner.dense(rows, OrderKeys.widened(rows.dtype()));
    Tensor result =
        owner.allocate(rows, indexed ? DType.INT64 : dense.dtype(), rows.shape().with(1, kept));
    try (HostCall call = new HostCall(rows)) {
      new JvmPartition(
              call.open(dense),
              dense.layout().offset(),
              dense.dtype(),
              (int) rows.shape().get(1),
              (int) rank,
              descending,
              indexed,
              call.open(result),
              (int) kept)
          .run(rows.shape().get(0));
    }
    return result;
  }

  /**
   * The key of some rank in each row, as a column. It is found a digit at a time from the highest,
   * by counting the keys that have the digits so far.
   */
  private static Tensor byDigits(String function, Tensor keys, long rank, Temporaries owner) {
    DType type = keys.dtype();
    Shape column = keys.shape().with(1, 1);
    Tensor pivots = owner.filled(keys, column, new Scalar(type, 0, 0));
    Tensor ranks = owner.filled(keys, column, Scalar.ofLong(rank));
    Tensor firstBins = owner.positions(keys, new Layout(column, new long[] {BINS, 0}, 0));
    for (int shift = type.itemSize() * Byte.SIZE - DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
      try (Algebra round = new Algebra()) {
        Scalar count = new Scalar(type, shift, 0);
        Tensor numbers =
            round
                .owner()
                .derive(function, DType.INT64, Partitions::bin, keys, pivots, count, firstBins);
        Tensor totals = round.own(Bins.tally(function, numbers, null, column.size() * BINS));
        Tensor bins = round.reshape(totals, column.size(), BINS);
        Tensor upTo = round.own(Scans.cumulativeSum(bins, ALONG, null, Initial.EXCLUDED));
        Tensor isPassed = round.apply(Comparisons.LESS_EQUAL, upTo, ranks);
        Tensor digits = round.as(round.sum(isPassed, ALONG.keepdims()), type);
        Tensor passed = round.sum(round.where(isPassed, bins, 0), ALONG.keepdims());
        pivots =
            owner.derive(
                function,
                type,
                in -> in[0].or(in[1].apply(Op.SHIFT_LEFT, in[2])),
                pivots,
                digits,
                count);
        ranks = owner.own(Arithmetic.SUBTRACT.apply(ranks, passed));
        Planner.materialize(pivots);
        Planner.materialize(ranks);
      }
    }
    return pivots;
  }

  /** From a key, its pivot so far, a shift and its row's first bin. It is -1 for another prefix. */
  private static Term bin(Term[] in) {
    Term digit = in[0].xor(in[1]).apply(Op.SHIFT_RIGHT, in[2]);
    return digit
        .isLess(digit.constant(BINS))
        .select(in[3].plus(digit.to(DType.INT64)), in[3].constant(-1));
  }
}
