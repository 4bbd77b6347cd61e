package org.ndcl.internal.opencl.kernels;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import java.util.List;
import org.ndcl.internal.backend.Cascade;
import org.ndcl.internal.backend.FilterPlan;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.opencl.runtime.KernelArguments;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.opencl.source.TypeNames;

/** Launches {@code filter_cpu.cl} or {@code filter_gpu.cl}. */
final class FilterKernels {
  private static final int LANES = 16;

  /** From this many adjacent lines, a partly filled vector is quicker than a pass for each. */
  private static final int MIN_ADJACENT_LINES = 4;

  private static final int SHARES_PER_THREAD = 8;

  // The stages of filter_segments.
  private static final int FINDS_STATES = 0;
  private static final int WRITES_RESULTS = 1;

  private final Launcher launcher;
  private final FilterPlan plan;
  private final boolean inPairs;

  private FilterKernels(Launcher launcher, FilterPlan plan) {
    this.launcher = launcher;
    this.plan = plan;
    this.inPairs = !launcher.info().hasDouble();
  }

  static void run(Launcher launcher, FilterPlan plan) {
    FilterKernels kernels = new FilterKernels(launcher, plan);
    if (launcher.usesCpuSchedule()) {
      kernels.runOnCpu();
    } else {
      kernels.runOnGpu();
    }
  }

  private void runOnCpu() {
    long cores = launcher.info().computeUnits();
    boolean across = plan.inner() > 1;
    long width = across ? plan.inner() : plan.outer();
    int lanes = width >= (across ? MIN_ADJACENT_LINES : LANES * cores) ? LANES : 1;
    long strips = ceilDiv(width, lanes) * (across ? plan.outer() : 1);
    long share = ceilDiv(strips, cores * SHARES_PER_THREAD);
    KernelSource source = source(lanes, "filter/filter_cpu");
    launcher.launch(
        new Launch(source, "filter_lines", geometry(strips, share, 0), ceilDiv(strips, share), 1),
        plan.output().block(),
        plan.input().block());
  }

  private void runOnGpu() {
    Block output = plan.output().block();
    Block input = plan.input().block();
    Operand transitions = plan.transitions();
    if (transitions == null) {
      // A line of one segment uses no states, so any block will do.
      launcher.launch(forEachSegment("filter_segments", WRITES_RESULTS), output, input, output);
      return;
    }
    long bytes = segments() * plan.outer() * plan.inner() * plan.cascade().delays() * Double.BYTES;
    try (ScratchBlocks scratch = new ScratchBlocks(launcher)) {
      Block[] states = {scratch.allocate(bytes), scratch.allocate(bytes)};
      launcher.launch(forEachSegment("filter_segments", FINDS_STATES), output, input, states[0]);
      int level = 0;
      for (; 1L << level < segments() - 1; level++) {
        launcher.launch(
            forEachSegment("carry_states", level),
            states[1 - level % 2],
            states[level % 2],
            transitions.block());
      }
      launcher.launch(
          forEachSegment("filter_segments", WRITES_RESULTS), output, input, states[level % 2]);
    }
  }

  private long segments() {
    return ceilDiv(plan.length(), plan.segment());
  }

  private Launch forEachSegment(String kernel, int stage) {
    long items = segments() * plan.outer() * plan.inner();
    int groupSize = launcher.groupSize();
    return new Launch(
        source(1, "filter/filter_gpu"),
        kernel,
        geometry(items, plan.segment(), stage),
        ceilDiv(items, groupSize),
        groupSize);
  }

  private KernelSource source(int lanes, String file) {
    return new KernelSource("filter/filter", file)
        .define("LANES", lanes)
        .define("ELEMENT", TypeNames.of(plan.input().type()))
        .define("SECTIONS", plan.cascade().sections())
        .define("ORDER", plan.cascade().order())
        .define("IN_PAIRS", inPairs ? 1 : 0);
  }

  private KernelArguments geometry(long items, long share, int stage) {
    KernelArguments geometry = KernelArguments.of(plan.outer(), plan.length(), plan.inner());
    for (Layout layout : List.of(plan.input().layout(), plan.output().layout())) {
      geometry.and(layout.offset()).and(layout.strides());
    }
    geometry.and(plan.startsSteady() ? 1 : 0);
    Cascade cascade = plan.cascade();
    for (int section = 0; section < cascade.sections(); section++) {
      addBits(geometry, cascade.weights(section));
    }
    addBits(geometry, cascade.steadyState());
    return geometry.and(items, share, stage);
  }

  private void addBits(KernelArguments geometry, double[] numbers) {
    for (double number : numbers) {
      geometry.and(inPairs ? bitsOfPair(number) : Double.doubleToRawLongBits(number));
    }
  }

  private static long bitsOfPair(double number) {
    float high = (float) number;
    float low = (float) (number - high);
    return (long) Float.floatToRawIntBits(high) << Integer.SIZE
        | Integer.toUnsignedLong(Float.floatToRawIntBits(low));
  }
}
