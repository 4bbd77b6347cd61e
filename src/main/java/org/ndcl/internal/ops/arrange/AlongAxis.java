package org.ndcl.internal.ops.arrange;

import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.ScopeState;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;

/** NumPy's {@code apply_along_axis}: calls a function for each line of an array. */
public final class AlongAxis {
  private static final String FUNCTION = "applyAlongAxis";

  private AlongAxis() {}

  /**
   * The function takes over a view of each line, and runs in a scope of its own. It gives a public
   * array, a scalar or Java data.
   */
  public static Tensor apply(Function<Tensor, ?> function, int axis, Tensor x) {
    int along = AxisLists.normalize(FUNCTION, axis, x.ndim());
    Layout starts = Rearranging.drop(x.layout(), 1L << along);
    if (starts.size() == 0) {
      throw new IllegalArgumentException(
          FUNCTION
              + ": shape "
              + x.shape()
              + " has no line along axis "
              + axis
              + ", so the result's shape is unknown; test for an empty array first");
    }
    Layout line = Rearranging.select(x.layout(), new int[] {along});
    try (Temporaries temporaries = new Temporaries()) {
      // Each row holds one line's result.
      Tensor rows = null;
      for (long i = 0; i < starts.size(); i++) {
        ScopeState scope = ScopeState.open();
        try (Temporaries parts = new Temporaries()) {
          Object given = function.apply(x.view(line.movedTo(positionOf(starts, i))));
          Tensor result = Joining.asArray(FUNCTION, x, given, parts);
          rows =
              rows == null
                  ? temporaries.allocate(x, result.dtype(), result.shape().insert(0, starts.size()))
                  : widened(rows, result, i, temporaries);
          Layout row = Rearranging.drop(rows.layout(), 1).movedTo(i * result.size());
          Planner.assign(FUNCTION, parts.view(rows, row), result);
        } finally {
          scope.close();
        }
      }
      return arranged(Objects.requireNonNull(rows), starts.shape(), along, temporaries);
    }
  }

  /** The position of the element that has some number in C order. */
  private static long positionOf(Layout layout, long number) {
    long position = layout.offset();
    long rest = number;
    for (int axis = layout.ndim() - 1; axis >= 0; axis--) {
      position += rest % layout.shape().get(axis) * layout.stride(axis);
      rest /= layout.shape().get(axis);
    }
    return position;
  }

  /** The rows, in a dtype that also holds another result. */
  private static Tensor widened(Tensor rows, Tensor result, long line, Temporaries owner) {
    if (!rows.shape().remove(0).equals(result.shape())) {
      throw new IllegalArgumentException(
          FUNCTION
              + ": line 0 gave shape "
              + rows.shape().remove(0)
              + " and line "
              + line
              + " gave "
              + result.shape()
              + "; all must be equal");
    }
    return owner.dense(rows, Promotion.promote(rows.dtype(), result.dtype()));
  }

  /** A view of the rows, with the axes of one result in place of the lines' axis. */
  private static Tensor arranged(Tensor rows, Shape lines, int axis, Temporaries owner) {
    Shape shape = rows.shape().remove(0);
    int inner = shape.ndim();
    Views.requireDimensions(FUNCTION, lines.ndim() + inner);
    for (int i = 0; i < lines.ndim(); i++) {
      shape = shape.insert(i, lines.get(i));
    }
    return Views.moveaxis(
        owner.view(rows, Layout.contiguous(shape, Order.C)),
        IntStream.range(lines.ndim(), shape.ndim()).toArray(),
        IntStream.range(axis, axis + inner).toArray());
  }
}
