package org.ndcl.internal.opencl;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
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
import org.ndcl.internal.opencl.kernels.OpenClPrimitives;
import org.ndcl.internal.opencl.runtime.BackgroundBuilds;
import org.ndcl.internal.opencl.runtime.BuildException;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.runtime.NotBuiltException;
import org.ndcl.internal.util.Warnings;

/**
 * The primitives of a CPU device for work that is large enough for kernels. A plan whose kernel is
 * not built yet runs as Java loops over the same memory, and {@link BackgroundBuilds} hears how
 * long that took. So does, with one warning, a plan whose kernel cannot be built.
 *
 * <p>Which kernels are built at any moment depends on timing, and no result may. Every primitive
 * gives the same bits on both routes wherever {@link #hasSameBits} holds. Elsewhere work waits for
 * its kernel. A new primitive whose bits differ must go to {@code waiting}, and not through {@link
 * #run}.
 */
final class TieredPrimitives implements Primitives {
  private final String deviceId;
  private final Primitives waiting;
  private final Primitives ifBuilt;
  private final BackgroundBuilds builds;
  private final boolean isLong;

  /**
   * Work that {@code isLong} loses less by a brief wait than by running in Java. It waits for a
   * kernel to load from the disk cache, and for another kernel's first launch.
   */
  TieredPrimitives(String deviceId, Launcher launcher, BackgroundBuilds builds, boolean isLong) {
    this.deviceId = deviceId;
    this.waiting = new OpenClPrimitives(launcher);
    this.ifBuilt =
        hasSameBits(launcher) ? new OpenClPrimitives(launcher.withoutWaiting()) : waiting;
    this.builds = builds;
    this.isLong = isLong;
  }

  /** Whether the device's kernels add in the Java loops' order, and round as Java does. */
  static boolean hasSameBits(Launcher launcher) {
    return launcher.usesCpuSchedule() && launcher.info().roundsAsJava();
  }

  @Override
  public void map(MapPlan plan) {
    run(plan, Primitives::map, plan.blocks());
  }

  @Override
  public void reduce(ReducePlan plan) {
    List<Block> blocks = new ArrayList<>(plan.outputs().blocks());
    blocks.addAll(plan.states());
    run(plan, Primitives::reduce, blocks);
  }

  /** The kernels' limit. The Java loops fold a chunk of any length. */
  @Override
  public int longestChunk(ReduceOrder order) {
    return waiting.longestChunk(order);
  }

  @Override
  public void scan(ScanPlan plan) {
    run(plan, Primitives::scan, blocksOf(plan.input(), plan.output()));
  }

  @Override
  public void scatter(ScatterPlan plan) {
    List<Block> blocks = blocksOf(plan.target(), plan.offsets(), plan.starts(), plan.values());
    run(plan, Primitives::scatter, blocks);
  }

  @Override
  public void locate(LocatePlan plan) {
    List<Block> blocks = blocksOf(plan.indices(), plan.flags(), plan.earlier());
    run(plan, Primitives::locate, blocks);
  }

  @Override
  public void pack(PackPlan plan) {
    List<Block> blocks = blocksOf(plan.line(), plan.packed(), plan.flags(), plan.earlier());
    run(plan, Primitives::pack, blocks);
  }

  @Override
  public void sort(SortPlan plan) {
    run(plan, Primitives::sort, blocksOf(plan.input(), plan.output()));
  }

  @Override
  public void random(RandomPlan plan) {
    run(plan, Primitives::random, blocksOf(plan.output()));
  }

  @Override
  public void matmul(MatmulPlan plan) {
    List<Block> blocks = blocksOf(plan.output(), plan.left(), plan.right());
    run(plan, Primitives::matmul, blocks);
  }

  @Override
  public void fft(FftPlan plan) {
    run(plan, Primitives::fft, blocksOf(plan.input(), plan.output()));
  }

  @Override
  public void panel(PanelPlan plan) {
    List<Block> blocks = blocksOf(plan.operands().toArray(new Operand[0]));
    run(plan, Primitives::panel, blocks);
  }

  static void warnOfFailedBuild(String deviceId, RuntimeException failure) {
    Warnings.once(
        "kernel build",
        "work whose kernel cannot be built for "
            + deviceId
            + " runs as Java loops, which is slower: "
            + failure.getMessage());
  }

  private <P> void run(P plan, BiConsumer<Primitives, P> primitive, List<Block> blocks) {
    if (!areAddressable(blocks)) {
      primitive.accept(waiting, plan);
      return;
    }
    if (!isLong && builds.holdsUpKernels()) {
      primitive.accept(JvmBackend.LOOPS, plan);
      return;
    }
    NotBuiltException missing;
    try {
      missing = tryKernels(ifBuilt, plan, primitive);
      if (missing != null && isLong && builds.loadIfOnDisk(missing)) {
        missing = tryKernels(ifBuilt, plan, primitive);
      }
    } catch (BuildException e) {
      warnOfFailedBuild(deviceId, e);
      primitive.accept(JvmBackend.LOOPS, plan);
      return;
    }
    if (missing != null) {
      // The wait for earlier kernels is no part of what this one would save.
      blocks.forEach(Block::awaitBytes);
      long start = System.nanoTime();
      primitive.accept(JvmBackend.LOOPS, plan);
      builds.record(missing, System.nanoTime() - start);
    }
  }

  /** Returns null once the work is queued, and otherwise the kernels that it lacks. */
  private static <P> @Nullable NotBuiltException tryKernels(
      Primitives kernels, P plan, BiConsumer<Primitives, P> primitive) {
    try {
      primitive.accept(kernels, plan);
      return null;
    } catch (NotBuiltException missing) {
      return missing;
    }
  }

  private static boolean areAddressable(List<Block> blocks) {
    for (Block block : blocks) {
      if (!block.isAddressable()) {
        return false;
      }
    }
    return true;
  }

  private static List<Block> blocksOf(Operand... operands) {
    List<Block> blocks = new ArrayList<>(operands.length);
    for (Operand operand : operands) {
      blocks.add(operand.block());
    }
    return blocks;
  }
}
