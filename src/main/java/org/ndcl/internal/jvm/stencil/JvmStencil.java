package org.ndcl.internal.jvm.stencil;

import org.ndcl.internal.backend.StencilPlan;
import org.ndcl.internal.backend.StencilPlan.Axis;
import org.ndcl.internal.backend.StencilPlan.Combination;
import org.ndcl.internal.util.Parallel;

/**
 * One thread's part of a stencil, in runs of results along the last axis, as in {@code
 * stencil_cpu.cl}. This class finds the runs and the rows of their windows, and a subclass for each
 * dtype computes them.
 */
public abstract class JvmStencil {
  /** What {@link #rowOffset} gives for a row of the constant border. */
  static final long OUTSIDE = Long.MIN_VALUE;

  private static final int RUN = 1024;

  /** A median keeps a run for each slot of its list, or for each row of its window. */
  private static final int MEDIAN_RUN = 512;

  private static final int MAX_KEPT_ELEMENTS = 1 << 20;

  final StencilPlan plan;
  final Axis along;
  final int taps;
  final int rows;
  final int longestRun;
  private final long[] at;

  JvmStencil(StencilPlan plan) {
    this.plan = plan;
    this.along = plan.lastAxis();
    this.taps = plan.taps();
    this.rows = taps / along.taps();
    this.longestRun = longestRun(plan);
    this.at = new long[plan.axes().size() - 1];
  }

  public static void run(StencilPlan plan) {
    Parallel.forRanges(
        plan.runs(longestRun(plan)),
        plan.output().layout().size() * plan.taps(),
        (from, to) -> {
          JvmStencil part =
              switch (plan.input().type()) {
                case FLOAT32 -> new FloatStencil(plan);
                case FLOAT64 -> new DoubleStencil(plan);
                default -> new LongStencil(plan);
              };
          for (long run = from; run < to; run++) {
            part.computeRun(run);
          }
        });
  }

  /**
   * Computes and stores a run.
   *
   * @param place the first result's position in the output's memory
   * @param first the position of that result's first tap along the padded last axis
   */
  abstract void compute(long place, long first, int count);

  /** Where a row of the current run's windows starts in the input's memory, or {@link #OUTSIDE}. */
  final long rowOffset(int row) {
    long offset = plan.input().layout().offset();
    int rest = row;
    for (int a = at.length - 1; a >= 0; a--) {
      Axis axis = plan.axes().get(a);
      long position = axis.first() + at[a] + (long) axis.step() * (rest % axis.taps());
      long index = StencilPlan.indexAt(position, axis.length(), plan.mode());
      if (index < 0) {
        return OUTSIDE;
      }
      offset += index * axis.stride();
      rest /= axis.taps();
    }
    return offset;
  }

  /** Consecutive runs lie below each other, where they share most of their input. */
  private void computeRun(long run) {
    long rest = run;
    long place = 0;
    for (int a = at.length - 1; a >= 0; a--) {
      Axis axis = plan.axes().get(a);
      at[a] = rest % axis.results();
      rest /= axis.results();
      place += at[a] * axis.outputStride();
    }
    long start = rest * longestRun;
    int count = (int) Math.min(longestRun, along.results() - start);
    compute(place + start * along.outputStride(), along.first() + start, count);
  }

  private static int longestRun(StencilPlan plan) {
    int rows = plan.taps() / plan.lastAxis().taps();
    int longest =
        plan.combination() == Combination.MEDIAN
            ? Math.min(MEDIAN_RUN, MAX_KEPT_ELEMENTS / rows + 1)
            : RUN;
    return (int) Math.min(longest, plan.lastAxis().results());
  }
}
