package org.ndcl.internal.opencl;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.ndcl.internal.backend.Block;
import org.ndcl.internal.backend.Chunking;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.layout.LoopNest;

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
    launch(plan, plan.blocks(), part -> shape.map(plan.over(part)));
  }

  @Override
  public void reduce(ReducePlan plan) {
    List<Block> blocks = new ArrayList<>(plan.outputs().blocks());
    blocks.addAll(plan.states());
    launch(plan.outputs(), blocks, part -> shape.reduce(plan.over(part)));
  }

  @Override
  public int longestChunk(Chunking chunking) {
    return shape.longestChunk(chunking);
  }

  /** If the nest's description outgrows a kernel's arguments, the host runs its outer loops. */
  private void launch(MapPlan plan, List<Block> blocks, Function<LoopNest, Launch> fit) {
    LoopNest nest = plan.nest();
    Launch launch = fit.apply(nest);
    if (nest.rank() == 1 || launch.fitsArguments(blocks.size())) {
      kernels.get(launch.source()).launch(launch, blocks, plan.written());
      return;
    }
    for (long index = 0; index < nest.extent(0); index++) {
      launch(plan.over(nest.iteration(index)), blocks, fit);
    }
  }
}
