package org.ndcl.internal.opencl.kernels;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.Distribution.Continuous;
import org.ndcl.internal.backend.Distribution.Discrete;
import org.ndcl.internal.backend.Philox;
import org.ndcl.internal.backend.RandomPlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.opencl.runtime.KernelArguments;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.opencl.source.OpenClRenderer;
import org.ndcl.internal.opencl.source.TypeNames;

/** Launches {@code random.cl}. */
final class RandomKernels {
  private static final int CPU_VECTOR_BITS = 512;
  private static final int GPU_VECTOR_BITS = 256;

  /** On a CPU, enough work for one work-item to repay its start. */
  private static final long ELEMENTS_PER_SHARE = 1 << 14;

  private RandomKernels() {}

  static void run(Launcher launcher, RandomPlan plan) {
    boolean forCpu = launcher.usesCpuSchedule();
    int lanes = (forCpu ? CPU_VECTOR_BITS : GPU_VECTOR_BITS) / plan.wordBits();
    long share = forCpu ? ELEMENTS_PER_SHARE : 2L * lanes;
    int groupSize = forCpu ? 1 : launcher.groupSize();
    long size = plan.output().layout().size();
    Philox source = plan.source();
    KernelArguments geometry =
        KernelArguments.of(size, share, source.key(), source.counterLow(), source.counterHigh())
            .and(parameters(plan));
    long groups = (size - 1) / (share * groupSize) + 1;
    launcher.launch(
        new Launch(source(plan, lanes), geometry, groups, groupSize), plan.output().block());
  }

  private static long[] parameters(RandomPlan plan) {
    if (plan.distribution() instanceof Continuous reals) {
      return reals.program(plan.output().type()).parameters();
    }
    Discrete range = (Discrete) plan.distribution();
    return new long[] {range.low(), range.span(), range.threshold()};
  }

  private static KernelSource source(RandomPlan plan, int lanes) {
    DType type = plan.output().type();
    KernelSource source =
        new KernelSource("random/philox", "random/random")
            .define("LANES", lanes)
            .define("WORD_BITS", plan.wordBits());
    if (plan.distribution() instanceof Continuous reals) {
      OpenClRenderer.defineFunction(source, "VARIATES", reals.program(type));
      return source.define(reals.law().name(), 1).define("ELEMENT", TypeNames.of(type));
    }
    return source.define("DISCRETE", 1).define("ELEMENT", TypeNames.of(Kind.bitsType(type)));
  }
}
