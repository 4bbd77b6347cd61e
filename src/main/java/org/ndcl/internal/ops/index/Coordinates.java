package org.ndcl.internal.ops.index;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.arrange.Splitting;
import org.ndcl.internal.ops.create.Creation;

/** Makes lists of index arrays, with one for each axis, and converts them to and from flat ones. */
public final class Coordinates {
  private Coordinates() {}

  public static List<Tensor> unravelIndex(Object indices, Shape shape, Order order) {
    String function = "unravelIndex";
    boolean isReversed = isReversed(function, order);
    try (Temporaries temporaries = new Temporaries()) {
      Tensor prototype = prototypeOf(function, Collections.singletonList(indices), temporaries);
      Tensor given = IndexArrays.integers(function, prototype, indices, temporaries);
      requireBelow(function, given, shape.size(), "the elements of shape " + shape);
      if (shape.ndim() == 0) {
        return List.of();
      }
      long[] lengths = shape.toArray();
      Arrays.setAll(lengths, axis -> shape.get(isReversed ? -1 - axis : axis));
      Tensor flat = temporaries.derive(function, DType.INT64, in -> in[0], given);
      List<Tensor> coordinates =
          new ArrayList<>(Nonzero.coordinates(flat, Shape.of(lengths), temporaries));
      if (isReversed) {
        Collections.reverse(coordinates);
      }
      return Temporaries.keep(coordinates);
    }
  }

  /** The coordinates are a list, or an array whose first axis stands for one. */
  public static Tensor ravelMultiIndex(Object coordinates, Shape shape, Order order) {
    String function = "ravelMultiIndex";
    Layout layout = Layout.contiguous(shape, isReversed(function, order) ? Order.F : Order.C);
    try (Temporaries temporaries = new Temporaries()) {
      List<?> items = itemsOf(function, coordinates, shape, temporaries);
      Tensor prototype = prototypeOf(function, items, temporaries);
      Object total = Scalar.ofLong(0);
      for (int axis = 0; axis < items.size(); axis++) {
        Tensor index = IndexArrays.integers(function, prototype, items.get(axis), temporaries);
        requireBelow(function, index, shape.get(axis), "axis " + axis + " of shape " + shape);
        total =
            temporaries.derive(
                function,
                DType.INT64,
                in -> in[0].plus(in[1].to(DType.INT64).times(in[2])),
                total,
                index,
                Scalar.ofLong(layout.stride(axis)));
      }
      return Temporaries.keep((Tensor) total);
    }
  }

  public static List<Tensor> ix(List<?> vectors) {
    String function = "ix";
    Views.requireDimensions(function, vectors.size());
    try (Temporaries temporaries = new Temporaries()) {
      Tensor prototype = prototypeOf(function, vectors, temporaries);
      List<Tensor> mesh = new ArrayList<>(vectors.size());
      for (Object vector : vectors) {
        Tensor given = IndexArrays.integersOrMask(function, prototype, vector, temporaries);
        if (given.ndim() != 1) {
          throw new IllegalArgumentException(
              function
                  + ": argument "
                  + mesh.size()
                  + " has shape "
                  + given.shape()
                  + "; give vectors");
        }
        Tensor integers =
            given.dtype() == DType.BOOL ? temporaries.own(Nonzero.flat(given)) : given;
        mesh.add(onAxis(integers, mesh.size(), vectors.size(), temporaries));
      }
      return Temporaries.keep(mesh);
    }
  }

  /** A view of a vector that lies along one of several axes. */
  static Tensor onAxis(Tensor vector, int axis, int ndim, Temporaries owner) {
    return owner.view(
        vector, Rearranging.insert(vector.layout(), AxisLists.range(0, ndim) & ~(1L << axis)));
  }

  private static List<?> itemsOf(
      String function, Object coordinates, Shape shape, Temporaries owner) {
    if (coordinates instanceof List<?> || coordinates instanceof Object[]) {
      List<?> items =
          coordinates instanceof List<?> list ? list : Arrays.asList((Object[]) coordinates);
      requireOneForEachAxis(function, items.size(), shape);
      return items;
    }
    Tensor prototype = prototypeOf(function, Collections.singletonList(coordinates), owner);
    Tensor stacked = IndexArrays.integers(function, prototype, coordinates, owner);
    requireOneForEachAxis(function, stacked.ndim() == 0 ? 0 : stacked.shape().get(0), shape);
    return Splitting.unstack(stacked, 0).stream().map(owner::own).toList();
  }

  private static void requireOneForEachAxis(String function, long count, Shape shape) {
    if (count != shape.ndim() || count == 0) {
      throw new IllegalArgumentException(
          function
              + ": got "
              + count
              + " coordinates for shape "
              + shape
              + "; give one for each axis, and at least one");
    }
  }

  /** The first array among some items, or else one on the default device. */
  private static Tensor prototypeOf(String function, List<?> items, Temporaries owner) {
    for (Object item : items) {
      Tensor array = item instanceof Tensor own ? own : ArrayAccess.get().tensorIfArray(item);
      if (array != null) {
        return array;
      }
    }
    return owner.own(Creation.allocate(Shape.of(0), DType.INT64, new Options(function)));
  }

  private static void requireBelow(String function, Tensor indices, long limit, String place) {
    if (indices.size() > 0) {
      IndexArrays.Range range = IndexArrays.rangeOf(function, indices);
      if (range.lowest() < 0 || range.highest() >= limit) {
        throw new IndexOutOfBoundsException(
            function
                + ": index "
                + (range.lowest() < 0 ? range.lowest() : range.highest())
                + " is out of range for "
                + place
                + "; give 0 or more, and less than "
                + limit);
      }
    }
  }

  private static boolean isReversed(String function, Order order) {
    if (order != Order.C && order != Order.F) {
      throw new IllegalArgumentException(
          function + ": " + order + " gives no order of indices; use Order.C or Order.F");
    }
    return order == Order.F;
  }
}
