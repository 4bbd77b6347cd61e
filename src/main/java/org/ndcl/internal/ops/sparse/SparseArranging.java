package org.ndcl.internal.ops.sparse;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Lengths;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.Comparisons;

/** Moves a sparse matrix's entries: transposes, stacks, and dense copies. */
public final class SparseArranging {
  private SparseArranging() {}

  public static Csr transpose(Csr a) {
    try (EntryLists lists = new EntryLists("transpose")) {
      return new Entries(a.shape().swap(0, 1), a.indices(), lists.rowsOf(a), a.data())
          .groupedByRows(lists);
    }
  }

  public static Tensor toDense(Csr a) {
    try (EntryLists lists = new EntryLists("toDense")) {
      Tensor places = lists.affine(lists.rowsOf(a), a.columns(), a.indices());
      Tensor flat = lists.spread(a.data(), places, a.shape().size());
      return flat.view(Layout.contiguous(a.shape(), Order.C));
    }
  }

  public static Tensor diagonal(Csr a, long k) {
    try (EntryLists lists = new EntryLists("diagonal")) {
      Tensor rows = lists.rowsOf(a);
      Tensor offsets = lists.affine(rows, -1, a.indices());
      Tensor entries = lists.nonzero(lists.apply(Comparisons.EQUAL, offsets, k));
      Tensor places = lists.take(k >= 0 ? rows : a.indices(), entries);
      long length = SparseCreation.diagonalLength(a.shape(), k);
      return Temporaries.keep(lists.spread(lists.take(a.data(), entries), places, length));
    }
  }

  public static Csr vstack(List<Csr> blocks) {
    try (EntryLists lists = new EntryLists("Sparse.vstack")) {
      Shape shape = stackedShape(lists.function, blocks, 0);
      List<Tensor> bounds =
          new ArrayList<>(List.of(lists.zeros(blocks.get(0).data(), DType.INT64, 1)));
      long entries = 0;
      for (Csr block : blocks) {
        bounds.add(lists.affine(lists.withoutFirst(block.indptr()), 1, entries));
        entries += block.nnz();
      }
      return Csr.of(
          shape,
          lists.concat(bounds),
          lists.concat(blocks.stream().map(Csr::indices).toList()),
          lists.concat(blocks.stream().map(Csr::data).toList()));
    }
  }

  public static Csr hstack(List<Csr> blocks) {
    try (EntryLists lists = new EntryLists("Sparse.hstack")) {
      Shape shape = stackedShape(lists.function, blocks, 1);
      List<Entries> parts = new ArrayList<>();
      long left = 0;
      for (Csr block : blocks) {
        Tensor columns = lists.affine(block.indices(), 1, left);
        parts.add(new Entries(shape, lists.rowsOf(block), columns, block.data()));
        left += block.columns();
      }
      return Entries.join(shape, parts, lists).groupedByRows(lists);
    }
  }

  private static Shape stackedShape(String function, List<Csr> blocks, int axis) {
    if (blocks.isEmpty()) {
      throw new IllegalArgumentException(function + ": give at least one sparse array");
    }
    Csr first = blocks.get(0);
    long length = 0;
    for (Csr block : blocks) {
      Devices.requireSame(function, first.data(), block.data());
      if (block.shape().get(1 - axis) != first.shape().get(1 - axis)) {
        throw new IllegalArgumentException(
            "%s: shapes %s and %s must have the same number of %s"
                .formatted(function, first.shape(), block.shape(), axis == 0 ? "columns" : "rows"));
      }
      length = Lengths.sum(function, length, block.shape().get(axis));
    }
    return first.shape().with(axis, length);
  }
}
