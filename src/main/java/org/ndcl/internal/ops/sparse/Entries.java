package org.ndcl.internal.ops.sparse;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.elementwise.Comparisons;
import org.ndcl.internal.ops.reduce.HostPredicates;

/**
 * A list of entries, and the ways to make a matrix of it. Each asks less of their order than the
 * one before, and costs more. The rows and columns are integers within the shape.
 */
record Entries(Shape shape, Tensor rows, Tensor columns, Tensor values) {
  /** The places that a list of entries has, and which entries lie in each. */
  record Places(Shape shape, Tensor keys, @Nullable Tensor order, @Nullable Tensor bounds) {
    /** Sorts the entries' places, unless they are in order and all differ. */
    static Places of(Shape shape, Tensor rows, Tensor columns, EntryLists lists) {
      int columnBits = EntryLists.bitsFor(shape.get(1));
      Tensor keys = Planner.materialize(lists.pack(rows, columns, columnBits));
      if (rise(keys, lists)) {
        return new Places(shape, keys, null, null);
      }
      EntryLists.Sorted sorted = lists.sort(keys, EntryLists.bitsFor(shape.get(0)) + columnBits);
      keys = Planner.materialize(sorted.keys());
      if (rise(keys, lists)) {
        return new Places(shape, keys, sorted.order(), null);
      }
      Tensor end = lists.owner.filled(keys, Shape.of(1), new Scalar(DType.BOOL, 1, 0));
      Tensor differs =
          lists.apply(Comparisons.LESS, lists.withoutLast(keys), lists.withoutFirst(keys));
      Tensor bounds = lists.nonzero(lists.concat(List.of(end, differs, end)));
      return new Places(shape, lists.take(keys, lists.withoutLast(bounds)), sorted.order(), bounds);
    }

    private static boolean rise(Tensor keys, EntryLists lists) {
      return keys.size() < 2
          || HostPredicates.holds(
              Comparisons.LESS, lists.withoutLast(keys), lists.withoutFirst(keys));
    }

    /** A new vector with the sum of each place's values. */
    Tensor sum(Tensor values, EntryLists lists) {
      if (order == null) {
        return lists.own(Copying.dense(values, values.dtype()));
      }
      Tensor sorted = lists.take(values, order);
      return bounds == null ? sorted : lists.own(SegmentSums.of(sorted, bounds, values.dtype()));
    }

    /** The matrix with a value in each place. */
    Csr with(Tensor values, EntryLists lists) {
      int columnBits = EntryLists.bitsFor(shape.get(1));
      return new Entries(
              shape, lists.highOf(keys, columnBits), lists.lowOf(keys, columnBits), values)
          .inOrder(lists);
    }
  }

  /** For entries that are in the matrix's own order, and whose values nobody will write. */
  Csr inOrder(EntryLists lists) {
    return Csr.of(shape, lists.boundsOf(rows, shape.get(0)), columns, values);
  }

  /** For entries whose columns rise within each row, however the rows are mixed. */
  Csr groupedByRows(EntryLists lists) {
    EntryLists.Sorted sorted = lists.sort(rows, EntryLists.bitsFor(shape.get(0)));
    Tensor order = Planner.materialize(sorted.order());
    return new Entries(shape, sorted.keys(), lists.take(columns, order), lists.take(values, order))
        .inOrder(lists);
  }

  /** For any entries. The values of one place add up in the order of the list. */
  Csr summed(EntryLists lists) {
    Places places = Places.of(shape, rows, columns, lists);
    return places.with(places.sum(values, lists), lists);
  }

  /** One list of the entries of several, which have one shape. */
  static Entries join(Shape shape, List<Entries> parts, EntryLists lists) {
    return new Entries(
        shape,
        lists.concat(parts.stream().map(Entries::rows).toList()),
        lists.concat(parts.stream().map(Entries::columns).toList()),
        lists.concat(parts.stream().map(Entries::values).toList()));
  }
}
