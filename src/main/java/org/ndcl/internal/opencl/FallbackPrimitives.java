package org.ndcl.internal.opencl;

import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.backend.FftPlan;
import org.ndcl.internal.backend.LocatePlan;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.MatmulPlan;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.backend.PackPlan;
import org.ndcl.internal.backend.PanelPlan;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.backend.RandomPlan;
import org.ndcl.internal.backend.ReduceOrder;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.backend.ScanPlan;
import org.ndcl.internal.backend.ScatterPlan;
import org.ndcl.internal.backend.SortPlan;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.opencl.runtime.BuildException;
import org.ndcl.internal.util.Warnings;

/**
 * Runs each plan as kernels, or as Java loops over the same memory if a kernel cannot be built. It
 * falls back only on a device that runs small work in Java, so "kernels only" keeps its meaning.
 */
final class FallbackPrimitives implements Primitives {
  private final Backend device;
  private final Primitives kernels;

  FallbackPrimitives(Backend device, Primitives kernels) {
    this.device = device;
    this.kernels = kernels;
  }

  @Override
  public void map(MapPlan plan) {
    run(plan, Primitives::map, p -> p.blocks().stream());
  }

  @Override
  public void reduce(ReducePlan plan) {
    run(
        plan,
        Primitives::reduce,
        p -> Stream.concat(p.outputs().blocks().stream(), p.states().stream()));
  }

  /** The kernels' limit. The Java loops fold a chunk of any length. */
  @Override
  public int longestChunk(ReduceOrder order) {
    return kernels.longestChunk(order);
  }

  @Override
  public void scan(ScanPlan plan) {
    run(plan, Primitives::scan, p -> blocksOf(p.input(), p.output()));
  }

  @Override
  public void scatter(ScatterPlan plan) {
    run(plan, Primitives::scatter, p -> blocksOf(p.target(), p.offsets(), p.starts(), p.values()));
  }

  @Override
  public void locate(LocatePlan plan) {
    run(plan, Primitives::locate, p -> blocksOf(p.indices(), p.flags(), p.earlier()));
  }

  @Override
  public void pack(PackPlan plan) {
    run(plan, Primitives::pack, p -> blocksOf(p.line(), p.packed(), p.flags(), p.earlier()));
  }

  @Override
  public void sort(SortPlan plan) {
    run(plan, Primitives::sort, p -> blocksOf(p.input(), p.output()));
  }

  @Override
  public void random(RandomPlan plan) {
    run(plan, Primitives::random, p -> blocksOf(p.output()));
  }

  @Override
  public void matmul(MatmulPlan plan) {
    run(plan, Primitives::matmul, p -> blocksOf(p.output(), p.left(), p.right()));
  }

  @Override
  public void fft(FftPlan plan) {
    run(plan, Primitives::fft, p -> blocksOf(p.input(), p.output()));
  }

  @Override
  public void panel(PanelPlan plan) {
    run(plan, Primitives::panel, p -> p.operands().stream().map(Operand::block));
  }

  @Override
  public boolean hasMatvec() {
    return kernels.hasMatvec();
  }

  @Override
  public boolean scattersInOrder() {
    return kernels.scattersInOrder();
  }

  private <P> void run(
      P plan, BiConsumer<Primitives, P> primitive, Function<P, Stream<Block>> blocks) {
    try {
      primitive.accept(kernels, plan);
    } catch (BuildException e) {
      if (!device.prefersJava(0) || !blocks.apply(plan).allMatch(Block::isAddressable)) {
        throw e;
      }
      Warnings.once(
          "kernel build",
          "work whose kernel cannot be built for "
              + device.id()
              + " runs as Java loops, which is slower: "
              + e.getMessage());
      primitive.accept(JvmBackend.INSTANCE.primitives(), plan);
    }
  }

  private static Stream<Block> blocksOf(Operand... operands) {
    return Stream.of(operands).map(Operand::block);
  }
}
