package org.ndcl.internal.opencl.kernels;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import java.util.stream.IntStream;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.backend.StencilPlan;
import org.ndcl.internal.backend.StencilPlan.Axis;
import org.ndcl.internal.backend.StencilPlan.Combination;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.opencl.runtime.KernelArguments;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.opencl.source.TypeNames;

/**
 * Launches {@code stencil_cpu.cl} or {@code stencil_gpu.cl}. The window and the border are
 * arguments, so a CPU has three kernels for a dtype: for sums, for extremes and for medians.
 */
final class StencilKernels {
  private static final int VECTOR_BYTES = 64;

  /** A page, for which the processor's prefetching gets up to speed. */
  private static final int RUN_BYTES = 4096;

  /** A median keeps many runs of keys, which should stay in the first cache. */
  private static final int MEDIAN_RUN_BYTES = 1024;

  private static final int SHARES_PER_THREAD = 8;
  private static final int MOST_SLOTS = StencilPlan.MAX_INSERTED_TAPS / 2 + 1;
  private static final int FEWEST_GPU_AXES = 3;
  private static final Axis UNIT = new Axis(1, 0, 1, 0, 1, 0, 1);

  private StencilKernels() {}

  static void run(Launcher launcher, StencilPlan plan) {
    Launch launch = launcher.usesCpuSchedule() ? forCpu(launcher, plan) : forGpu(launcher, plan);
    Operand weights = plan.weights();
    if (weights == null) {
      launcher.launch(launch, plan.output().block(), plan.input().block());
    } else {
      launcher.launch(launch, plan.output().block(), plan.input().block(), weights.block());
    }
  }

  private static Launch forCpu(Launcher launcher, StencilPlan plan) {
    int itemSize = plan.input().type().itemSize();
    boolean isMedian = plan.combination() == Combination.MEDIAN;
    int run = (isMedian ? MEDIAN_RUN_BYTES : RUN_BYTES) / itemSize;
    long runs = plan.runs(run);
    long share = ceilDiv(runs, (long) launcher.threads() * SHARES_PER_THREAD);
    KernelSource source =
        source("stencil/stencil_cpu", plan, StencilPlan.MAX_AXES)
            .define("LANES", VECTOR_BYTES / itemSize)
            .define("RUN", run)
            .define("SLOTS", isMedian ? MOST_SLOTS : 1);
    KernelArguments geometry = geometry(plan, runs, share, 0, StencilPlan.MAX_AXES);
    return new Launch(source, geometry, ceilDiv(runs, share), 1);
  }

  private static Launch forGpu(Launcher launcher, StencilPlan plan) {
    int axes = Math.max(plan.axes().size(), FEWEST_GPU_AXES);
    // Lists for extremes and for the medians of 3 x 3, 5 x 5 and 9 x 9. Larger windows have none.
    int slots = IntStream.of(1, 5, 13, MOST_SLOTS).filter(n -> n > rank(plan)).min().orElse(0);
    KernelSource source =
        source("stencil/stencil_gpu", plan, axes)
            .define("LANES", 1)
            .define("SLOTS", plan.weights() == null ? slots : 0);
    long results = plan.output().layout().size();
    KernelArguments geometry = geometry(plan, results, 1, axes - plan.axes().size(), axes);
    int groupSize = launcher.groupSize();
    return new Launch(source, geometry, ceilDiv(results, groupSize), groupSize);
  }

  private static KernelSource source(String file, StencilPlan plan, int axes) {
    DType type = plan.input().type();
    KernelSource source = new KernelSource("stencil/stencil", file).define("AXES", axes);
    if (plan.weights() != null) {
      return source.define("WEIGHTED", 1).define("ELEMENT", TypeNames.of(type));
    }
    if (Kind.isFloating(type)) {
      source.define("INFINITY_BITS", Scalar.ofComplex(Double.POSITIVE_INFINITY, 0, type).real());
    }
    return source.define("ELEMENT", TypeNames.of(Kind.bitsType(type)));
  }

  /** The struct has room for {@code room} axes, of which the first {@code unused} are padding. */
  @SuppressWarnings("EnumOrdinal") // The kernels list the modes in the same order.
  private static KernelArguments geometry(
      StencilPlan plan, long items, long share, int unused, int room) {
    int used = plan.axes().size();
    long offset = plan.input().layout().offset();
    KernelArguments geometry =
        KernelArguments.of(
            items, share, used, offset, plan.mode().ordinal(), plan.fill(), plan.taps());
    Operand weights = plan.weights();
    if (weights == null) {
      geometry.and(rank(plan), plan.combination() == Combination.MAXIMUM ? -1 : 0);
    } else {
      geometry.and(weights.layout().offset(), plan.combination() == Combination.SUM ? 0 : 1);
    }
    for (int i = -unused; i < room - unused; i++) {
      Axis axis = i >= 0 && i < used ? plan.axes().get(i) : UNIT;
      geometry
          .and(axis.results(), axis.outputStride(), axis.length(), axis.stride())
          .and(axis.taps(), axis.first(), axis.step());
    }
    return geometry;
  }

  private static int rank(StencilPlan plan) {
    return plan.combination() == Combination.MEDIAN ? plan.taps() / 2 : 0;
  }
}
