package org.ndcl.internal.opencl.kernels;

import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.LocatePlan;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.backend.PackPlan;
import org.ndcl.internal.ir.Integers;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.opencl.runtime.KernelArguments;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.opencl.source.TypeNames;

/** Launches {@code pack.cl}. */
final class PackKernels {
  private static final int RUNS_PER_ITEM = 128;

  private PackKernels() {}

  static void run(Launcher launcher, PackPlan plan) {
    DType type = plan.line().type();
    KernelSource source =
        new KernelSource("index/pack")
            .define("LANES", 1)
            .define("RUN", LocatePlan.RUN)
            .define("RUNS_PER_ITEM", RUNS_PER_ITEM)
            .define("WORD", TypeNames.of(Kind.bitsType(Kind.part(type))))
            .define("WORDS", Kind.parts(type));
    Layout line = plan.line().layout();
    Layout packed = plan.packed().layout();
    KernelArguments geometry =
        KernelArguments.of(
            plan.runs(),
            line.size(),
            packed.size(),
            plan.flags().layout().offset(),
            line.offset(),
            line.stride(0),
            packed.offset(),
            plan.unpacks() ? 1 : 0);
    Operand target = plan.unpacks() ? plan.line() : plan.packed();
    Operand origin = plan.unpacks() ? plan.packed() : plan.line();
    launcher.launch(
        new Launch(source, geometry, Integers.ceilDiv(plan.runs(), RUNS_PER_ITEM), 1),
        List.of(target.block(), origin.block(), plan.flags().block(), plan.earlier().block()),
        target.span());
  }
}
