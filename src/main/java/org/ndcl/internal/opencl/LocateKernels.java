package org.ndcl.internal.opencl;

import org.ndcl.internal.backend.LocatePlan;
import org.ndcl.internal.layout.Layout;

/** Launches {@code locate.cl}. */
final class LocateKernels {
  private LocateKernels() {}

  static void run(Launcher launcher, LocatePlan plan) {
    KernelSource source =
        new KernelSource("locate").define("LANES", 1).define("RUN", LocatePlan.RUN);
    Layout flags = plan.flags().layout();
    long runs = (flags.size() - 1) / LocatePlan.RUN + 1;
    Geometry geometry =
        Geometry.of(runs, flags.size(), flags.offset(), plan.indices().layout().size());
    int groupSize = launcher.groupSize();
    launcher.launch(
        new Launch(source, geometry, (runs - 1) / groupSize + 1, groupSize),
        plan.indices().block(),
        plan.flags().block(),
        plan.earlier().block());
  }
}
