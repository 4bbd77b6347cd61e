package org.ndcl.internal.backend;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.memory.Block;

/**
 * Folds one chunk of one axis for each element of a loop nest.
 *
 * @param outputs the nest of outputs, whose program turns an input element into a state
 * @param states the memory for each part of the state, all laid out as operand 0
 * @param strides the distance between the chunk's elements, for each operand
 * @param length the elements in a chunk: from 1 to {@link Primitives#longestChunk}
 */
@SuppressWarnings("ArrayRecordComponent") // Plans are never compared.
public record ReducePlan(
    MapPlan outputs,
    Reducer reducer,
    List<Block> states,
    long[] strides,
    int length,
    ReduceOrder order) {

  public ReducePlan over(LoopNest part) {
    return with(outputs.over(part));
  }

  ReducePlan with(MapPlan part) {
    return new ReducePlan(part, reducer, states, strides, length, order);
  }

  /** The memory of each operand, and then of each part of the state. */
  public List<Block> blocks() {
    List<Block> blocks = new ArrayList<>(outputs.blocks());
    blocks.addAll(states);
    return blocks;
  }

  public long stride(int operand) {
    return strides[operand];
  }

  public boolean along() {
    return order.along();
  }
}
