package org.ndcl.internal.ops.arrange;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAxis;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.Comparisons;
import org.ndcl.internal.ops.elementwise.ElementFunction;

/** NumPy's {@code diff}: the differences of neighbours along an axis. */
public final class Differences {
  private static final String FUNCTION = "diff";

  private Differences() {}

  public static Tensor diff(
      Tensor x, int n, Axes axis, @Nullable Object prepend, @Nullable Object append) {
    if (n < 0) {
      throw new IllegalArgumentException("diff: the order is " + n + "; give 0 or more");
    }
    int along = ArrayAxis.onlyAxis(FUNCTION, axis, x.ndim());
    if (n == 0) {
      return Temporaries.keep(x);
    }
    try (Temporaries temporaries = new Temporaries()) {
      Tensor whole = extended(x, along, prepend, append, temporaries);
      if (whole.size() == 0 || n >= whole.shape().get(along)) {
        Shape empty = whole.shape().with(along, Math.max(whole.shape().get(along) - n, 0));
        return Temporaries.keep(temporaries.allocate(whole, whole.dtype(), empty));
      }
      Tensor differences = once(whole, along);
      for (int order = 1; order < n; order++) {
        try (Tensor lower = differences) {
          differences = once(lower, along);
        }
      }
      return differences;
    }
  }

  /** The pending first differences along an axis that is not empty and counts from the start. */
  public static Tensor once(Tensor x, int axis) {
    long length = x.shape().get(axis);
    ElementFunction difference =
        x.dtype() == DType.BOOL ? Comparisons.NOT_EQUAL : Arithmetic.SUBTRACT;
    try (Temporaries parts = new Temporaries()) {
      return difference.apply(parts.slice(x, axis, 1, length), parts.slice(x, axis, 0, length - 1));
    }
  }

  private static Tensor extended(
      Tensor x, int axis, @Nullable Object prepend, @Nullable Object append, Temporaries owner) {
    List<Tensor> parts = new ArrayList<>(List.of(x));
    if (prepend != null) {
      parts.add(0, extension(x, axis, prepend, owner));
    }
    if (append != null) {
      parts.add(extension(x, axis, append, owner));
    }
    return parts.size() == 1 ? x : owner.own(Joining.along(FUNCTION, parts, axis));
  }

  /** The value to prepend or append, as an array. As in NumPy, a scalar's type is not weak here. */
  private static Tensor extension(Tensor x, int axis, Object value, Temporaries owner) {
    Tensor given = Joining.asArray(FUNCTION, x, value, owner);
    return given.ndim() > 0 ? given : owner.own(Views.broadcastTo(given, x.shape().with(axis, 1)));
  }
}
