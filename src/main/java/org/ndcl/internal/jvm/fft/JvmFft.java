package org.ndcl.internal.jvm.fft;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.FftPass;
import org.ndcl.internal.backend.FftPlan;
import org.ndcl.internal.backend.FftSchedule;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.memory.MemoryPool;
import org.ndcl.internal.util.Parallel;

/**
 * Runs the passes of Fourier transforms in Java, one tile of neighbouring lines at a time. Each
 * operation is that of {@code fft_cpu.cl}, so the two give the same bits.
 */
public final class JvmFft implements FftSchedule.Engine {
  /** Two tiles fit a core's L2 cache. */
  private static final int TILE_BYTES = 128 << 10;

  private static final int MAX_TILE_WIDTH = 256;

  /** A point costs about as much as this many elements of a cheap map. */
  private static final int POINT_COST = 8;

  private JvmFft() {}

  public static void run(FftPlan plan) {
    FftSchedule.run(plan, new JvmFft());
  }

  @Override
  public MemoryPool pool() {
    return JvmBackend.INSTANCE.pool();
  }

  @Override
  public Memory allocate(DType type, long elements) {
    return JvmBackend.scratch(type, elements);
  }

  @Override
  public int largestRadix(DType precision, boolean neighbours) {
    return FftPass.MAX_CPU_RADIX;
  }

  @Override
  public void run(FftPass pass) {
    long lines = pass.lines();
    int fitting =
        Integer.highestOneBit(TILE_BYTES / (2 * pass.precision().itemSize()) / pass.radix());
    int width = (int) Math.min(lines, Math.min(fitting, MAX_TILE_WIDTH));
    Parallel.forRanges(
        ceilDiv(lines, width),
        lines * pass.radix() * POINT_COST,
        (from, to) -> {
          long end = Math.min(to * width, lines);
          if (pass.precision() == DType.FLOAT32) {
            new FloatFftLines(pass, width).transform(from * width, end);
          } else {
            new DoubleFftLines(pass, width).transform(from * width, end);
          }
        });
  }
}
