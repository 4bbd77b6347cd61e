package org.ndcl.internal.opencl.kernels;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import org.ndcl.internal.backend.LocatePlan;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.opencl.runtime.KernelArguments;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.source.KernelSource;

/** Launches {@code locate.cl}. */
final class LocateKernels {
  private LocateKernels() {}

  static void run(Launcher launcher, LocatePlan plan) {
    KernelSource source =
        new KernelSource("index/locate").define("LANES", 1).define("RUN", LocatePlan.RUN);
    Layout flags = plan.flags().layout();
    long runs = ceilDiv(flags.size(), LocatePlan.RUN);
    KernelArguments geometry =
        KernelArguments.of(runs, flags.size(), flags.offset(), plan.indices().layout().size());
    int groupSize = launcher.groupSize();
    launcher.launch(
        new Launch(source, geometry, ceilDiv(runs, groupSize), groupSize),
        plan.indices().block(),
        plan.flags().block(),
        plan.earlier().block());
  }
}
