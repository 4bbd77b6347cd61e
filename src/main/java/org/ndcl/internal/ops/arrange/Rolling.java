package org.ndcl.internal.ops.arrange;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ndcl.core.Axes;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.AxisArguments;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;

/** Rotates an array along its axes, by copying blocks that change places. */
public final class Rolling {
  /** Rolling n axes at once copies 2^n blocks, so further axes take further copies of the array. */
  private static final int MAX_AXES_PER_COPY = 3;

  /** A shift along an axis, by more than 0 and less than its length. */
  private record AxisShift(int axis, long shift) {}

  private Rolling() {}

  public static Tensor roll(Tensor x, long[] shifts, Axes axes) {
    if (axes.equals(Axes.ALL)) {
      try (Tensor flat = Views.reshape(x, new long[] {x.size()});
          Tensor rolled = roll(flat, shifts, Axes.of(0))) {
        return rolled.view(Layout.contiguous(x.shape(), Order.C));
      }
    }
    List<AxisShift> axisShifts = axisShifts(x.shape(), shifts, axes);
    int next = Math.min(MAX_AXES_PER_COPY, axisShifts.size());
    Tensor rolled = rolledCopy(x, axisShifts.subList(0, next));
    for (; next < axisShifts.size(); next += MAX_AXES_PER_COPY) {
      try (Tensor earlier = rolled) {
        rolled =
            rolledCopy(
                earlier,
                axisShifts.subList(next, Math.min(next + MAX_AXES_PER_COPY, axisShifts.size())));
      }
    }
    return rolled;
  }

  /** As in NumPy, the shifts of an axis that is named twice add up. */
  private static List<AxisShift> axisShifts(Shape shape, long[] shifts, Axes axes) {
    int[] named = AxisArguments.named("roll", axes, shape.ndim());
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
    return IntStream.range(0, totals.length)
        .filter(axis -> totals[axis] != 0)
        .mapToObj(axis -> new AxisShift(axis, totals[axis]))
        .toList();
  }

  private static Tensor rolledCopy(Tensor x, List<AxisShift> axisShifts) {
    return Tensor.allocate(x.backend(), x.dtype(), x.layout().forCopy(Order.K), x.usmType())
        .initialize(rolled -> copyBlocks(rolled, x, axisShifts));
  }

  private static void copyBlocks(Tensor target, Tensor source, List<AxisShift> axisShifts) {
    if (axisShifts.isEmpty()) {
      Planner.assign("roll", target, source);
      return;
    }
    int axis = axisShifts.get(0).axis;
    long shift = axisShifts.get(0).shift;
    long length = source.shape().get(axis);
    List<AxisShift> rest = axisShifts.subList(1, axisShifts.size());
    try (Temporaries parts = new Temporaries()) {
      copyBlocks(
          parts.slice(target, axis, 0, shift),
          parts.slice(source, axis, length - shift, length),
          rest);
      copyBlocks(
          parts.slice(target, axis, shift, length),
          parts.slice(source, axis, 0, length - shift),
          rest);
    }
  }
}
