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
  /** A pass copies two to the power of its axes blocks, so further axes take further passes. */
  private static final int AXES_IN_A_PASS = 3;

  /** A shift along an axis, by more than 0 and less than its length. */
  private record Turn(int axis, long shift) {}

  private Rolling() {}

  public static Tensor roll(Tensor x, long[] shifts, Axes axes) {
    if (axes.equals(Axes.ALL)) {
      try (Tensor flat = Views.reshape(x, new long[] {x.size()});
          Tensor rolled = roll(flat, shifts, Axes.of(0))) {
        return rolled.view(Layout.contiguous(x.shape(), Order.C));
      }
    }
    List<Turn> turns = turns(x.shape(), shifts, axes);
    int next = Math.min(AXES_IN_A_PASS, turns.size());
    Tensor rolled = pass(x, turns.subList(0, next));
    for (; next < turns.size(); next += AXES_IN_A_PASS) {
      try (Tensor earlier = rolled) {
        rolled = pass(earlier, turns.subList(next, Math.min(next + AXES_IN_A_PASS, turns.size())));
      }
    }
    return rolled;
  }

  /** As in NumPy, the shifts of an axis that is named twice add up. */
  private static List<Turn> turns(Shape shape, long[] shifts, Axes axes) {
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
        .mapToObj(axis -> new Turn(axis, totals[axis]))
        .toList();
  }

  private static Tensor pass(Tensor x, List<Turn> turns) {
    return Tensor.allocate(x.backend(), x.dtype(), x.layout().forCopy(Order.K), x.usmType())
        .initialize(rolled -> copyBlocks(rolled, x, turns));
  }

  private static void copyBlocks(Tensor target, Tensor source, List<Turn> turns) {
    if (turns.isEmpty()) {
      Planner.assign("roll", target, source);
      return;
    }
    int axis = turns.get(0).axis;
    long shift = turns.get(0).shift;
    long length = source.shape().get(axis);
    List<Turn> rest = turns.subList(1, turns.size());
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
