package org.ndcl.internal.jvm;

import java.util.List;
import org.ndcl.internal.backend.FftPlan;
import org.ndcl.internal.backend.LocatePlan;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.MatmulPlan;
import org.ndcl.internal.backend.PackPlan;
import org.ndcl.internal.backend.PanelPlan;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.backend.RandomPlan;
import org.ndcl.internal.backend.ReduceOrder;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.backend.ScanPlan;
import org.ndcl.internal.backend.ScatterPlan;
import org.ndcl.internal.backend.SortPlan;
import org.ndcl.internal.jvm.fft.JvmFft;
import org.ndcl.internal.jvm.interpreter.Scratch;
import org.ndcl.internal.jvm.interpreter.TileMapper;
import org.ndcl.internal.jvm.interpreter.TileReducer;
import org.ndcl.internal.jvm.linalg.JvmMatmul;
import org.ndcl.internal.jvm.linalg.JvmPanel;
import org.ndcl.internal.jvm.sort.JvmSort;
import org.ndcl.internal.layout.Tiling;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/** The primitives as Java loops, on any blocks that the host can address. */
final class JvmPrimitives implements Primitives {
  // The longest chunks of a reduction. A thread takes whole chunks, so longer ones would keep
  // threads from sharing a large array.
  private static final int MAX_CHUNK_ALONG = 1 << 17;
  private static final int MAX_CHUNK_ACROSS = 256;

  /** From this length on, a contiguous chunk is quicker to reduce alone than beside others. */
  private static final int MIN_SINGLE_CHUNK_LENGTH = 96;

  /**
   * Shorter chunks are reduced side by side, this many elements at a time, to stay in the cache.
   */
  private static final int ELEMENTS_SIDE_BY_SIDE = 4096;

  @Override
  public void map(MapPlan plan) {
    TileMapper.map(plan.program(), plan.nest(), bytesOf(plan.blocks()));
  }

  @Override
  public void reduce(ReducePlan plan) {
    int width = chunksSideBySide(plan);
    Tiling tiling = Tiling.of(plan.outputs().nest(), new Tiling.Limits(width, Math.min(width, 32)));
    HostBytes[] memory = bytesOf(plan.outputs().blocks());
    HostBytes[] states = bytesOf(plan.states());
    Parallel.forRanges(
        tiling.tiles(),
        plan.outputs().nest().size() * plan.length(),
        (from, to) -> {
          try (Scratch scratch = Scratch.open()) {
            TileReducer reducer = new TileReducer(plan, tiling, memory, states, scratch);
            for (long index = from; index < to; index++) {
              reducer.reduceTile(index);
            }
          }
        });
  }

  private static int chunksSideBySide(ReducePlan plan) {
    if (!plan.along()) {
      return Scratch.LANES;
    }
    return plan.length() >= MIN_SINGLE_CHUNK_LENGTH
        ? 1
        : Math.min(Scratch.LANES, ELEMENTS_SIDE_BY_SIDE / plan.length());
  }

  @Override
  public int longestChunk(ReduceOrder chunking) {
    return chunking.along() ? MAX_CHUNK_ALONG : MAX_CHUNK_ACROSS;
  }

  @Override
  public void scan(ScanPlan plan) {
    JvmScan.run(plan);
  }

  @Override
  public void scatter(ScatterPlan plan) {
    JvmScatter.run(plan);
  }

  @Override
  public void locate(LocatePlan plan) {
    JvmLocate.run(plan);
  }

  @Override
  public void pack(PackPlan plan) {
    JvmPack.run(plan);
  }

  @Override
  public void sort(SortPlan plan) {
    JvmSort.run(plan);
  }

  @Override
  public void random(RandomPlan plan) {
    JvmRandom.run(plan);
  }

  @Override
  public void matmul(MatmulPlan plan) {
    JvmMatmul.run(plan);
  }

  @Override
  public void fft(FftPlan plan) {
    JvmFft.run(plan);
  }

  @Override
  public void panel(PanelPlan plan) {
    JvmPanel.run(plan);
  }

  @Override
  public boolean scattersInOrder() {
    return true;
  }

  private static HostBytes[] bytesOf(List<Block> blocks) {
    HostBytes[] memory = new HostBytes[blocks.size()];
    for (int i = 0; i < memory.length; i++) {
      memory[i] = blocks.get(i).awaitBytes();
    }
    return memory;
  }
}
