package org.ndcl.internal.ops.ndimage;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.PadMode;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.StencilPlan;
import org.ndcl.internal.backend.StencilPlan.Axis;
import org.ndcl.internal.backend.StencilPlan.Combination;
import org.ndcl.internal.grad.Rules;
import org.ndcl.internal.grad.Saving;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.PrimitiveCall;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.tracking.Tracking;

/**
 * One pass of a filter, with a window for each axis. It makes the {@link StencilPlan}. The result's
 * axes lie in memory in the input's order.
 */
record Stencil(List<Window> windows, Combination combination, PadMode mode, long fill) {
  /** A CPU computes along another axis if the fastest is shorter, as that of colours is. */
  private static final int SHORTEST_RUN = 32;

  /** One axis of the plan, and the last of the array's axes that it stands for. */
  private record Merged(Axis axis, int last, boolean isKept) {}

  /** The weights have the dtype of {@code x}, and the shape of the taps. */
  Tensor apply(Tensor x, Tensor weights) {
    return Tracking.sees(x, weights)
        ? Rules.record(
            () -> run(x, weights), Saving.OTHER_INPUTS, new StencilPullback(this), x, weights)
        : run(x, weights);
  }

  /** For the combinations that have no weights. */
  Tensor apply(Tensor x) {
    return Tracking.sees(x)
        ? Rules.record(() -> run(x, null), Saving.INPUTS_AND_RESULTS, new StencilPullback(this), x)
        : run(x, null);
  }

  private Tensor run(Tensor x, @Nullable Tensor weights) {
    return run(x, weights, x.layout().axesSlowestFirst());
  }

  private Tensor run(Tensor x, @Nullable Tensor weights, int[] order) {
    Layout layout = Layout.dense(Window.shapeOfResults(windows), order);
    List<Merged> merged = merge(order, x.layout(), layout);
    try (Temporaries temporaries = new Temporaries()) {
      if (merged.size() > StencilPlan.MAX_AXES) {
        int[] grouped = keptAxesFirst(x.shape());
        Layout mergeable = Layout.dense(x.shape(), grouped);
        return run(
            temporaries.own(Planner.copy(x, x.dtype(), mergeable, x.usmType())), weights, grouped);
      }
      Tensor result = temporaries.own(Tensor.allocate(x.backend(), x.dtype(), layout, x.usmType()));
      if (result.size() == 0) {
        return Temporaries.keep(result);
      }
      if (x.backend().usesCpuSchedule()) {
        merged.add(merged.remove(runAxis(merged)));
      }
      List<Axis> axes = merged.stream().map(Merged::axis).toList();
      Tensor[] operands = {result, x};
      if (weights != null) {
        int[] tapOrder = merged.stream().filter(m -> !m.isKept).mapToInt(Merged::last).toArray();
        Tensor ordered = temporaries.view(weights, Rearranging.select(weights.layout(), tapOrder));
        operands = new Tensor[] {result, x, temporaries.dense(ordered, x.dtype())};
      }
      PrimitiveCall.run(
          result.size() * Window.shapeOfTaps(windows).size(),
          (primitives, in) ->
              primitives.stencil(
                  new StencilPlan(
                      in.get(0),
                      in.get(1),
                      in.size() > 2 ? in.get(2) : null,
                      axes,
                      combination,
                      mode,
                      fill)),
          operands);
      return Temporaries.keep(result);
    }
  }

  /** The axes in the given order, with neighbours that are not filtered as one where possible. */
  private List<Merged> merge(int[] order, Layout input, Layout output) {
    List<Merged> merged = new ArrayList<>();
    for (int a : order) {
      Window window = windows.get(a);
      long length = input.shape().get(a);
      boolean isKept = window.keeps(length);
      if (isKept && length == 1) {
        continue;
      }
      Merged outer = merged.isEmpty() ? null : merged.get(merged.size() - 1);
      long times = 1;
      if (isKept
          && outer != null
          && outer.isKept
          && outer.axis.stride() == length * input.stride(a)) {
        times = merged.remove(merged.size() - 1).axis.length();
      }
      Axis axis =
          new Axis(
              times * window.results(),
              output.stride(a),
              times * length,
              input.stride(a),
              window.taps(),
              window.first(),
              window.step());
      merged.add(new Merged(axis, a, isKept));
    }
    if (merged.isEmpty()) {
      merged.add(new Merged(new Axis(1, 1, 1, 1, 1, 0, 1), 0, true));
    }
    return merged;
  }

  /**
   * The axis along which a CPU computes: the fastest one that is long enough, or else the longest.
   * A large median slides along the axis of the most taps, where the fewest change at each step.
   */
  private int runAxis(List<Merged> merged) {
    boolean slides =
        combination == Combination.MEDIAN
            && Window.shapeOfTaps(windows).size() > StencilPlan.MAX_INSERTED_TAPS;
    int best = 0;
    long bestScore = 0;
    for (int i = 0; i < merged.size(); i++) {
      Axis axis = merged.get(i).axis;
      long score = Math.min(axis.results(), SHORTEST_RUN) * (slides ? axis.taps() : 1);
      if (score >= bestScore) {
        best = i;
        bestScore = score;
      }
    }
    return best;
  }

  /** An order in which all axes that are not filtered can be merged. */
  private int[] keptAxesFirst(Shape shape) {
    return IntStream.range(0, shape.ndim())
        .boxed()
        .sorted(Comparator.comparing(a -> !windows.get(a).keeps(shape.get(a))))
        .mapToInt(Integer::intValue)
        .toArray();
  }
}
