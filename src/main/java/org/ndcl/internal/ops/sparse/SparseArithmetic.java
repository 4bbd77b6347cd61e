package org.ndcl.internal.ops.sparse;

import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.SearchSide;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.ElementFunction;
import org.ndcl.internal.ops.index.IndexArrays;
import org.ndcl.internal.ops.reduce.ArrayComparisons;
import org.ndcl.internal.ops.reduce.HostPredicates;
import org.ndcl.internal.ops.reduce.Sums;
import org.ndcl.internal.ops.sort.Bins;
import org.ndcl.internal.tracking.Tracking;

/** Element-wise arithmetic on sparse matrices, and their sums along axes. */
public final class SparseArithmetic {
  private SparseArithmetic() {}

  /** Applies a function that gives zero for two zeros, wherever either matrix has an entry. */
  public static Csr combine(ElementFunction operation, Csr a, Csr b) {
    String function = operation.name();
    Devices.requireSame(function, a.data(), b.data());
    if (!a.shape().equals(b.shape())) {
      throw new IllegalArgumentException(
          "%s: two sparse arrays must have one shape, not %s and %s"
              .formatted(function, a.shape(), b.shape()));
    }
    try (EntryLists lists = new EntryLists(function)) {
      List<Csr> both = inSamePlaces(function, a, b, lists.owner);
      Tensor values = lists.apply(operation, both.get(0).data(), both.get(1).data());
      return withoutZeros(lists.own(both.get(0).with(values)), lists);
    }
  }

  /** Two matrices of one shape, each with zeros stored where only the other has an entry. */
  public static List<Csr> inSamePlaces(String function, Csr a, Csr b, Temporaries owner) {
    if (a.nnz() == b.nnz()
        && ArrayComparisons.arrayEqual(a.indptr(), b.indptr(), false)
        && ArrayComparisons.arrayEqual(a.indices(), b.indices(), false)) {
      return List.of(a, b);
    }
    try (EntryLists lists = new EntryLists(function)) {
      Entries.Places union =
          Entries.Places.of(
              a.shape(),
              lists.concat(List.of(lists.rowsOf(a), lists.rowsOf(b))),
              lists.concat(List.of(a.indices(), b.indices())),
              lists);
      Tensor left = lists.concat(List.of(a.data(), lists.zeros(a.data(), a.dtype(), b.nnz())));
      Tensor right = lists.concat(List.of(lists.zeros(b.data(), b.dtype(), a.nnz()), b.data()));
      Csr first = union.with(union.sum(left, lists), lists).ownedBy(owner);
      return List.of(first, first.with(union.sum(right, lists)).ownedBy(owner));
    }
  }

  /** Multiplies the stored entries by a scalar, or by an array that broadcasts to the shape. */
  public static Csr scale(Csr a, Object factor) {
    try (EntryLists lists = new EntryLists("multiply")) {
      Object factors =
          JavaScalars.typeOf(factor) != null
              ? factor
              : atEntries(
                  a, IndexArrays.onDeviceOf(lists.function, a.data(), factor, lists.owner), lists);
      return a.with(lists.apply(Arithmetic.MULTIPLY, a.data(), factors));
    }
  }

  public static Tensor sum(Csr a, Axes axes) {
    int[] summed = AxisLists.normalize("sum", axes.toArray(2), 2);
    DType dtype = Sums.widened(a.dtype());
    try (EntryLists lists = new EntryLists("sum")) {
      Tensor sums =
          switch (summed.length) {
            case 0 -> lists.owner.as(lists.own(SparseArranging.toDense(a)), dtype);
            case 2 -> lists.own(Sums.sum(a.data(), Axes.ALL, null));
            default ->
                summed[0] == 1
                    ? lists.own(SegmentSums.of(a.data(), a.indptr(), dtype))
                    : sumByColumns(a, a.data(), dtype, lists);
          };
      long[] kept = a.shape().toArray();
      for (int axis : summed) {
        kept[axis] = 1;
      }
      return axes.isKept() ? Views.reshape(sums, kept) : Temporaries.keep(sums);
    }
  }

  /** For each column, the sum of its entries' terms. */
  static Tensor sumByColumns(Csr a, Tensor terms, DType dtype, EntryLists lists) {
    Backend device = terms.backend();
    if (device.usesCpuSchedule() && device.supports(DType.FLOAT64)) {
      // Adding in place spares the sort, and the widest type keeps a long column accurate.
      DType widest = Kind.isFloating(dtype) ? Promotion.widest(dtype) : DType.INT64;
      Tensor weights = lists.owner.as(terms, widest);
      return lists.owner.as(
          lists.own(Bins.tally(lists.function, a.indices(), weights, a.columns())), dtype);
    }
    EntryLists.Sorted sorted = lists.sort(a.indices(), EntryLists.bitsFor(a.columns()));
    Tensor bounds = lists.boundsOf(sorted.keys(), a.columns());
    return lists.own(SegmentSums.of(lists.take(terms, sorted.order()), bounds, dtype));
  }

  /** The matrix without the entries that are zero, unless a gradient may need them. */
  static Csr withoutZeros(Csr a, EntryLists lists) {
    if (Tracking.sees(a.data()) || HostPredicates.isAllTrue(Temporaries.keep(a.data()))) {
      return a.with(a.data());
    }
    Tensor kept = lists.nonzero(a.data());
    return Csr.of(
        a.shape(),
        lists.search(kept, a.indptr(), SearchSide.LEFT),
        lists.take(a.indices(), kept),
        lists.take(a.data(), kept));
  }

  /** The elements of a broadcast array at the matrix's entries: a vector, or one for all. */
  private static Tensor atEntries(Csr a, Tensor dense, EntryLists lists) {
    Layout distinct =
        Broadcasting.stretch(lists.function, dense.layout(), a.shape()).withoutRepeats();
    long rows = distinct.shape().get(0);
    long columns = distinct.shape().get(1);
    Tensor flat = lists.owner.reshape(lists.owner.view(dense, distinct), distinct.size());
    if (flat.size() == 1) {
      return flat;
    }
    if (rows == 1) {
      return lists.take(flat, a.indices());
    }
    Tensor ofEntries = lists.rowsOf(a);
    return lists.take(
        flat, columns == 1 ? ofEntries : lists.affine(ofEntries, columns, a.indices()));
  }
}
