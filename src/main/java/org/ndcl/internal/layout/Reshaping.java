package org.ndcl.internal.layout;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;

/** Computes the shape and strides of a reshape, and whether it is possible without a copy. */
public final class Reshaping {
  private Reshaping() {}

  /** Fills in the one dimension that may be given as -1. */
  public static Shape infer(String function, Shape source, long[] dimensions) {
    long[] known = dimensions.clone();
    int unknown = -1;
    for (int axis = 0; axis < known.length; axis++) {
      if (known[axis] == -1 && unknown < 0) {
        unknown = axis;
        known[axis] = 1;
      } else if (known[axis] < 0) {
        throw new IllegalArgumentException(
            function + ": in " + Arrays.toString(dimensions) + " only one -1 may be negative");
      }
    }
    Shape shape = Shape.of(known);
    if (unknown < 0) {
      return shape;
    }
    if (shape.size() == 0 || source.size() % shape.size() != 0) {
      throw new IllegalArgumentException(
          function
              + ": no single length for the -1 in "
              + Arrays.toString(dimensions)
              + " gives the size of "
              + source);
    }
    known[unknown] = source.size() / shape.size();
    return Shape.of(known);
  }

  /**
   * The layout of the same elements, read and placed in C or F order, under a shape of equal size;
   * or null if no strides can express it.
   */
  public static @Nullable Layout view(Layout source, Shape target, Order order) {
    if (source.size() <= 1 || source.isContiguous(order)) {
      return Layout.contiguous(target, order).movedTo(source.offset());
    }
    long[] strides = new long[target.ndim()];
    // Both shapes are walked from their fastest axis. A run is a stretch of equally spaced source
    // elements; each target axis has to divide one, after neighbouring source axes have joined it.
    long runLength = 1;
    long runStride = 1;
    int consumed = 0;
    for (int step = 0; step < strides.length; step++) {
      int axis = fromFastest(step, strides.length, order);
      long length = target.get(axis);
      while (runLength % length != 0) {
        int next = fromFastest(consumed++, source.ndim(), order);
        long nextLength = source.shape().get(next);
        if (runLength == 1) {
          runStride = source.stride(next);
        } else if (nextLength != 1 && source.stride(next) != runStride * runLength) {
          return null;
        }
        runLength *= nextLength;
      }
      strides[axis] = runStride;
      runStride *= length;
      runLength /= length;
    }
    return new Layout(target, strides, source.offset());
  }

  private static int fromFastest(int step, int ndim, Order order) {
    return order == Order.F ? step : ndim - 1 - step;
  }
}
