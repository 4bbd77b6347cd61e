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
  /** The neighbouring lines that move together, where they interleave in memory. */
  private static final int MAX_TILE_WIDTH = 16;

  /** Lines that lie apart need a tile only to repay its set-up, and it stays in the L1 cache. */
  private static final int POINTS_IN_ROWS = 256;

  /** A point costs about as much as this many elements of a cheap map. */
  private static final int POINT_COST = 32;

  private static final JvmFft INSTANCE = new JvmFft();

  /** The tiles of a pass, each of so many lines. */
  private record Tiles(FftPass pass, int width) implements Parallel.Range {
    @Override
    public void run(long from, long to) {
      long end = Math.min(to * width, pass.lines());
      if (pass.precision() == DType.FLOAT32) {
        new FloatFftLines(pass, width).transform(from * width, end);
      } else {
        new DoubleFftLines(pass, width).transform(from * width, end);
      }
    }
  }

  private JvmFft() {}

  public static void run(FftPlan plan) {
    FftSchedule.run(plan, INSTANCE);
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
  public int largestRadix(DType precision, long length, boolean neighbours) {
    return FftPass.largestOnCpu(length, neighbours);
  }

  @Override
  public void run(FftPass pass) {
    long lines = pass.lines();
    int fitting = pass.readsAlongLines() ? POINTS_IN_ROWS / pass.radix() + 1 : MAX_TILE_WIDTH;
    int width = (int) Math.min(lines, fitting);
    Parallel.forRanges(
        ceilDiv(lines, width), lines * pass.radix() * POINT_COST, new Tiles(pass, width));
  }
}
