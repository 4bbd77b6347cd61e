package org.ndcl.internal.ops.arrange;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.AxisArguments;
import org.ndcl.internal.ops.Views;

/** Rotates an array along its axes, by copying blocks that change places. */
public final class Rolling {
  /** Rolling n axes at once copies 2^n blocks, so further axes take further copies of the array. */
  private static final int MAX_AXES_PER_COPY = 3;

  /** A shift along an axis, by more than 0 and less than its length. */
  private record AxisShift(int axis, long shift) {}

  private Rolling() {}

  public static Tensor roll(Tensor x, long[] shifts, Axes axes) {
    if (axes.equals(Axes.ALL) && x.ndim() != 1) {
      try (Tensor flat = Views.reshape(x, new long[] {x.size()});
          Tensor rolled = roll(flat, shifts, Axes.of(0))) {
        return rolled.view(Layout.contiguous(x.shape(), Order.C));
      }
    }
    List<AxisShift> axisShifts = axisShifts(x.shape(), shifts, axes);
    Tensor rolled = rolledCopy(x, axisShifts, 0);
    for (int next = MAX_AXES_PER_COPY; next < axisShifts.size(); next += MAX_AXES_PER_COPY) {
      try (Tensor earlier = rolled) {
        rolled = rolledCopy(earlier, axisShifts, next);
      }
    }
    return rolled;
  }

  /** As in NumPy, the shifts of an axis that is named twice add up. */
  private static List<AxisShift> axisShifts(Shape shape, long[] shifts, Axes axes) {
    int[] named =
        axes.equals(Axes.ALL) ? new int[1] : AxisArguments.named("roll", axes, shape.ndim());
    if (shifts.length != 1 && shifts.length != named.length) {
      throw new IllegalArgumentException(
          "roll: the shifts "
              + Arrays.toString(shifts)
              + " do not match "
              + named.length
              + " axes; give one shift, or name an axis for each");
    }
    long[] totals = new long[shape.ndim()];
    for (int i = 0; i < named.length; i++) {
      int axis = AxisLists.normalize("roll", named[i], shape.ndim());
      long length = Math.max(shape.get(axis), 1);
      long shift = Math.floorMod(shifts[shifts.length == 1 ? 0 : i], length);
      totals[axis] = Math.floorMod(totals[axis] - length + shift, length);
    }
    List<AxisShift> moved = new ArrayList<>(named.length);
    for (int axis = 0; axis < totals.length; axis++) {
      if (totals[axis] != 0) {
        moved.add(new AxisShift(axis, totals[axis]));
      }
    }
    return moved;
  }

  /** A copy with as many of the shifts, from {@code first} on, as one copy takes. */
  private static Tensor rolledCopy(Tensor x, List<AxisShift> axisShifts, int first) {
    int end = Math.min(first + MAX_AXES_PER_COPY, axisShifts.size());
    return Tensor.allocate(x.backend(), x.dtype(), x.layout().forCopy(Order.K), x.usmType())
        .initialize(
            rolled -> {
              for (int block = 0; block < 1 << (end - first) && x.size() > 0; block++) {
                copyBlock(rolled, x, axisShifts.subList(first, end), block);
              }
            });
  }

  /** {@code block} has a bit for each shift, which is set for the part that wraps around. */
  private static void copyBlock(Tensor target, Tensor source, List<AxisShift> shifts, int block) {
    long[] lengths = source.shape().toArray();
    long from = source.layout().offset();
    long to = 0;
    for (int i = 0; i < shifts.size(); i++) {
      int axis = shifts.get(i).axis;
      long shift = shifts.get(i).shift;
      if ((block >> i & 1) != 0) {
        from += (lengths[axis] - shift) * source.layout().stride(axis);
        lengths[axis] = shift;
      } else {
        to += shift * target.layout().stride(axis);
        lengths[axis] -= shift;
      }
    }
    Shape shape = Shape.of(lengths);
    Layout place = new Layout(shape, target.layout().strides(), to);
    Planner.copyPart(
        "roll", target, place, source, new Layout(shape, source.layout().strides(), from));
  }
}
