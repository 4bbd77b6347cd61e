package org.ndcl.internal.opencl.kernels;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import java.util.List;
import org.ndcl.internal.backend.ScatterPlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.opencl.runtime.KernelArguments;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.opencl.source.OpenClRenderer;
import org.ndcl.internal.opencl.source.TypeNames;

/** Launches {@code scatter.cl}. */
final class ScatterKernels {
  /** On a CPU, enough work for one work-item to repay its start. */
  private static final long ELEMENTS_PER_SHARE = 1 << 16;

  private ScatterKernels() {}

  static void run(Launcher launcher, ScatterPlan plan) {
    Layout target = plan.target().layout();
    Layout values = plan.values().layout();
    long outer = values.shape().get(0);
    long updates = values.shape().get(1);
    long inner = values.shape().get(2);
    long updateShare =
        plan.distinct() ? Math.min(ceilDiv(ELEMENTS_PER_SHARE, inner), updates) : updates;
    long outerShare = (ELEMENTS_PER_SHARE - 1) / (updateShare * inner) + 1;
    KernelArguments geometry =
        KernelArguments.of(
            outer,
            updates,
            inner,
            target.offset(),
            target.lowest(),
            target.highest(),
            plan.step(),
            plan.offsets().layout().offset(),
            plan.starts().layout().offset(),
            values.offset(),
            values.stride(0),
            values.stride(1),
            values.stride(2),
            outerShare,
            updateShare,
            plan.distinct() ? 1 : 0);
    boolean forCpu = launcher.usesCpuSchedule();
    int groupSize = forCpu ? 1 : launcher.groupSize();
    long groups =
        forCpu
            ? ceilDiv(outer, outerShare) * ceilDiv(updates, updateShare)
            : ceilDiv(values.size(), groupSize);
    launcher.launch(
        new Launch(source(plan, forCpu, forCpu && inner == 1), geometry, groups, groupSize),
        List.of(
            plan.target().block(),
            plan.values().block(),
            plan.offsets().block(),
            plan.starts().block()),
        plan.target().span());
  }

  private static KernelSource source(ScatterPlan plan, boolean forCpu, boolean singleElements) {
    Program combine = plan.combine();
    KernelSource source =
        new KernelSource("index/scatter")
            .define("LANES", 1)
            .define("FOR_CPU", forCpu ? 1 : 0)
            .define("SINGLE_ELEMENTS", singleElements ? 1 : 0)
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
