package org.ndcl.internal.opencl;

import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.Primitives;

/** Runs plans as OpenCL kernels, in the shape that suits the hardware. */
final class OpenClPrimitives implements Primitives {
  private final KernelShape shape;
  private final KernelCache kernels;

  OpenClPrimitives(DeviceInfo info, KernelCache kernels) {
    this.shape = Settings.usesCpuKernels(info.type()) ? new CpuShape(info) : new GpuShape(info);
    this.kernels = kernels;
  }

  @Override
  public void map(MapPlan plan) {
    Launch launch = shape.map(plan);
    if (launch.fitsArguments(plan.blocks().size())) {
      kernels
          .get(launch.source())
          .launch(launch.geometry().toArray(), plan.blocks(), launch.groups(), launch.groupSize());
      return;
    }
    for (long index = 0; index < plan.nest().extent(0); index++) {
      map(plan.over(plan.nest().iteration(index)));
    }
  }
}
