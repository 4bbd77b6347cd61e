package org.ndcl.internal.jvm;

import org.ndcl.internal.backend.HostBytes;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.layout.Tiling;

/** Runs plans in Java, on any addressable blocks. */
final class JvmPrimitives implements Primitives {
  /** A tile's registers stay in the first-level cache. */
  private static final Tiling.Limits TILE_LIMITS = new Tiling.Limits(1024, 32);

  @Override
  public void map(MapPlan plan) {
    Tiling tiling = Tiling.of(plan.nest(), TILE_LIMITS);
    HostBytes[] memory = new HostBytes[plan.blocks().size()];
    for (int operand = 0; operand < memory.length; operand++) {
      memory[operand] = plan.blocks().get(operand).awaitBytes();
    }
    Parallel.forRanges(
        tiling.tiles(),
        plan.nest().size(),
        (from, to) -> {
          Tile tile = new Tile(tiling, memory);
          Interpreter interpreter = new Interpreter(plan.program(), plan.parameters(), tile);
          for (long index = from; index < to; index++) {
            tile.moveTo(index);
            interpreter.map();
          }
        });
  }
}
