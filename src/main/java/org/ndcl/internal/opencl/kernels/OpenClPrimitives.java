package org.ndcl.internal.opencl.kernels;

import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.ndcl.internal.backend.FftPlan;
import org.ndcl.internal.backend.FilterPlan;
import org.ndcl.internal.backend.LocatePlan;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.MatmulPlan;
import org.ndcl.internal.backend.PanelPlan;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.backend.RandomPlan;
import org.ndcl.internal.backend.ReduceOrder;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.backend.ScanPlan;
import org.ndcl.internal.backend.ScatterPlan;
import org.ndcl.internal.backend.SegmentPlan;
import org.ndcl.internal.backend.SortPlan;
import org.ndcl.internal.backend.StencilPlan;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.runtime.Launcher;

/** Runs the primitives' plans as OpenCL kernels, with the schedule that suits the hardware. */
public final class OpenClPrimitives implements Primitives {
  private final Schedule schedule;
  private final Launcher launcher;

  public OpenClPrimitives(Launcher launcher) {
    this.schedule =
        launcher.usesCpuSchedule()
            ? new CpuSchedule(launcher.info(), launcher.shares())
            : new GpuSchedule(launcher.info(), true);
    this.launcher = launcher;
  }

  @Override
  public void map(MapPlan plan) {
    launch(plan, plan.blocks(), part -> schedule.map(plan.over(part)));
  }

  @Override
  public void reduce(ReducePlan plan) {
    launch(plan.outputs(), plan.blocks(), part -> schedule.reduce(plan.over(part)));
  }

  @Override
  public int longestChunk(ReduceOrder order) {
    return schedule.longestChunk(order);
  }

  @Override
  public void scan(ScanPlan plan) {
    ScanKernels.run(launcher, plan);
  }

  @Override
  public void segments(SegmentPlan plan) {
    SegmentKernels.run(launcher, plan);
  }

  @Override
  public void scatter(ScatterPlan plan) {
    ScatterKernels.run(launcher, plan);
  }

  @Override
  public void locate(LocatePlan plan) {
    LocateKernels.run(launcher, plan);
  }

  @Override
  public void sort(SortPlan plan) {
    SortKernels.run(launcher, plan);
  }

  @Override
  public void random(RandomPlan plan) {
    RandomKernels.run(launcher, plan);
  }

  @Override
  public void matmul(MatmulPlan plan) {
    MatmulKernels.run(launcher, plan);
  }

  @Override
  public void stencil(StencilPlan plan) {
    StencilKernels.run(launcher, plan);
  }

  @Override
  public void fft(FftPlan plan) {
    FftKernels.run(launcher, plan);
  }

  @Override
  public void filter(FilterPlan plan) {
    FilterKernels.run(launcher, plan);
  }

  @Override
  public void panel(PanelPlan plan) {
    PanelKernels.run(launcher, plan);
  }

  /**
   * Launches a map or a reduction. If the nest's strides exceed the limit on a kernel's arguments,
   * the host runs its outer loops.
   */
  private void launch(MapPlan plan, List<Block> blocks, Function<LoopNest, Launch> fit) {
    Launch whole = fit.apply(plan.nest());
    if (plan.nest().rank() == 1 || whole.fitsArguments(blocks.size())) {
      launcher.launch(whole, blocks, plan.written());
    } else {
      launcher.launchAll(() -> parts(plan.nest(), blocks.size(), fit), blocks, plan.written());
    }
  }

  private static Stream<Launch> parts(LoopNest nest, int operands, Function<LoopNest, Launch> fit) {
    Launch whole = fit.apply(nest);
    return nest.rank() == 1 || whole.fitsArguments(operands)
        ? Stream.of(whole)
        : LongStream.range(0, nest.extent(0))
            .boxed()
            .flatMap(index -> parts(nest.iteration(index), operands, fit));
  }
}
