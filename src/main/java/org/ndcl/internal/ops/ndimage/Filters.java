package org.ndcl.internal.ops.ndimage;

import java.util.Arrays;
import java.util.function.BiFunction;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.StencilPlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.AxisArguments;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.ElementFunction;

/** What the filters share: the checks of their arguments, their dtypes, and long windows. */
final class Filters {
  /** A longer window of equal taps is taken in blocks. */
  private static final int LONGEST_PLAIN_WINDOW = 128;

  private Filters() {}

  /** The axes from the start, in rising order. */
  static int[] axes(String function, Tensor x, Axes axes) {
    int[] named = AxisArguments.named(function, axes, x.ndim());
    return Arrays.stream(AxisLists.normalize(function, named, x.ndim())).sorted().toArray();
  }

  /** Refuses a window that one stencil cannot take. */
  static void requireWindow(String function, long[] sizes, int mostTaps) {
    double taps = Arrays.stream(sizes).asDoubleStream().reduce(1, (a, b) -> a * b);
    if (taps > mostTaps
        || Arrays.stream(sizes).filter(n -> n > 1).count() >= StencilPlan.MAX_AXES) {
      throw new IllegalArgumentException(
          function
              + ": the window "
              + Arrays.toString(sizes)
              + " is too large; it may have "
              + mostTaps
              + " elements, and be longer than 1 along "
              + (StencilPlan.MAX_AXES - 1)
              + " axes");
    }
  }

  /** The dtype of a linear function of an array. */
  static DType linearType(DType type) {
    return Kind.isFloating(type) ? type : DType.FLOAT32;
  }

  /** A shape that is 1 along all other axes. */
  static Shape shapeAlong(int axis, long length, int ndim) {
    long[] lengths = new long[ndim];
    Arrays.setAll(lengths, i -> i == axis ? length : 1);
    return Shape.of(lengths);
  }

  /** A new reference to the tensor, or to its conversion. */
  static Tensor as(Tensor x, DType dtype) {
    try (Temporaries temporaries = new Temporaries()) {
      return Temporaries.keep(temporaries.as(x, dtype));
    }
  }

  /**
   * Takes over the last pass's result, and returns it in the dtype. If there was no pass, that is
   * still the argument {@code x}, and is copied.
   */
  static Tensor finish(Tensor result, Tensor x, DType dtype) {
    try (result) {
      return result.dtype() == dtype && (x.size() == 0 || Planner.mayShareMemory(result, x))
          ? Planner.copy(result, dtype, result.layout().forCopy(Order.K), result.usmType())
          : as(result, dtype);
    }
  }

  /**
   * Combines equal taps along one axis. A long window costs about twice the root of its size: one
   * pass combines blocks of taps, a second those blocks, and a third the taps that are left over.
   *
   * @param ofTaps a pass over the array's own elements
   * @param ofBlocks a pass over results of that
   * @param join combines two partial results
   */
  static Tensor inBlocks(
      Tensor x,
      Window window,
      BiFunction<Tensor, Window, Tensor> ofTaps,
      BiFunction<Tensor, Window, Tensor> ofBlocks,
      ElementFunction join) {
    if (window.taps() <= LONGEST_PLAIN_WINDOW) {
      return ofTaps.apply(x, window);
    }
    int block = (int) Math.sqrt(window.taps());
    int rest = window.taps() % block;
    Window blocks = new Window(window.results(), window.taps() / block, 0, block);
    Window within = new Window(window.results() + blocks.span(), block, window.first(), 1);
    Tensor most;
    try (Tensor partial = ofTaps.apply(x, within)) {
      most = ofBlocks.apply(partial, blocks);
    }
    if (rest == 0) {
      return most;
    }
    Window last = new Window(window.results(), rest, window.first() + window.taps() - rest, 1);
    try (most;
        Tensor others = ofTaps.apply(x, last)) {
      return join.apply(most, others);
    }
  }
}
