package org.ndcl.internal.ops.sparse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.ndcl.core.DType;
import org.ndcl.core.SearchSide;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Lengths;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.host.ElementReads;

/** The products of a sparse matrix with dense and sparse ones. */
public final class SparseProducts {
  private static final String NAME = "matmul";

  /** A product of two sparse matrices lists about so many of its terms at a time. */
  private static final long BATCH_TERMS = 1 << 21;

  private SparseProducts() {}

  public static Tensor matmul(Csr a, Tensor x) {
    Devices.requireSame(NAME, a.data(), x);
    requireFit(a.shape(), x.shape());
    return SegmentSums.product(a, x);
  }

  public static Tensor matmul(Tensor x, Csr a) {
    Devices.requireSame(NAME, x, a.data());
    requireFit(x.shape(), a.shape());
    try (EntryLists lists = new EntryLists(NAME)) {
      if (x.ndim() == 1) {
        DType dtype = Promotion.promote(x.dtype(), a.dtype());
        Tensor values = lists.owner.as(a.data(), Formulas.arithmeticType(dtype));
        Tensor terms = lists.apply(Arithmetic.MULTIPLY, lists.take(x, lists.rowsOf(a)), values);
        return Temporaries.keep(SparseArithmetic.sumByColumns(a, terms, dtype, lists));
      }
      Csr transposed = lists.own(SparseArranging.transpose(a));
      Tensor columns = lists.own(Views.matrixTranspose(x));
      return Views.matrixTranspose(lists.own(SegmentSums.product(transposed, columns)));
    }
  }

  /**
   * Lists the terms, and adds those of each place. There may be far more terms than entries, so it
   * takes bands of rows. One row has no more terms than {@code b} has entries.
   */
  public static Csr matmul(Csr a, Csr b) {
    Devices.requireSame(NAME, a.data(), b.data());
    requireFit(a.shape(), b.shape());
    try (EntryLists lists = new EntryLists(NAME)) {
      long[] cuts = cutIntoBands(a, b);
      if (cuts.length <= 2) {
        return multiplyRows(a, 0, a.rows(), b);
      }
      List<Csr> bands = new ArrayList<>();
      for (int i = 1; i < cuts.length; i++) {
        bands.add(lists.own(multiplyRows(a, cuts[i - 1], cuts[i], b)));
      }
      return SparseArranging.vstack(bands);
    }
  }

  public static Csr kron(Csr a, Csr b) {
    String function = "Sparse.kron";
    Devices.requireSame(function, a.data(), b.data());
    Shape shape =
        Shape.of(
            Lengths.product(function, a.rows(), b.rows()),
            Lengths.product(function, a.columns(), b.columns()));
    long entries = a.nnz() * b.nnz();
    try (EntryLists lists = new EntryLists(function)) {
      Temporaries owner = lists.owner;
      Tensor rows =
          lists.affine(owner.reshape(lists.rowsOf(a), a.nnz(), 1), b.rows(), lists.rowsOf(b));
      Tensor columns =
          lists.affine(owner.reshape(a.indices(), a.nnz(), 1), b.columns(), b.indices());
      Tensor values =
          lists.apply(Arithmetic.MULTIPLY, owner.reshape(a.data(), a.nnz(), 1), b.data());
      return new Entries(
              shape,
              owner.reshape(rows, entries),
              owner.reshape(columns, entries),
              owner.reshape(values, entries))
          .groupedByRows(lists);
    }
  }

  /** The first row of each band, and then the number of rows. */
  private static long[] cutIntoBands(Csr a, Csr b) {
    try (EntryLists lists = new EntryLists(NAME)) {
      Tensor stops = lists.take(lists.withoutFirst(b.indptr()), a.indices());
      Tensor lengths = lists.apply(Arithmetic.SUBTRACT, stops, lists.take(b.indptr(), a.indices()));
      Tensor before = lists.runningTotals(lengths);
      long batches = ElementReads.getLong(before, -1) / BATCH_TERMS;
      LongStream inner = LongStream.empty();
      if (batches > 0) {
        Tensor limits =
            lists.affine(lists.owner.counting(before, batches), BATCH_TERMS, BATCH_TERMS);
        Tensor cuts = lists.search(lists.take(before, a.indptr()), limits, SearchSide.LEFT);
        inner = Arrays.stream(ElementReads.flat(NAME, cuts, long[].class));
      }
      return LongStream.concat(inner, LongStream.of(0, a.rows())).sorted().distinct().toArray();
    }
  }

  private static Csr multiplyRows(Csr whole, long start, long stop, Csr b) {
    DType dtype = Promotion.promote(whole.dtype(), b.dtype());
    try (EntryLists lists = new EntryLists(NAME)) {
      Csr a = lists.own(SparseIndexing.band(whole, start, stop, lists));
      EntryLists.Ranges terms = SparseIndexing.entriesOf(b, a.indices(), lists);
      Tensor inB = Planner.materialize(terms.values());
      Tensor left = lists.owner.as(a.data(), Formulas.arithmeticType(dtype));
      Tensor products =
          lists.apply(
              Arithmetic.MULTIPLY, lists.take(left, terms.segments()), lists.take(b.data(), inB));
      Entries.Places places =
          Entries.Places.of(
              Shape.of(a.rows(), b.columns()),
              lists.take(lists.rowsOf(a), terms.segments()),
              lists.take(b.indices(), inB),
              lists);
      Tensor sums = lists.owner.as(places.sum(products, lists), dtype);
      return SparseArithmetic.withoutZeros(lists.own(places.with(sums, lists)), lists);
    }
  }

  private static void requireFit(Shape a, Shape b) {
    String reason = null;
    if (Math.min(a.ndim(), b.ndim()) == 0 || Math.max(a.ndim(), b.ndim()) > 2) {
      reason = "a sparse array multiplies a vector or a matrix; use multiply, or reshape a stack";
    } else if (a.get(-1) != b.get(0)) {
      reason = "the inner lengths " + a.get(-1) + " and " + b.get(0) + " must be equal";
    }
    if (reason != null) {
      throw new IllegalArgumentException(
          NAME + ": shapes " + a + " and " + b + " do not fit: " + reason);
    }
  }
}
