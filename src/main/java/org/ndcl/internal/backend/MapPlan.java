package org.ndcl.internal.backend;

import java.util.List;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.ByteRange;

/**
 * Runs a program once for each element of a loop nest that is not empty. Operand 0 is the output.
 * An input shares no element with it, or lies exactly on it.
 *
 * @param blocks the memory of each operand; any block will do for one that only has positions
 */
public record MapPlan(Program program, LoopNest nest, List<Block> blocks) {
  public MapPlan over(LoopNest part) {
    return new MapPlan(program, part, blocks);
  }

  /** From the output's first byte to its last. */
  public ByteRange written() {
    long highest = nest.offset(0);
    for (int axis = 0; axis < nest.rank(); axis++) {
      highest += nest.stride(0, axis) * (nest.extent(axis) - 1);
    }
    return ByteRange.ofElements(nest.offset(0), highest, program.outputType().itemSize());
  }
}
