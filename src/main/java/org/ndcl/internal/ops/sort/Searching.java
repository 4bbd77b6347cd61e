package org.ndcl.internal.ops.sort;

import java.util.List;
import java.util.Objects;
import org.ndcl.core.ClosedSide;
import org.ndcl.core.DType;
import org.ndcl.core.SearchSide;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.Comparisons;
import org.ndcl.internal.ops.elementwise.ElementFunction;
import org.ndcl.internal.ops.elementwise.Operands;
import org.ndcl.internal.ops.index.Gathering;
import org.ndcl.internal.ops.index.IndexArrays;
import org.ndcl.internal.ops.reduce.HostPredicates;

/** Finds the places of values in sorted vectors. */
public final class Searching {
  private static final String NAME = "searchsorted";

  private Searching() {}

  public static Tensor searchsorted(Tensor sorted, Object values, SearchSide side) {
    Objects.requireNonNull(side, "side");
    requireVector(NAME, "the sorted array", sorted);
    try (Operands operands = Operands.of(NAME, sorted, values);
        Temporaries temporaries = new Temporaries()) {
      Tensor wanted = operands.asTensor(1);
      BinarySearch.requireComparable(sorted, wanted);
      if (sorted.size() == 0) {
        Devices.requireSame(NAME, sorted, wanted);
        return Temporaries.keep(
            temporaries.filled(
                Promotion.resultPrototype(sorted, wanted), wanted.shape(), Scalar.ofLong(0)));
      }
      BinarySearch search = BinarySearch.of(sorted.size(), side);
      return Elementwise.lookUp(
          NAME,
          DType.INT64,
          List.of(temporaries.dense(sorted, sorted.dtype())),
          (tables, in) -> Value.of(search.place(tables[0], in[1].real(), in[0])),
          wanted,
          Scalar.ofLong(sorted.size()));
    }
  }

  public static Tensor searchsorted(Tensor x, Object values, SearchSide side, Tensor sorter) {
    requireVector(NAME, "the searched array", x);
    if (!sorter.shape().equals(x.shape())) {
      throw new IllegalArgumentException(
          NAME + ": the sorter has shape " + sorter.shape() + ", and the array " + x.shape());
    }
    try (Temporaries temporaries = new Temporaries()) {
      IndexArrays.requireInRange(
          NAME, IndexArrays.integers(NAME, x, sorter, temporaries), x.shape(), 0);
      return searchsorted(
          temporaries.own(Gathering.takeUnchecked(NAME, x, sorter, 0)), values, side);
    }
  }

  public static Tensor digitize(Tensor x, Object bins, ClosedSide closed) {
    String function = "digitize";
    SearchSide side =
        switch (closed) {
          case LEFT -> SearchSide.RIGHT;
          case RIGHT -> SearchSide.LEFT;
        };
    try (Algebra work = new Algebra()) {
      Tensor edges = IndexArrays.onDeviceOf(function, x, bins, work.owner());
      requireVector(function, "the edges", edges);
      requireReal(function, "x", x);
      requireReal(function, "the edges", edges);
      if (allNeighbours(edges, Comparisons.LESS_EQUAL)) {
        return searchsorted(edges, x, side);
      }
      if (!allNeighbours(edges, Comparisons.GREATER_EQUAL)) {
        throw new IllegalArgumentException(
            function + ": the edges both rise and fall, or include NaN; sort them");
      }
      return Arithmetic.SUBTRACT.apply(
          edges.size(), work.own(searchsorted(work.flip(edges, 0), x, side)));
    }
  }

  /** Whether a comparison holds for each element of a vector and the next. */
  static boolean allNeighbours(Tensor vector, ElementFunction comparison) {
    try (Temporaries temporaries = new Temporaries()) {
      long size = vector.size();
      return size < 2
          || HostPredicates.holds(
              comparison,
              temporaries.slice(vector, 0, 0, size - 1),
              temporaries.slice(vector, 0, 1, size));
    }
  }

  public static void requireReal(String function, String role, Tensor x) {
    if (Kind.isComplex(x.dtype())) {
      throw new IllegalArgumentException(
          function
              + ": "
              + role
              + " must be real, not "
              + x.dtype()
              + "; use real(), imag() or abs()");
    }
  }

  public static void requireVector(String function, String role, Tensor x) {
    if (x.ndim() != 1) {
      throw new IllegalArgumentException(
          function + ": " + role + " must be a vector, not of shape " + x.shape());
    }
  }
}
