package org.ndcl.internal.ops;

import org.ndcl.core.Axes;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.lazy.Tensor;

/** An array and the one axis of it that a function works along. It does not own the array. */
public record ArrayAxis(Tensor array, int axis) {
  /** For {@link Axes#ALL} the array is flattened, as NumPy does for {@code axis=None}. */
  public static ArrayAxis of(String function, Tensor x, Axes axes, Temporaries owner) {
    if (axes.equals(Axes.ALL)) {
      return new ArrayAxis(owner.reshape(x, x.size()), 0);
    }
    return new ArrayAxis(x, onlyAxis(function, axes, x.ndim()));
  }

  /** The one axis that was named, counted from the start. */
  public static int onlyAxis(String function, Axes axes, int ndim) {
    int[] named = axes.toArray(ndim);
    if (named.length != 1 || axes.isKept()) {
      throw new IllegalArgumentException(
          function + ": name one axis, without keepdims, not " + axes);
    }
    return AxisLists.normalize(function, named[0], ndim);
  }

  public long length() {
    return array.shape().get(axis);
  }
}
