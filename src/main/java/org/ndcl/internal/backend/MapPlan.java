package org.ndcl.internal.backend;

import java.util.List;
import org.ndcl.internal.layout.LoopNest;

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
}
