package org.ndcl.internal.ops;

import org.ndcl.core.Axes;

/** Reads the {@link Axes} of a function that is no reduction. */
public final class AxisArguments {
  private AxisArguments() {}

  /** The axes as the caller named them, which may count from the end. */
  public static int[] named(String function, Axes axes, int ndim) {
    if (axes.isKept()) {
      throw new IllegalArgumentException(
          function + ": only a reduction takes keepdims; drop it from " + axes);
    }
    return axes.toArray(ndim);
  }
}
