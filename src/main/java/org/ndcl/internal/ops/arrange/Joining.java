package org.ndcl.internal.ops.arrange;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.lazy.Transfers;
import org.ndcl.internal.ops.ArrayAxis;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Lengths;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.create.Creation;
import org.ndcl.internal.ops.index.IndexArrays;

/** Copies several arrays into one, which is in C order. */
public final class Joining {
  /**
   * From this many arrays on, thin slices are joined in a transposed layout and then copied.
   * Otherwise each array would fill only part of a cache line at a time, and so touch every line of
   * the result.
   */
  private static final int MIN_ARRAYS_TO_TRANSPOSE = 8;

  private static final int CACHE_LINE = 64;

  private static final int MAX_SHAPES_SHOWN = 6;

  private Joining() {}

  public static Tensor concat(List<Tensor> arrays, Axes axis) {
    return concat("concat", arrays, axis);
  }

  public static Tensor concat(String function, List<Tensor> arrays, Axes axis) {
    requireCompatible(function, arrays);
    if (axis.equals(Axes.ALL)) {
      try (Temporaries temporaries = new Temporaries()) {
        List<Tensor> flat = new ArrayList<>(arrays.size());
        for (Tensor x : arrays) {
          flat.add(temporaries.reshape(x, x.size()));
        }
        return along(function, flat, 0);
      }
    }
    int ndim = arrays.get(0).ndim();
    int[] named = axis.toArray(ndim);
    if (named.length == 1) {
      requireAxis(function, arrays, named[0], ndim);
    }
    return along(function, arrays, ArrayAxis.onlyAxis(function, axis, ndim));
  }

  /** As in NumPy, a scalar's type is not weak here. */
  public static Tensor append(Tensor x, Object values, Axes axis) {
    try (Temporaries temporaries = new Temporaries()) {
      return concat("append", List.of(x, asArray("append", x, values, temporaries)), axis);
    }
  }

  public static Tensor stack(List<Tensor> arrays, int axis) {
    requireCompatible("stack", arrays);
    Shape shape = arrays.get(0).shape();
    Views.requireDimensions("stack", shape.ndim() + 1);
    requireAxis("stack", arrays, axis, shape.ndim() + 1);
    int added = AxisLists.normalize("stack", axis, shape.ndim() + 1);
    for (int i = 1; i < arrays.size(); i++) {
      if (!arrays.get(i).shape().equals(shape)) {
        throw mismatch("stack", arrays, i, "all must be equal");
      }
    }
    return join("stack", arrays, shape.insert(added, arrays.size()), added);
  }

  public static Tensor hstack(List<Tensor> arrays) {
    requireCompatible("hstack", arrays);
    return raised("hstack", arrays, Views::atLeast1d, arrays.get(0).ndim() > 1 ? 1 : 0);
  }

  public static Tensor vstack(List<Tensor> arrays) {
    requireCompatible("vstack", arrays);
    return raised("vstack", arrays, Views::atLeast2d, 0);
  }

  public static Tensor columnStack(List<Tensor> arrays) {
    requireCompatible("columnStack", arrays);
    return raised("columnStack", arrays, x -> withTrailingAxes(x, 2), 1);
  }

  public static Tensor dstack(List<Tensor> arrays) {
    requireCompatible("dstack", arrays);
    return raised("dstack", arrays, Joining::atLeast3d, 2);
  }

  /** An array, Java data, or a scalar in the dtype that {@code full} gives it, beside {@code x}. */
  static Tensor asArray(String function, Tensor x, Object value, Temporaries owner) {
    if (JavaScalars.typeOf(value) == null) {
      return IndexArrays.onDeviceOf(function, x, value, owner);
    }
    Options options = new Options(function).add(x.backend()).add(x.usmType());
    return owner.own(Creation.full(Shape.of(), value, options));
  }

  /** Concatenates one or more arrays that share a device, along an axis that the first has. */
  public static Tensor along(String function, List<Tensor> arrays, int axis) {
    return along(function, arrays, axis, arrays);
  }

  /** Errors describe the {@code given} arrays, which may have fewer axes than those joined. */
  private static Tensor along(String function, List<Tensor> arrays, int axis, List<Tensor> given) {
    return join(function, arrays, joinedShape(function, arrays, axis, given), axis);
  }

  /** Each array has the result's shape but for its length on the axis, or lacks that axis. */
  private static Tensor join(String function, List<Tensor> arrays, Shape shape, int axis) {
    int types = 0;
    UsmType usmType = UsmType.HOST;
    for (int i = 0; i < arrays.size(); i++) {
      types |= Promotion.bit(arrays.get(i).dtype());
      usmType = Promotion.promote(usmType, arrays.get(i).usmType());
    }
    DType dtype = Promotion.promoteSet(types);
    Layout layout = Layout.contiguous(shape, Order.C);
    boolean transposes =
        arrays.size() >= MIN_ARRAYS_TO_TRANSPOSE
            && layout.stride(axis) * shape.get(axis) < shape.size()
            && layout.stride(axis) * shape.get(axis) / arrays.size()
                < CACHE_LINE / dtype.itemSize();
    Layout first = transposes ? withSlowest(shape, axis) : layout;
    Tensor joined =
        Tensor.allocate(arrays.get(0).backend(), dtype, first, usmType)
            .initialize(fresh -> copyInto(function, fresh, arrays, axis));
    if (!transposes) {
      return joined;
    }
    try (joined) {
      return Planner.copy(joined, dtype, layout, usmType);
    }
  }

  /** A layout in which each slice of the axis is contiguous. */
  private static Layout withSlowest(Shape shape, int axis) {
    int[] order = new int[shape.ndim()];
    Arrays.setAll(order, i -> i == 0 ? axis : i <= axis ? i - 1 : i);
    return Layout.dense(shape, order);
  }

  private static void copyInto(String function, Tensor joined, List<Tensor> arrays, int axis) {
    Layout layout = joined.layout();
    boolean isOutermost =
        layout.isContiguous(Order.C)
            && layout.stride(axis) * layout.shape().get(axis) == layout.size();
    long start = 0;
    for (int i = 0; i < arrays.size(); i++) {
      Tensor x = arrays.get(i);
      boolean hasAxis = x.ndim() == layout.ndim();
      long position = start * layout.stride(axis);
      if (x.size() > 0 && !(isOutermost && Transfers.tryCopyBytes(x, joined, position))) {
        long[] strides = (hasAxis ? layout : Rearranging.drop(layout, 1L << axis)).strides();
        Planner.copyPart(function, joined, new Layout(x.shape(), strides, position), x, x.layout());
      }
      start += hasAxis ? x.shape().get(axis) : 1;
    }
  }

  /** Joins views of the arrays that have more axes. */
  private static Tensor raised(
      String function, List<Tensor> arrays, UnaryOperator<Tensor> raise, int axis) {
    try (Temporaries temporaries = new Temporaries()) {
      List<Tensor> views = new ArrayList<>(arrays.size());
      for (Tensor x : arrays) {
        views.add(temporaries.own(raise.apply(x)));
      }
      return along(function, views, axis, arrays);
    }
  }

  private static Tensor withTrailingAxes(Tensor x, int ndim) {
    return x.view(Rearranging.insert(x.layout(), AxisLists.range(x.ndim(), ndim)));
  }

  private static Tensor atLeast3d(Tensor x) {
    try (Tensor matrix = Views.atLeast2d(x)) {
      return withTrailingAxes(matrix, 3);
    }
  }

  private static Shape joinedShape(
      String function, List<Tensor> arrays, int axis, List<Tensor> given) {
    Shape first = arrays.get(0).shape();
    long length = 0;
    int index = 0;
    for (Tensor x : arrays) {
      if (x.ndim() != first.ndim()) {
        throw mismatch(function, given, index, "all must have equally many axes; see expandDims");
      }
      if (!agreeAcross(x.shape(), first, axis)) {
        throw mismatch(
            function,
            given,
            index,
            "only their lengths along axis " + axis + " of the result may differ");
      }
      length = Lengths.sum(function, length, x.shape().get(axis));
      index++;
    }
    return first.with(axis, length);
  }

  private static boolean agreeAcross(Shape one, Shape other, int axis) {
    for (int i = 0; i < one.ndim(); i++) {
      if (i != axis && one.get(i) != other.get(i)) {
        return false;
      }
    }
    return true;
  }

  private static void requireCompatible(String function, List<Tensor> arrays) {
    if (arrays.isEmpty()) {
      throw new IllegalArgumentException(function + ": there are no arrays; give at least one");
    }
    for (int i = 0; i < arrays.size(); i++) {
      Devices.requireSame(function, arrays.get(0), arrays.get(i));
    }
  }

  /** Checks an axis against the number of dimensions of the result. */
  private static void requireAxis(String function, List<Tensor> arrays, int axis, int ndim) {
    if (axis < -ndim || axis >= ndim) {
      String shapes =
          arrays.stream()
              .limit(MAX_SHAPES_SHOWN)
              .map(x -> x.shape().toString())
              .collect(
                  Collectors.joining(", ", "", arrays.size() > MAX_SHAPES_SHOWN ? ", ..." : ""));
      throw new IndexOutOfBoundsException(
          (function + ": axis " + axis + " is out of range for arrays of shape " + shapes)
              + (ndim == 0
                  ? "; join 0-d arrays with stack"
                  : "; give an axis from " + -ndim + " to " + (ndim - 1)));
    }
  }

  private static IllegalArgumentException mismatch(
      String function, List<Tensor> arrays, int index, String rule) {
    return new IllegalArgumentException(
        (function + ": array 0 has shape " + arrays.get(0).shape())
            + (" and array " + index + " has " + arrays.get(index).shape() + "; " + rule));
  }
}
