package org.ndcl.internal.opencl.kernels;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import org.ndcl.internal.backend.LocatePlan;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.opencl.runtime.KernelArguments;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.source.KernelSource;

/** Launches {@code locate.cl} or {@code locate_gpu.cl}. */
final class LocateKernels {
  /** The flags that one work-item of a GPU takes. */
  private static final int ITEMS = 16;

  private LocateKernels() {}

  static void run(Launcher launcher, LocatePlan plan) {
    Layout flags = plan.flags().layout();
    long found = plan.indices().layout().size();
    int groupSize = launcher.groupSize();
    long groupFlags = (long) groupSize * ITEMS;
    Launch launch;
    if (launcher.usesCpuSchedule() || groupFlags < LocatePlan.RUN) {
      long runs = ceilDiv(flags.size(), LocatePlan.RUN);
      KernelArguments geometry = KernelArguments.of(runs, flags.size(), flags.offset(), found);
      launch = new Launch(source("index/locate"), geometry, ceilDiv(runs, groupSize), groupSize);
    } else {
      KernelSource source =
          source("scan/group_sum", "index/locate_gpu")
              .define("GROUP_SIZE", groupSize)
              .define("ITEMS", ITEMS);
      KernelArguments geometry = KernelArguments.of(flags.size(), flags.offset(), found);
      launch = new Launch(source, geometry, ceilDiv(flags.size(), groupFlags), groupSize);
    }
    launcher.launch(launch, plan.indices().block(), plan.flags().block(), plan.earlier().block());
  }

  private static KernelSource source(String... files) {
    return new KernelSource(files).define("LANES", 1).define("RUN", LocatePlan.RUN);
  }
}
