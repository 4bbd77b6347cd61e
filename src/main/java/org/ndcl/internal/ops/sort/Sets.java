package org.ndcl.internal.ops.sort;

import java.util.List;
import java.util.function.BinaryOperator;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Initial;
import org.ndcl.core.SearchSide;
import org.ndcl.core.Shape;
import org.ndcl.core.SortDirection;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.arrange.Differences;
import org.ndcl.internal.ops.arrange.Joining;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.Comparisons;
import org.ndcl.internal.ops.elementwise.Logic;
import org.ndcl.internal.ops.elementwise.Operands;
import org.ndcl.internal.ops.index.Gathering;
import org.ndcl.internal.ops.index.JavaIndexing;
import org.ndcl.internal.ops.index.Nonzero;
import org.ndcl.internal.ops.index.Scattering;
import org.ndcl.internal.ops.reduce.Scans;
import org.ndcl.internal.ops.reduce.Sums;

/**
 * The {@code unique} functions and operations on sets. All work by sorting. No NaN equals another,
 * but {@code unique} and what is built on it keep only one.
 */
public final class Sets {
  private static final String UNIQUE = "unique";
  private static final Axes ALONG = Axes.of(0);

  private Sets() {}

  public static Tensor unique(Tensor x) {
    try (Algebra work = new Algebra()) {
      Tensor sorted = sorted(x, work.owner());
      // NaN sorts last, so each but the first follows another.
      Runs runs =
          Runs.of(
              sorted,
              (before, next) ->
                  work.apply(
                      Logic.AND,
                      work.isEqual(before, before),
                      work.apply(Comparisons.NOT_EQUAL, before, next)),
              work.owner());
      return Temporaries.keep(runs.values());
    }
  }

  public static Tensor unique(Tensor x, int axis) {
    int along = AxisLists.normalize(UNIQUE, axis, x.ndim());
    if (x.ndim() == 1) {
      return unique(x);
    }
    try (Temporaries owner = new Temporaries()) {
      return Gathering.takeUnchecked(UNIQUE, x, Slices.of(x, along, owner).firsts(), along);
    }
  }

  public static List<Tensor> uniqueAll(Tensor x, int axis) {
    int along = AxisLists.normalize("uniqueAll", axis, x.ndim());
    try (Temporaries owner = new Temporaries()) {
      Slices slices = Slices.of(x, along, owner);
      Tensor firsts = slices.firsts();
      return Temporaries.keep(
          List.of(
              owner.own(Gathering.takeUnchecked(UNIQUE, x, firsts, along)),
              firsts,
              slices.runs.inverse(slices.order, slices.order.shape()),
              slices.runs.counts()));
    }
  }

  public static Tensor union(Tensor a, Tensor b) {
    Devices.requireSame("union1d", a, b);
    try (Temporaries owner = new Temporaries()) {
      List<Tensor> both = List.of(owner.reshape(a, a.size()), owner.reshape(b, b.size()));
      return unique(owner.own(Joining.along("union1d", both, 0)));
    }
  }

  public static Tensor intersection(Tensor a, Tensor b) {
    Devices.requireSame("intersect1d", a, b);
    try (Temporaries owner = new Temporaries()) {
      DType dtype = Promotion.promote(a.dtype(), b.dtype());
      Tensor values = owner.own(unique(owner.as(a, dtype)));
      return Temporaries.keep(selected(values, owner.own(isin(values, b)), owner));
    }
  }

  public static Tensor difference(Tensor a, Tensor b) {
    Devices.requireSame("setdiff1d", a, b);
    try (Temporaries owner = new Temporaries()) {
      Tensor values = owner.own(unique(a));
      Tensor isAbsent = owner.own(Logic.NOT.apply(owner.own(isin(values, b))));
      return Temporaries.keep(selected(values, isAbsent, owner));
    }
  }

  public static Tensor uniqueValues(Tensor x) {
    try (Temporaries temporaries = new Temporaries()) {
      return Temporaries.keep(Runs.of(sorted(x, temporaries), temporaries).values());
    }
  }

  public static List<Tensor> uniqueCounts(Tensor x) {
    try (Temporaries temporaries = new Temporaries()) {
      Runs runs = Runs.of(sorted(x, temporaries), temporaries);
      return Temporaries.keep(List.of(runs.values(), runs.counts()));
    }
  }

  public static List<Tensor> uniqueInverse(Tensor x) {
    try (Temporaries temporaries = new Temporaries()) {
      Tensor flat = temporaries.reshape(x, x.size());
      Tensor order = Sorting.orderOf(flat, temporaries);
      Runs runs = Runs.of(take(flat, order, temporaries), temporaries);
      return Temporaries.keep(List.of(runs.values(), runs.inverse(order, x.shape())));
    }
  }

  public static List<Tensor> uniqueAll(Tensor x) {
    try (Temporaries temporaries = new Temporaries()) {
      Tensor flat = temporaries.reshape(x, x.size());
      Tensor order = Sorting.orderOf(flat, temporaries);
      Runs runs = Runs.of(take(flat, order, temporaries), temporaries);
      Tensor firsts = take(order, runs.starts, temporaries);
      return Temporaries.keep(
          List.of(runs.values(), firsts, runs.inverse(order, x.shape()), runs.counts()));
    }
  }

  public static Tensor isin(Object elements, Object set) {
    try (Operands operands = Operands.of("isin", elements, set);
        Temporaries temporaries = new Temporaries()) {
      Tensor wanted = operands.asTensor(0);
      Tensor members = operands.asTensor(1);
      Devices.requireSame("isin", wanted, members);
      BinarySearch.requireComparable(members, wanted);
      if (members.size() == 0) {
        return Temporaries.keep(
            temporaries.filled(
                Promotion.resultPrototype(wanted, members),
                wanted.shape(),
                new Scalar(DType.BOOL, 0, 0)));
      }
      BinarySearch search = BinarySearch.of(members.size(), SearchSide.LEFT);
      return Elementwise.lookUp(
          "isin",
          DType.BOOL,
          List.of(temporaries.dense(sorted(members, temporaries), members.dtype())),
          (tables, in) -> {
            Value found = tables[0].at(search.place(tables[0], in[1].real(), in[0]));
            return Value.of(Comparisons.equalAcrossTypes(found, in[0]));
          },
          wanted,
          Scalar.ofLong(members.size()));
    }
  }

  private static Tensor sorted(Tensor x, Temporaries owner) {
    return owner.own(Sorting.sort(x, Axes.ALL, SortDirection.ASCENDING));
  }

  private static Tensor selected(Tensor vector, Tensor mask, Temporaries owner) {
    return take(vector, owner.own(Nonzero.flat(mask)), owner);
  }

  private static Tensor take(Tensor vector, Tensor indices, Temporaries owner) {
    return owner.own(Gathering.takeUnchecked(UNIQUE, vector, indices, 0));
  }

  /** The order of an array's slices along an axis, and the runs of equal ones in that order. */
  private record Slices(Tensor order, Runs runs) {
    static Slices of(Tensor x, int axis, Temporaries owner) {
      Tensor leading = owner.own(Views.moveaxis(x, new int[] {axis}, new int[] {0}));
      Tensor rows = owner.reshape(leading, x.shape().get(axis), x.shape().remove(axis).size());
      Tensor order = Lexicographic.orderOfRows(rows, owner);
      BinaryOperator<Tensor> differ =
          (before, next) ->
              owner.own(Sums.any(owner.own(Comparisons.NOT_EQUAL.apply(before, next)), Axes.of(1)));
      return new Slices(order, Runs.of(take(rows, order, owner), differ, owner));
    }

    Tensor firsts() {
      return take(order, runs.starts, runs.owner);
    }
  }

  /**
   * The runs of equal elements in a sorted vector, or of equal rows in a matrix: whether each
   * starts one, and which do.
   */
  private record Runs(Tensor sorted, Tensor isStart, Tensor starts, Temporaries owner) {
    static Runs of(Tensor sorted, Temporaries owner) {
      return of(
          sorted, (before, next) -> owner.own(Comparisons.NOT_EQUAL.apply(next, before)), owner);
    }

    static Runs of(Tensor sorted, BinaryOperator<Tensor> differ, Temporaries owner) {
      long size = sorted.shape().get(0);
      Tensor isStart = owner.filled(sorted, Shape.of(size), new Scalar(DType.BOOL, 1, 0));
      if (size > 1) {
        Tensor differs =
            differ.apply(owner.slice(sorted, 0, 0, size - 1), owner.slice(sorted, 0, 1, size));
        Planner.assign(UNIQUE, owner.slice(isStart, 0, 1, size), differs);
      }
      return new Runs(sorted, isStart, owner.own(Nonzero.flat(isStart)), owner);
    }

    Tensor values() {
      return take(sorted, starts, owner);
    }

    Tensor counts() {
      return owner.own(Differences.diff(starts, 1, ALONG, null, isStart.size()));
    }

    /** The number of each element's run, at the place where the element was before the sort. */
    Tensor inverse(Tensor order, Shape shape) {
      Tensor begun = owner.own(Scans.cumulativeSum(isStart, ALONG, null, Initial.EXCLUDED));
      Tensor numbers = owner.own(Arithmetic.SUBTRACT.apply(begun, 1));
      Tensor inverse = owner.allocate(sorted, DType.INT64, isStart.shape());
      if (JavaIndexing.canWrite(inverse, null)) {
        JavaIndexing.scatter(UNIQUE, inverse, order, numbers, null);
      } else {
        Scattering.set(UNIQUE, inverse, Scattering.Places.in(inverse, order, true), numbers);
      }
      return owner.reshape(inverse, shape.toArray());
    }
  }
}
