package org.ndcl.internal.ops;

import org.ndcl.core.Axes;

/** Reads the axis arguments of the public functions. */
public final class AxisArguments {
  private AxisArguments() {}

  /** The axes of a varargs call, where none stands for all. */
  public static Axes orAll(int[] axes) {
    return axes.length == 0 ? Axes.ALL : Axes.of(axes);
  }

  /** The axes of a function that is no reduction, as the caller named them. */
  public static int[] named(String function, Axes axes, int ndim) {
    if (axes.isKept()) {
      throw new IllegalArgumentException(
          function + ": only a reduction takes keepdims; drop it from " + axes);
    }
    return axes.toArray(ndim);
  }
}
