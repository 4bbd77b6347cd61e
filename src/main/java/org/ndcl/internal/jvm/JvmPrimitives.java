package org.ndcl.internal.jvm;

import java.util.List;
import org.ndcl.internal.backend.Block;
import org.ndcl.internal.backend.Chunking;
import org.ndcl.internal.backend.FftPlan;
import org.ndcl.internal.backend.HostBytes;
import org.ndcl.internal.backend.LocatePlan;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.MatmulPlan;
import org.ndcl.internal.backend.PackPlan;
import org.ndcl.internal.backend.PanelPlan;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.backend.Program;
import org.ndcl.internal.backend.RandomPlan;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.backend.ScanPlan;
import org.ndcl.internal.backend.ScatterPlan;
import org.ndcl.internal.backend.SortPlan;
import org.ndcl.internal.layout.Tiling;

/** Runs plans in Java, on any addressable blocks. */
final class JvmPrimitives implements Primitives {
  /** A tile's registers stay in the first-level cache. */
  private static final Tiling.Limits MAP_LIMITS = new Tiling.Limits(1024, 32);

  private static final int REDUCED_LANES = 2048;

  /** Fewer chunks side by side make rows too short to load quickly. */
  private static final int FEWEST_SIDE_BY_SIDE = 8;

  private static final int LONGEST_CHUNK_ACROSS = 32;

  @Override
  public void map(MapPlan plan) {
    Program program = plan.program();
    Tiling tiling = Tiling.of(plan.nest(), MAP_LIMITS);
    HostBytes[] memory = bytesOf(plan.blocks());
    boolean plainCopy = program.isPlainCopy();
    Parallel.forRanges(
        tiling.tiles(),
        plan.nest().size(),
        (from, to) -> {
          Tile tile = new Tile(tiling, memory);
          Interpreter interpreter =
              new Interpreter(program, tiling.tileRows() * tiling.tileColumns());
          for (long index = from; index < to; index++) {
            tile.moveTo(tiling, index);
            if (!plainCopy || !tile.tryCopyRows(program.outputType())) {
              interpreter.run(tile, tile.size());
              for (int part = 0; part < program.results().size(); part++) {
                tile.store(program.outputType(), part, interpreter.result(part));
              }
            }
          }
        });
  }

  @Override
  public void reduce(ReducePlan plan) {
    int fitting = REDUCED_LANES / plan.length();
    int width = fitting < FEWEST_SIDE_BY_SIDE ? 1 : fitting;
    Tiling tiling = Tiling.of(plan.outputs().nest(), new Tiling.Limits(width, Math.min(width, 32)));
    HostBytes[] memory = bytesOf(plan.outputs().blocks());
    HostBytes[] states = bytesOf(plan.states());
    Parallel.forRanges(
        tiling.tiles(),
        plan.outputs().nest().size() * plan.length(),
        (from, to) -> {
          Folder folder = new Folder(plan, tiling, memory, states);
          for (long index = from; index < to; index++) {
            folder.reduceTile(index);
          }
        });
  }

  @Override
  public int longestChunk(Chunking chunking) {
    return chunking.along() ? REDUCED_LANES : LONGEST_CHUNK_ACROSS;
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
