package org.ndcl.internal.jvm.interpreter;

import org.ndcl.internal.jvm.scalar.ScalarLoop;
import org.ndcl.internal.jvm.scalar.ScalarMap;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Tiling;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/**
 * Runs a large map outside the heap as a {@link ScalarLoop} over each row of its tiles, which
 * threads share. It copies nothing, and so computes while it waits for memory.
 */
final class ScalarTiles implements Parallel.Range {
  private static final Tiling.Limits LIMITS = new Tiling.Limits(1 << 13, 64);

  private final ScalarLoop loop;
  private final Tiling tiling;
  private final HostBytes[] memory;
  private final long[] parameters;

  private ScalarTiles(ScalarLoop loop, Tiling tiling, HostBytes[] memory, long[] parameters) {
    this.loop = loop;
    this.tiling = tiling;
    this.memory = memory;
    this.parameters = parameters;
  }

  /** Returns false, with nothing written, if there is no loop for this memory and these strides. */
  static boolean tryRun(ScalarMap scalars, LoopNest nest, HostBytes[] memory, long[] parameters) {
    Tiling tiling = Tiling.of(nest, LIMITS);
    ScalarLoop loop =
        scalars.inBuffers(memory, tiling.tileColumns(), nest.size(), placesOf(tiling));
    if (loop == null) {
      return false;
    }
    long work = Math.min(nest.size(), 1L << 40) * memory.length;
    Parallel.forRanges(tiling.tiles(), work, new ScalarTiles(loop, tiling, memory, parameters));
    return true;
  }

  /** The places of a row, with only their strides set. */
  private static long[] placesOf(Tiling tiling) {
    long[] places = new long[2 * tiling.nest().operands()];
    for (int operand = 0; 2 * operand < places.length; operand++) {
      places[2 * operand + 1] = tiling.columnStride(operand);
    }
    return places;
  }

  @Override
  public void run(long from, long to) {
    Tile tile = new Tile(tiling, memory);
    long[] places = placesOf(tiling);
    for (long index = from; index < to; index++) {
      tile.moveTo(tiling, index);
      for (int row = 0; row < tile.rows; row++) {
        for (int operand = 0; operand < memory.length; operand++) {
          places[2 * operand] = tile.origins[operand] + row * tile.rowStrides[operand];
        }
        loop.runRow(tile.columns, memory, places, parameters);
      }
    }
  }
}
