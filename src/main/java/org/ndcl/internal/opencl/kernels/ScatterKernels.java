package org.ndcl.internal.opencl.kernels;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import java.util.List;
import org.ndcl.internal.backend.ScatterPlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.opencl.runtime.KernelArguments;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.opencl.source.OpenClRenderer;
import org.ndcl.internal.opencl.source.TypeNames;

/** Launches {@code scatter_cpu.cl}, or hands a scatter to {@link GpuScatterKernels}. */
final class ScatterKernels {
  /** On a CPU, enough work for one work-item to repay its start. */
  private static final long ELEMENTS_PER_SHARE = 1 << 16;

  private ScatterKernels() {}

  static void run(Launcher launcher, ScatterPlan plan) {
    if (!launcher.usesCpuSchedule()) {
      GpuScatterKernels.run(launcher, plan);
      return;
    }
    Layout values = plan.values().layout();
    long outer = values.shape().get(0);
    long updates = values.shape().get(1);
    long inner = values.shape().get(2);
    long updateShare =
        plan.distinct() ? Math.min(ceilDiv(ELEMENTS_PER_SHARE, inner), updates) : updates;
    long outerShare = (ELEMENTS_PER_SHARE - 1) / (updateShare * inner) + 1;
    KernelSource source =
        source(plan, "index/scatter", "index/scatter_cpu")
            .define("SINGLE_ELEMENTS", inner == 1 ? 1 : 0);
    KernelArguments geometry = geometry(plan).and(outerShare, updateShare);
    long groups = ceilDiv(outer, outerShare) * ceilDiv(updates, updateShare);
    launcher.launch(
        new Launch(source, "scatter", geometry, groups, 1), buffers(plan), plan.target().span());
  }

  /** The {@code SCATTER_FIELDS} of {@code scatter.cl}. */
  static KernelArguments geometry(ScatterPlan plan) {
    Layout target = plan.target().layout();
    Layout values = plan.values().layout();
    return KernelArguments.of(
        values.shape().get(0),
        values.shape().get(1),
        values.shape().get(2),
        target.offset(),
        target.lowest(),
        target.highest(),
        plan.step(),
        plan.offsets().layout().offset(),
        plan.starts().layout().offset(),
        values.offset(),
        values.stride(0),
        values.stride(1),
        values.stride(2));
  }

  /** The buffers among its {@code SCATTER_ARGUMENTS}. */
  static List<Block> buffers(ScatterPlan plan) {
    return List.of(
        plan.target().block(),
        plan.values().block(),
        plan.offsets().block(),
        plan.starts().block());
  }

  /** The files, with its macros. */
  static KernelSource source(ScatterPlan plan, String... files) {
    Program combine = plan.combine();
    KernelSource source =
        new KernelSource(files)
            .define("LANES", 1)
            .define("TARGET", TypeNames.of(plan.target().type()))
            .define("VALUE", TypeNames.of(plan.values().type()))
            .define("PARTS", Kind.parts(plan.target().type()))
            .define("OVERWRITES", combine == null ? 1 : 0);
    if (combine != null) {
      OpenClRenderer.defineCombination(source, combine);
    }
    return source;
  }
}
