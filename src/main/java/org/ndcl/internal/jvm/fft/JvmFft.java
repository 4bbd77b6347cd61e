package org.ndcl.internal.jvm.fft;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.FftPass;
import org.ndcl.internal.backend.FftPlan;
import org.ndcl.internal.backend.FftSchedule;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.memory.MemoryPool;
import org.ndcl.internal.util.Parallel;

/** Runs the passes of Fourier transforms in Java, one tile of neighbouring lines at a time. */
public final class JvmFft implements FftSchedule.Engine {
  private static final int MAX_RADIX = 4096;
  private static final int MAX_STRIDED_RADIX = 1024;

  /** Enough lines in a tile to use all of each cache line that a strided pass touches. */
  private static final int MAX_TILE_WIDTH = 8;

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
  public int largestRadix(DType precision, boolean neighbours) {
    return neighbours ? MAX_RADIX : MAX_STRIDED_RADIX;
  }

  @Override
  public void run(FftPass pass) {
    long lines = pass.lines();
    int width = (int) Math.min(lines, MAX_TILE_WIDTH);
    FftLines shared = new FftLines(pass);
    Parallel.forRanges(
        (lines - 1) / width + 1,
        lines * pass.radix() * POINT_COST,
        (from, to) -> {
          FftTile tile = shared.newTile(width);
          for (long first = from * width; first < Math.min(to * width, lines); first += width) {
            shared.transform(tile, first, (int) Math.min(width, lines - first));
          }
        });
  }
}
