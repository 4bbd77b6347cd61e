package org.ndcl.internal.ops.sort;

import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Initial;
import org.ndcl.core.SearchSide;
import org.ndcl.core.Shape;
import org.ndcl.core.SortDirection;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.arrange.Differences;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.Comparisons;
import org.ndcl.internal.ops.elementwise.Operands;
import org.ndcl.internal.ops.index.Gathering;
import org.ndcl.internal.ops.index.JavaIndexing;
import org.ndcl.internal.ops.index.Nonzero;
import org.ndcl.internal.ops.index.Scattering;
import org.ndcl.internal.ops.reduce.Scans;

/**
 * The {@code unique} functions and {@code isin}. All work by sorting, and no NaN equals another.
 */
public final class Sets {
  private static final String UNIQUE = "unique";
  private static final Axes ALONG = Axes.of(0);

  private Sets() {}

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

  private static Tensor take(Tensor vector, Tensor indices, Temporaries owner) {
    return owner.own(Gathering.takeUnchecked(UNIQUE, vector, indices, 0));
  }

  /**
   * The runs of equal elements in a sorted vector: whether each element starts one, and which do.
   */
  private record Runs(Tensor sorted, Tensor isStart, Tensor starts, Temporaries owner) {
    static Runs of(Tensor sorted, Temporaries owner) {
      long size = sorted.size();
      Tensor isStart = owner.filled(sorted, sorted.shape(), new Scalar(DType.BOOL, 1, 0));
      if (size > 1) {
        Tensor differs =
            owner.own(
                Comparisons.NOT_EQUAL.apply(
                    owner.slice(sorted, 0, 1, size), owner.slice(sorted, 0, 0, size - 1)));
        Planner.assign(UNIQUE, owner.slice(isStart, 0, 1, size), differs);
      }
      return new Runs(sorted, isStart, owner.own(Nonzero.flat(isStart)), owner);
    }

    Tensor values() {
      return take(sorted, starts, owner);
    }

    Tensor counts() {
      return owner.own(Differences.diff(starts, 1, ALONG, null, sorted.size()));
    }

    /** The number of each element's run, at the place where the element was before the sort. */
    Tensor inverse(Tensor order, Shape shape) {
      Tensor begun = owner.own(Scans.cumulativeSum(isStart, ALONG, null, Initial.EXCLUDED));
      Tensor numbers = owner.own(Arithmetic.SUBTRACT.apply(begun, 1));
      Tensor inverse = owner.allocate(sorted, DType.INT64, sorted.shape());
      if (JavaIndexing.canWrite(inverse, null)) {
        JavaIndexing.scatter(UNIQUE, inverse, order, numbers, null);
      } else {
        Scattering.set(UNIQUE, inverse, Scattering.Places.in(inverse, order, true), numbers);
      }
      return owner.reshape(inverse, shape.toArray());
    }
  }
}
