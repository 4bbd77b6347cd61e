package org.ndcl.spark;

import java.io.Serializable;
import java.util.List;
import org.ndcl.NdArray;
import org.ndcl.core.Shape;

/**
 * Combines all blocks into one state. Neighbours are merged in a tree that follows from the shapes
 * alone, so the result does not depend on which task ends first.
 */
final class Fold {
  /** Up to this many bytes of states go straight to the driver, which saves a shuffle. */
  private static final long DRIVER_BYTES = 16 << 20;

  /** Sums up some rows of the array. Every state has the same shape and dtype. */
  interface Summary extends Serializable {
    NdArray of(NdArray block, long firstRow);
  }

  /** Turns the states of neighbouring blocks, stacked on a new first axis, into one state. */
  interface Merge extends Serializable {
    NdArray of(NdArray states);
  }

  private Fold() {}

  static NdArray run(String function, Node x, Summary summary, Merge merge) {
    NdArray model = summary.of(x.split().zeros(1), 0);
    Node states = summarise(function, x, model, summary);
    while (states.split().bytes() > DRIVER_BYTES && states.split().rows() > 1) {
      Shape shape = states.split().shape();
      long fanIn = Math.max(2, Split.defaultBlockRows(model.dtype(), shape));
      Node groups = Exchange.recut(states, Split.even(function, model.dtype(), shape, fanIn));
      states = summarise(function, groups, model, (group, firstRow) -> merge.of(group));
    }
    return merge.of(LocalArrays.gather(function, states, "reduce part of the array at a time"));
  }

  /** The states are an array too, with one row for each block. */
  private static Node summarise(String function, Node x, NdArray model, Summary summary) {
    Split split = x.split();
    Split states = Split.even(function, model.dtype(), model.shape().insert(0, split.blocks()), 1);
    return Node.derived(
        List.of(x),
        states,
        (block, inputs, delivered) -> summary.of(inputs.get(0), split.start(block)).expandDims(0));
  }
}
