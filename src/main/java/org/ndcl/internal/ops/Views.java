package org.ndcl.internal.ops;

import java.util.Arrays;
import org.ndcl.core.Axes;
import org.ndcl.core.Copy;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.layout.Reshaping;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;

/** Reshaping, transposing and the other functions that return a view where they can. */
public final class Views {
  public static final int MAX_DIMENSIONS = 64;

  private static final Layout VECTOR_OF_ONE = Rearranging.insert(Layout.SCALAR, 1);

  private Views() {}

  public static Tensor reshape(Tensor x, long[] dimensions) {
    Shape shape = Reshaping.infer("reshape", x.shape(), dimensions);
    requireSameSize("reshape", x.shape(), shape);
    Layout view = Reshaping.view(x.layout(), shape, Order.C);
    return view != null
        ? x.view(view)
        : copyAs(x, x.layout().forCopy(Order.C), Layout.contiguous(shape, Order.C));
  }

  public static Tensor reshape(Tensor x, Shape shape, Options options) {
    options.allow(Options.Key.ORDER, Options.Key.COPY);
    requireSameSize(options.function(), x.shape(), shape);
    if (options.order(Order.C) == Order.K) {
      throw options.error("Order.K gives no order of indices; use C, F or A");
    }
    Order order = x.layout().resolve(options.order(Order.C));
    Copy copy = options.copy(Copy.IF_NEEDED);
    Layout view = copy == Copy.ALWAYS ? null : Reshaping.view(x.layout(), shape, order);
    if (view != null) {
      return x.view(view);
    }
    if (copy == Copy.NEVER) {
      throw options.error(
          "Copy.NEVER cannot hold: shape "
              + x.shape()
              + " with strides "
              + Arrays.toString(x.layout().strides())
              + " has no view of shape "
              + shape);
    }
    return copyAs(x, x.layout().forCopy(order), Layout.contiguous(shape, order));
  }

  /** As in NumPy the result is always contiguous, so a strided vector is copied. */
  public static Tensor ravel(Tensor x, Order order) {
    Layout packed = packed(x.layout(), order);
    Layout flat = Layout.contiguous(Shape.of(x.size()), Order.C);
    return x.size() == 0 || packed.stepsLike(x.layout())
        ? x.view(flat.movedTo(x.layout().offset()))
        : copyAs(x, packed, flat);
  }

  public static Tensor flatten(Tensor x, Order order) {
    return copyAs(x, packed(x.layout(), order), Layout.contiguous(Shape.of(x.size()), Order.C));
  }

  public static Tensor squeeze(Tensor x, Axes axes) {
    boolean dropsAll = axes.equals(Axes.ALL);
    long dropped = dropsAll ? 0 : axisSet("squeeze", axes, x.ndim());
    for (int axis = 0; axis < x.ndim(); axis++) {
      long length = x.shape().get(axis);
      if (dropsAll && length == 1) {
        dropped |= 1L << axis;
      } else if (length != 1 && AxisLists.contains(dropped, axis)) {
        throw new IllegalArgumentException(
            "squeeze: axis " + axis + " of shape " + x.shape() + " is not of length 1");
      }
    }
    return x.view(Rearranging.drop(x.layout(), dropped));
  }

  public static Tensor expandDims(Tensor x, Axes axes) {
    if (axes.equals(Axes.ALL)) {
      throw new IllegalArgumentException(
          "expandDims: give the position of each new axis, or Axes.of() to add none");
    }
    int ndim = x.ndim() + axes.toArray(x.ndim()).length;
    requireDimensions("expandDims", ndim);
    return x.view(Rearranging.insert(x.layout(), axisSet("expandDims", axes, ndim)));
  }

  public static Tensor permuteDims(String function, Tensor x, int[] axes) {
    if (axes.length != x.ndim()) {
      throw new IllegalArgumentException(
          function + ": " + Arrays.toString(axes) + " must name each axis of " + x.shape());
    }
    return x.view(Rearranging.select(x.layout(), AxisLists.normalize(function, axes, x.ndim())));
  }

  public static Tensor transpose(Tensor x, int[] axes) {
    return axes.length == 0
        ? x.view(Rearranging.select(x.layout(), AxisLists.reversed(x.ndim())))
        : permuteDims("transpose", x, axes);
  }

  public static Tensor matrixTranspose(Tensor x) {
    MatrixChecks.requireMatrices("matrixTranspose", x);
    int[] axes = AxisLists.identity(x.ndim());
    axes[axes.length - 2]++;
    axes[axes.length - 1]--;
    return x.view(Rearranging.select(x.layout(), axes));
  }

  public static Tensor swapaxes(Tensor x, int axis1, int axis2) {
    int one = AxisLists.normalize("swapaxes", axis1, x.ndim());
    int other = AxisLists.normalize("swapaxes", axis2, x.ndim());
    int[] order = AxisLists.identity(x.ndim());
    order[one] = other;
    order[other] = one;
    return x.view(Rearranging.select(x.layout(), order));
  }

  public static Tensor moveaxis(Tensor x, int[] source, int[] destination) {
    if (source.length != destination.length) {
      throw new IllegalArgumentException(
          "moveaxis: "
              + Arrays.toString(source)
              + " and "
              + Arrays.toString(destination)
              + " differ in length");
    }
    int[] from = AxisLists.normalize("moveaxis", source, x.ndim());
    int[] to = AxisLists.normalize("moveaxis", destination, x.ndim());
    int[] order = new int[x.ndim()];
    for (int i = 0; i < from.length; i++) {
      order[to[i]] = from[i];
    }
    long unplaced = ~AxisLists.toSet(from);
    long filled = AxisLists.toSet(to);
    for (int slot = 0; slot < order.length; slot++) {
      if (!AxisLists.contains(filled, slot)) {
        order[slot] = Long.numberOfTrailingZeros(unplaced);
        unplaced &= unplaced - 1;
      }
    }
    return x.view(Rearranging.select(x.layout(), order));
  }

  public static Tensor flip(Tensor x, Axes axes) {
    return x.view(Rearranging.flip(x.layout(), axisSet("flip", axes, x.ndim())));
  }

  /** Turns by quarters, from the first of two axes towards the second. */
  public static Tensor rot90(Tensor x, int quarters, Axes plane) {
    MatrixChecks.requireMatrices("rot90", x);
    int[] named = AxisArguments.named("rot90", plane, x.ndim());
    if (named.length != 2) {
      throw new IllegalArgumentException("rot90: name the two axes of a plane, not " + plane);
    }
    int[] axes = AxisLists.normalize("rot90", named, x.ndim());
    int turn = Math.floorMod(quarters, 4);
    long flipped = (turn >= 2 ? 1L << axes[0] : 0) | (turn == 1 || turn == 2 ? 1L << axes[1] : 0);
    int[] order = AxisLists.identity(x.ndim());
    order[axes[0]] = axes[turn % 2];
    order[axes[1]] = axes[1 - turn % 2];
    return x.view(Rearranging.select(Rearranging.flip(x.layout(), flipped), order));
  }

  public static Tensor atLeast1d(Tensor x) {
    return withLeadingAxes(x, 1);
  }

  public static Tensor atLeast2d(Tensor x) {
    return withLeadingAxes(x, 2);
  }

  /** A view with at least so many axes. */
  public static Tensor withLeadingAxes(Tensor x, int ndim) {
    return x.view(Rearranging.insert(x.layout(), AxisLists.range(0, ndim - x.ndim())));
  }

  public static Tensor broadcastTo(Tensor x, Shape shape) {
    return x.readOnlyView(Broadcasting.stretch("broadcastTo", x.layout(), shape));
  }

  /**
   * Replaces a 0-d tensor, which it releases, by a vector of one element. Returns others as they
   * are.
   */
  public static Tensor atLeastVector(Tensor x) {
    if (x.ndim() > 0) {
      return x;
    }
    try (x) {
      return x.view(VECTOR_OF_ONE.movedTo(x.layout().offset()));
    }
  }

  public static void requireDimensions(String function, int ndim) {
    if (ndim > MAX_DIMENSIONS) {
      throw new IllegalArgumentException(
          function + ": the result would have " + ndim + " dimensions, and the limit is 64");
    }
  }

  public static void requireSameSize(String function, Shape source, Shape target) {
    if (source.size() != target.size()) {
      throw new IllegalArgumentException(
          function
              + ": the "
              + source.size()
              + " elements of shape "
              + source
              + " do not fill shape "
              + target
              + ", which has "
              + target.size());
    }
  }

  private static long axisSet(String function, Axes axes, int ndim) {
    return AxisLists.toSet(
        AxisLists.normalize(function, AxisArguments.named(function, axes, ndim), ndim));
  }

  /** Where each element goes when the array is flattened in some order. */
  private static Layout packed(Layout layout, Order order) {
    return order == Order.K
        ? Layout.dense(layout.shape(), memoryOrder(layout))
        : layout.forCopy(order);
  }

  /** The axes, slowest first. As in NumPy, a broadcast axis (stride 0) keeps its position. */
  private static int[] memoryOrder(Layout layout) {
    int[] moving =
        Arrays.stream(layout.axesSlowestFirst()).filter(axis -> layout.stride(axis) != 0).toArray();
    int[] order = new int[layout.ndim()];
    for (int axis = 0, next = 0; axis < order.length; axis++) {
      order[axis] = layout.stride(axis) == 0 ? axis : moving[next++];
    }
    return order;
  }

  private static Tensor copyAs(Tensor x, Layout packed, Layout result) {
    try (Tensor copy = Planner.copy(x, x.dtype(), packed, x.usmType())) {
      return copy.view(result);
    }
  }
}
