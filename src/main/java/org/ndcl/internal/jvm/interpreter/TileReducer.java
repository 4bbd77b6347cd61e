package org.ndcl.internal.jvm.interpreter;

import org.ndcl.internal.backend.ReduceOrder;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Tiling;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/**
 * The reduce primitive for one tile of outputs at a time, in the {@link ReduceOrder}. Each output
 * has a chunk of input elements, which is a row or a column of what the interpreter computes.
 */
public interface TileReducer {
  void reduceTile(long index);

  /** Runs a plan, given the memory of its operands and of its states. */
  static void reduce(ReducePlan plan, HostBytes[] memory, HostBytes[] states) {
    LoopNest nest = plan.outputs().nest();
    RegisterProgram code =
        RegisterProgram.of(plan.outputs().program(), Tile.broadcastOperands(nest), true);
    Tiling byRows = RowReducer.tiling(plan, code.lanes);
    Tiling tiling = byRows != null ? byRows : ColumnReducer.tiling(plan, code);
    Parallel.forRanges(
        tiling.tiles(),
        nest.size() * plan.length(),
        (from, to) -> {
          try (Scratch scratch = Scratch.open()) {
            TileReducer reducer =
                byRows != null
                    ? new RowReducer(plan, code, tiling, memory, states, scratch)
                    : new ColumnReducer(plan, code, tiling, memory, states, scratch);
            for (long index = from; index < to; index++) {
              reducer.reduceTile(index);
            }
          }
        });
  }

  /** Cuts the outputs into tiles of at most {@code width} columns. */
  static Tiling tiling(ReducePlan plan, int width) {
    return Tiling.of(plan.outputs().nest(), new Tiling.Limits(width, Math.min(width, 32)));
  }
}
