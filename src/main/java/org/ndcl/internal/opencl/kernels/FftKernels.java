package org.ndcl.internal.opencl.kernels;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import java.util.Arrays;
import java.util.Objects;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.FftPass;
import org.ndcl.internal.backend.FftPlan;
import org.ndcl.internal.backend.FftSchedule;
import org.ndcl.internal.backend.UnitRoots;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.memory.MemoryPool;
import org.ndcl.internal.opencl.runtime.KernelArguments;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.opencl.source.TypeNames;

/**
 * Launches {@code fft_cpu.cl}, {@code fft_line_cpu.cl} or {@code fft_gpu.cl}, each built once for a
 * precision.
 */
final class FftKernels implements FftSchedule.Engine {
  private static final int VECTOR_BYTES = 32;

  /** The points in a CPU's tile, each a pair of vectors. Two tiles fit a core's L2 cache. */
  private static final int CPU_TILE_POINTS = FftPass.MAX_CPU_RADIX;

  /**
   * The points in a CPU's tile of contiguous rows. Those are read quickly one by one, so the tile
   * need only repay its set-up.
   */
  private static final int CPU_ROW_POINTS = 64;

  private static final int MAX_CPU_TILE_WIDTH = 8;
  private static final int SHARES_PER_CORE = 4;

  private static final int GPU_TILE_BYTES = 16 << 10;

  /** The contiguous bytes that neighbouring work-items should access together. */
  private static final int COALESCED_BYTES = 128;

  private static final int MIN_ITEMS_PER_LINE = 4;

  private final Launcher launcher;

  private FftKernels(Launcher launcher) {
    this.launcher = launcher;
  }

  static void run(Launcher launcher, FftPlan plan) {
    FftSchedule.run(plan, new FftKernels(launcher));
  }

  @Override
  public MemoryPool pool() {
    return launcher.pool();
  }

  @Override
  public int largestRadix(DType precision, long length, boolean neighbours) {
    if (launcher.usesCpuSchedule()) {
      return FftPass.largestOnCpu(length, neighbours);
    }
    return neighbours ? gpuTilePoints(precision) : gpuTileBytes() / COALESCED_BYTES;
  }

  @Override
  public void run(FftPass pass) {
    if (!launcher.usesCpuSchedule()) {
      runOnGpu(pass);
    } else if (takesLinesAlone(pass)) {
      runLinesOnCpu(pass);
    } else {
      runOnCpu(pass);
    }
  }

  /** A row alone fits a closer cache than a tile of them, if it fills the first stage's vectors. */
  private static boolean takesLinesAlone(FftPass pass) {
    int lanes = VECTOR_BYTES / pass.precision().itemSize();
    int points = pass.canFold() ? pass.radix() / 2 : pass.radix();
    return pass.readsAlongLines()
        && points % FftPass.MAX_STAGE_RADIX == 0
        && points >= FftPass.MAX_STAGE_RADIX * lanes;
  }

  private void runLinesOnCpu(FftPass pass) {
    int lanes = VECTOR_BYTES / pass.precision().itemSize();
    long share = shareOf(pass.lines());
    long items = ceilDiv(pass.lines(), share);
    KernelSource source =
        new KernelSource(
                "common/transpose",
                "fft/fft_points",
                "fft/fft_stages",
                "fft/fft_folding",
                "fft/fft_line_cpu")
            .define("REAL", TypeNames.of(pass.precision()))
            .define("LANES", lanes);
    // Each work-item has two copies of a line, and the twiddles of the first stage.
    long points = pass.radix() / lanes + (long) FftPass.MAX_STAGE_RADIX;
    try (Memory scratch = launcher.scratch(items * 3 * points * 2 * VECTOR_BYTES)) {
      launch(new Launch(source, geometry(pass, 1, share), items, 1), pass, scratch.block());
    }
  }

  /** The tiles or lines of each work-item on a CPU. */
  private long shareOf(long tiles) {
    int cores = launcher.threads();
    return cores == 1 ? tiles : ceilDiv(tiles, (long) cores * SHARES_PER_CORE);
  }

  private void runOnCpu(FftPass pass) {
    int lanes = VECTOR_BYTES / pass.precision().itemSize();
    long vectors = ceilDiv(pass.lines(), lanes);
    int cores = launcher.threads();
    int fitting = (pass.readsAlongLines() ? CPU_ROW_POINTS : CPU_TILE_POINTS) / pass.radix();
    long width = Math.max(Math.min(Math.min(fitting, MAX_CPU_TILE_WIDTH), vectors / cores), 1);
    long tiles = ceilDiv(vectors, width);
    long share = shareOf(tiles);
    long items = ceilDiv(tiles, share);
    KernelSource source =
        new KernelSource("fft/fft_points", "fft/fft_stages", "fft/fft_folding", "fft/fft_cpu")
            .define("REAL", TypeNames.of(pass.precision()))
            .define("LANES", lanes)
            .define("MAX_TILE_WIDTH", MAX_CPU_TILE_WIDTH);
    try (Memory scratch = launcher.scratch(items * 2 * width * pass.radix() * 2 * VECTOR_BYTES)) {
      launch(new Launch(source, geometry(pass, width, share), items, 1), pass, scratch.block());
    }
  }

  private void runOnGpu(FftPass pass) {
    int points = gpuTilePoints(pass.precision());
    int groupSize = launcher.groupSize();
    int fitting = Math.min(points / pass.radix(), groupSize / MIN_ITEMS_PER_LINE);
    int width = Integer.highestOneBit((int) Math.max(Math.min(fitting, pass.lines()), 1));
    KernelSource source =
        new KernelSource("fft/fft_points", "fft/fft_stages", "fft/fft_gpu")
            .define("REAL", TypeNames.of(pass.precision()))
            .define("LANES", 1)
            .define("GROUP_SIZE", groupSize)
            .define("TILE_POINTS", points)
            .define("WIDE_INDEX", pass.lines() > Integer.MAX_VALUE ? 1 : 0);
    KernelArguments geometry =
        geometry(pass, width, 1)
            .and(
                pass.linesPerTransform() / pass.span(),
                KernelArguments.reciprocal(pass.inner()),
                KernelArguments.reciprocal(pass.linesPerTransform()),
                KernelArguments.reciprocal(pass.span()));
    long groups = ceilDiv(pass.lines(), width);
    launch(new Launch(source, geometry, groups, groupSize), pass);
  }

  /**
   * The size of a GPU's tile. Two must leave some local memory free, which a driver may use for the
   * arguments.
   */
  private int gpuTileBytes() {
    return launcher.info().localMemory() > 2 * GPU_TILE_BYTES ? GPU_TILE_BYTES : GPU_TILE_BYTES / 2;
  }

  private int gpuTilePoints(DType precision) {
    return gpuTileBytes() / (2 * precision.itemSize());
  }

  /** Where a pass has no weights, the roots are bound as a placeholder. */
  private void launch(Launch launch, FftPass pass, Block... scratch) {
    Block[] blocks = {
      pass.output().operand().block(),
      pass.input().operand().block(),
      Objects.requireNonNullElse(pass.output().weights(), pass.roots()),
      Objects.requireNonNullElse(pass.input().weights(), pass.roots()),
      pass.twiddles(),
      pass.roots()
    };
    Block[] all = Arrays.copyOf(blocks, blocks.length + scratch.length);
    System.arraycopy(scratch, 0, all, blocks.length, scratch.length);
    launcher.launch(launch, all);
  }

  private KernelArguments geometry(FftPass pass, long width, long tilesPerGroup) {
    boolean folded = launcher.usesCpuSchedule() && pass.canFold();
    return KernelArguments.of(fields(pass.input(), pass.readsAlongLines()))
        .and(fields(pass.output(), pass.writesAlongLines()))
        .and(
            pass.lines(),
            pass.inner(),
            pass.linesPerTransform(),
            pass.radix(),
            pass.span(),
            FftPass.stages(folded ? pass.radix() / 2 : pass.radix()),
            UnitRoots.fineBits(pass.length()),
            folded ? 1 : 0,
            pass.inverse() ? 1 : 0,
            pass.precision() == DType.FLOAT32
                ? Float.floatToRawIntBits((float) pass.scale())
                : Double.doubleToRawLongBits(pass.scale()),
            width,
            tilesPerGroup);
  }

  private static long[] fields(FftPass.Port port, boolean alongLines) {
    Layout layout = port.operand().layout();
    int form =
        switch (port.form()) {
          case COMPLEX -> 0;
          case REAL -> 1;
          case HERMITIAN -> 2;
        };
    return new long[] {
      layout.offset(),
      layout.stride(0),
      layout.stride(1),
      layout.stride(2),
      port.count(),
      form,
      port.period(),
      port.weights() == null ? 0 : 1,
      alongLines ? 1 : 0
    };
  }
}
