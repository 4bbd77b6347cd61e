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
 * @param wholeSize the size of the nest, or for a band that of all the bands together
 */
public record MapPlan(
    Program program, LoopNest nest, List<Block> blocks, Extent extent, long wholeSize) {
  /** How much of the work a plan is. One of several {@link Bands} is for one thread. */
  public enum Extent {
    WHOLE,
    BAND,
    /** A band whose output the next step reads, and so should stay in the cache. */
    SCRATCH_BAND
  }

  public MapPlan(Program program, LoopNest nest, List<Block> blocks) {
    this(program, nest, blocks, Extent.WHOLE, nest.size());
  }

  public MapPlan over(LoopNest part) {
    return new MapPlan(program, part, blocks, extent, isBand() ? wholeSize : part.size());
  }

  MapPlan asBand(LoopNest part, Extent kind) {
    return new MapPlan(program, part, blocks, kind, wholeSize);
  }

  public boolean isBand() {
    return extent != Extent.WHOLE;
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
