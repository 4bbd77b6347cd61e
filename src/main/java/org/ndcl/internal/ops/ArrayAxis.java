package org.ndcl.internal.ops;

import org.ndcl.core.Axes;
import org.ndcl.core.Shape;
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

  /** A matrix with a row for each line along the axis, which is not empty: a view if possible. */
  public Tensor rows(Temporaries owner) {
    Tensor lines = owner.own(Views.moveaxis(array, new int[] {axis}, new int[] {-1}));
    return owner.reshape(lines, array.size() / length(), length());
  }

  /** The reverse of {@link #rows}, for rows of any length. */
  public Tensor fromRows(Tensor rows, Temporaries owner) {
    Shape lines = array.shape().remove(axis).append(rows.shape().get(1));
    return owner.own(
        Views.moveaxis(owner.reshape(rows, lines.toArray()), new int[] {-1}, new int[] {axis}));
  }
}
