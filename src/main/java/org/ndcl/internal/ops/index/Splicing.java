package org.ndcl.internal.ops.index;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Index;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.Gaps;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Slicing;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAxis;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.arrange.Joining;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.sort.Sorting;

/** Copies of an array with slices added to one axis, or taken from it. */
public final class Splicing {
  private static final String INSERT = "insert";
  private static final String DELETE = "delete";

  private Splicing() {}

  public static Tensor delete(Tensor x, Object indices, Axes axis) {
    try (Temporaries temporaries = new Temporaries()) {
      ArrayAxis line = ArrayAxis.of(DELETE, x, axis, temporaries);
      Object[] index = {indices};
      Layout slice =
          AdvancedIndex.hasArrays(index)
              ? null
              : Slicing.apply(DELETE, Gaps.run(0, line.length()), index);
      if (slice != null && slice.isContiguous(Order.C)) {
        long start = slice.size() == 0 ? 0 : slice.offset();
        return replaced(DELETE, line, start, start + slice.size(), List.of(), temporaries);
      }
      Tensor keeps = temporaries.filled(x, Shape.of(line.length()), new Scalar(DType.BOOL, 1, 0));
      if (slice != null) {
        Indexing.set(keeps, slice, false);
      } else {
        IndexedWrites.assign(DELETE, keeps, false, index);
      }
      return Gathering.get(line.array(), along(line, keeps));
    }
  }

  public static Tensor insert(Tensor x, Object indices, Object values, Axes axis) {
    try (Temporaries temporaries = new Temporaries()) {
      ArrayAxis line = ArrayAxis.of(INSERT, x, axis, temporaries);
      Tensor places = placesOf(line, indices, temporaries);
      long length = line.length();
      IndexArrays.Range range =
          places.size() == 0 ? new IndexArrays.Range(0, 0) : IndexArrays.rangeOf(INSERT, places);
      if (range.lowest() < -length || range.highest() > length) {
        throw new IndexOutOfBoundsException(
            INSERT
                + ": index "
                + (range.highest() > length ? range.highest() : range.lowest())
                + " is out of range for an axis of length "
                + length
                + "; give one from "
                + -length
                + " to "
                + length);
      }
      Object source = Indexing.source(INSERT, x, values, temporaries);
      long count = places.size();
      if (count == 1 && source instanceof Tensor given) {
        // One place takes any number of slices. A scalar index lists them along the first axis.
        Tensor raised = temporaries.own(Views.withLeadingAxes(given, line.array().ndim()));
        int[] listed = {places.ndim() == 0 ? 0 : line.axis()};
        Tensor slices = temporaries.own(Views.moveaxis(raised, listed, new int[] {line.axis()}));
        count = slices.shape().get(line.axis());
        source = slices;
      }
      Tensor added =
          temporaries.allocate(x, x.dtype(), line.array().shape().with(line.axis(), count));
      Indexing.write(INSERT, added, source);
      if (places.size() <= 1) {
        long place = range.lowest() < 0 ? range.lowest() + length : range.lowest();
        return replaced(INSERT, line, place, place, List.of(added), temporaries);
      }
      return merged(line, places, added, temporaries);
    }
  }

  /** The integers that an index stands for, as a 0-d array or a vector. */
  private static Tensor placesOf(ArrayAxis line, Object indices, Temporaries owner) {
    Tensor places =
        indices instanceof String || indices instanceof Index
            ? owner.positions(
                line.array(),
                Slicing.apply(INSERT, Gaps.run(0, line.length()), new Object[] {indices}))
            : IndexArrays.integersOrMask(INSERT, line.array(), indices, owner);
    boolean isMask = places.dtype() == DType.BOOL;
    if (places.ndim() > 1 || (isMask && places.ndim() == 0)) {
      throw new IllegalArgumentException(
          INSERT
              + ": the indices are "
              + places.dtype()
              + " of shape "
              + places.shape()
              + "; give an integer, a slice or a vector");
    }
    return isMask ? owner.own(Nonzero.flat(places)) : places;
  }

  /** A copy with one new slice before each place. Only the places are sorted. */
  private static Tensor merged(ArrayAxis line, Tensor places, Tensor added, Temporaries owner) {
    Tensor x = line.array();
    long length = line.length() + places.size();
    Tensor positive = IndexArrays.distances(INSERT, places, Gaps.run(0, line.length()), 0, owner);
    Tensor order = Sorting.orderOf(positive, owner);
    Tensor sorted = owner.own(Gathering.takeUnchecked(INSERT, positive, order, 0));
    Tensor targets = owner.own(Arithmetic.ADD.apply(sorted, owner.counting(x, places.size())));
    Tensor isOld = owner.filled(x, Shape.of(length), new Scalar(DType.BOOL, 1, 0));
    IndexedWrites.assign(INSERT, isOld, false, targets);
    Tensor result = owner.allocate(x, x.dtype(), x.shape().with(line.axis(), length));
    Tensor inOrder = owner.own(Gathering.takeUnchecked(INSERT, added, order, line.axis()));
    IndexedWrites.assign(INSERT, result, inOrder, along(line, targets));
    IndexedWrites.assign(INSERT, result, x, along(line, isOld));
    return Temporaries.keep(result);
  }

  /** The index that applies an array to the line's axis. */
  private static Object[] along(ArrayAxis line, Tensor array) {
    Object[] index = new Object[line.axis() + 1];
    Arrays.fill(index, Index.all());
    index[line.axis()] = array;
    return index;
  }

  /** A copy with some arrays in place of the slices from {@code start} up to {@code stop}. */
  private static Tensor replaced(
      String function,
      ArrayAxis line,
      long start,
      long stop,
      List<Tensor> middle,
      Temporaries owner) {
    List<Tensor> parts = new ArrayList<>(middle);
    parts.add(0, owner.slice(line.array(), line.axis(), 0, start));
    parts.add(owner.slice(line.array(), line.axis(), stop, line.length()));
    return Joining.along(function, parts, line.axis());
  }
}
