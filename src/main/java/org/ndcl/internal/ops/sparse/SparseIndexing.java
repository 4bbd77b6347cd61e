package org.ndcl.internal.ops.sparse;

import java.util.Objects;
import org.ndcl.core.DType;
import org.ndcl.core.Index;
import org.ndcl.core.SearchSide;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Slicing;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.elementwise.Comparisons;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.index.IndexArrays;

/** Selects some rows of a sparse matrix, and some columns of those. */
public final class SparseIndexing {
  private static final String NAME = "get";

  /** The positions that an index selects on one axis. */
  private sealed interface Picks {
    long count();
  }

  private record Slice(long start, long step, long count) implements Picks {}

  private record Listed(Tensor positions, long count) implements Picks {}

  private SparseIndexing() {}

  public static Csr get(Csr a, Object rowIndex, Object columnIndex) {
    try (EntryLists lists = new EntryLists(NAME)) {
      Picks rows = picks(a, rowIndex, 0, lists);
      Picks columns = picks(a, columnIndex, 1, lists);
      Csr band = lists.own(rows(a, rows, lists));
      return columns.equals(new Slice(0, 1, a.columns()))
          ? band.with(band.data())
          : columns(band, columns, lists);
    }
  }

  /** The rows from {@code start} up to {@code stop}, at a cost that follows their own entries. */
  static Csr band(Csr a, long start, long stop, EntryLists lists) {
    long first = ElementReads.getLong(a.indptr(), start);
    long end = ElementReads.getLong(a.indptr(), stop);
    Tensor indices = lists.owner.slice(a.indices(), 0, first, end);
    Tensor data = lists.owner.slice(a.data(), 0, first, end);
    boolean isAll = end - first == a.nnz();
    // A view of a part would keep the whole in memory.
    return Csr.of(
        a.shape().with(0, stop - start),
        lists.affine(lists.owner.slice(a.indptr(), 0, start, stop + 1), 1, -first),
        isAll ? indices : lists.own(Copying.dense(indices, indices.dtype())),
        isAll ? data : lists.own(Copying.dense(data, data.dtype())));
  }

  /** The entries of the given rows, one row after another. */
  static EntryLists.Ranges entriesOf(Csr a, Tensor rows, EntryLists lists) {
    return lists.ranges(
        lists.take(a.indptr(), rows), lists.take(lists.withoutFirst(a.indptr()), rows));
  }

  private static Csr rows(Csr a, Picks picks, EntryLists lists) {
    Tensor rows;
    if (picks instanceof Slice slice) {
      if (slice.step == 1) {
        return band(a, slice.start, slice.start + slice.count, lists);
      }
      rows = lists.affine(lists.owner.counting(a.data(), slice.count), slice.step, slice.start);
    } else {
      rows = ((Listed) picks).positions;
    }
    EntryLists.Ranges entries = entriesOf(a, rows, lists);
    return Csr.of(
        a.shape().with(0, picks.count()),
        entries.bounds(),
        lists.take(a.indices(), entries.values()),
        lists.take(a.data(), entries.values()));
  }

  private static Csr columns(Csr a, Picks picks, EntryLists lists) {
    Tensor entries;
    Tensor columns;
    if (picks instanceof Slice slice) {
      Tensor places =
          lists.compute(
              DType.INT64,
              SparseIndexing::placeInSlice,
              a.indices(),
              slice.start,
              slice.step,
              slice.count);
      entries = lists.nonzero(lists.apply(Comparisons.GREATER_EQUAL, places, 0));
      columns = lists.take(places, entries);
    } else {
      // A column may be picked any number of times. No table has a place for each column.
      EntryLists.Sorted sorted =
          lists.sort(((Listed) picks).positions, EntryLists.bitsFor(a.columns()));
      Tensor wanted = lists.owner.as(sorted.keys(), a.indices().dtype());
      EntryLists.Ranges matches =
          lists.ranges(
              lists.search(wanted, a.indices(), SearchSide.LEFT),
              lists.search(wanted, a.indices(), SearchSide.RIGHT));
      entries = matches.segments();
      columns = lists.take(sorted.order(), matches.values());
    }
    Tensor rows = lists.take(lists.rowsOf(a), entries);
    Shape shape = a.shape().with(1, picks.count());
    return new Entries(shape, rows, columns, lists.take(a.data(), entries)).summed(lists);
  }

  /** For a column, a start, a step and a count: negative unless the slice has the column. */
  private static Term placeInSlice(Term[] in) {
    Term distance = in[0].minus(in[1]);
    Term place = distance.over(in[2]);
    Term isInside = place.times(in[2]).isEqual(distance).and(place.isLess(in[3]));
    return isInside.select(place, place.constant(-1));
  }

  private static Picks picks(Csr a, Object index, int axis, EntryLists lists) {
    Objects.requireNonNull(index, "get: an index is null");
    if (index instanceof String || index instanceof Index || index instanceof Number) {
      return slice(a.shape(), index, axis);
    }
    long length = a.shape().get(axis);
    Tensor given = IndexArrays.integersOrMask(NAME, a.data(), index, lists.owner);
    boolean isMask = given.dtype() == DType.BOOL;
    if (isMask && given.shape().equals(Shape.of(length))) {
      Tensor positions = lists.nonzero(given);
      return new Listed(positions, positions.size());
    }
    // What NumPy's ix_ makes has a second axis.
    if (isMask || given.ndim() > 2 || (given.ndim() == 2 && given.shape().get(1 - axis) != 1)) {
      throw new IllegalArgumentException(
          "get: axis %s of shape %s takes a vector of integers or a mask of its length, not %s %s"
              .formatted(axis, a.shape(), given.dtype(), given.shape()));
    }
    IndexArrays.requireInRange(NAME, given, a.shape(), axis);
    Tensor positions =
        lists.compute(
            DType.INT64,
            in -> Formulas.isNegative(in[0]).select(in[0].plus(in[1]), in[0]),
            lists.owner.reshape(given, given.size()),
            length);
    return new Listed(positions, positions.size());
  }

  /** Slices a layout whose positions are the indices of one axis. An integer keeps its axis. */
  private static Slice slice(Shape shape, Object index, int axis) {
    Object[] terms = {Index.all(), Index.all()};
    terms[axis] = index;
    Layout view = Slicing.apply(NAME, new Layout(shape, new long[] {1 - axis, axis}, 0), terms);
    if (view.ndim() > 2) {
      throw new IllegalArgumentException("get: a sparse array has two axes, and takes no " + index);
    }
    long count = view.ndim() == 1 ? 1 : view.shape().get(axis);
    return new Slice(count == 0 ? 0 : view.offset(), count < 2 ? 1 : view.stride(axis), count);
  }
}
