package org.ndcl.internal.ops.arrange;

import java.util.Arrays;
import org.ndcl.core.Axes;
import org.ndcl.core.Shape;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.AxisArguments;
import org.ndcl.internal.ops.Lengths;
import org.ndcl.internal.ops.Views;

/** Sliding-window views. The windows overlap in memory, so the views are read-only. */
public final class Windows {
  private static final String FUNCTION = "slidingWindowView";

  private Windows() {}

  /** As in NumPy, an axis may be named twice; the second window slides over the shortened axis. */
  public static Tensor sliding(Tensor x, Shape window, Axes axes) {
    int[] named = AxisArguments.named(FUNCTION, axes, x.ndim());
    if (named.length != window.ndim()) {
      throw new IllegalArgumentException(
          FUNCTION
              + ": the window "
              + window
              + " does not suit "
              + named.length
              + " axes of shape "
              + x.shape()
              + "; give one length for each axis, or name the axes");
    }
    int ndim = x.ndim() + named.length;
    Views.requireDimensions(FUNCTION, ndim);
    long[] lengths = Arrays.copyOf(x.shape().toArray(), ndim);
    long[] strides = Arrays.copyOf(x.layout().strides(), ndim);
    for (int i = 0; i < named.length; i++) {
      int axis = AxisLists.normalize(FUNCTION, named[i], x.ndim());
      if (window.get(i) > lengths[axis]) {
        throw new IllegalArgumentException(
            FUNCTION
                + ": the window "
                + window
                + " does not fit axis "
                + axis
                + " of shape "
                + x.shape()
                + "; pad the array, or take a shorter window");
      }
      lengths[axis] = Lengths.sum(FUNCTION, lengths[axis] - window.get(i), 1);
      lengths[x.ndim() + i] = window.get(i);
      strides[x.ndim() + i] = strides[axis];
    }
    return x.readOnlyView(new Layout(Shape.of(lengths), strides, x.layout().offset()));
  }
}
