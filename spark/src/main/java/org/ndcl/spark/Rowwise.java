package org.ndcl.spark;

import java.io.Serializable;
import java.util.List;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;

/**
 * Applies ndcl's own functions to each block. Unlike a caller's {@link BlockFunction}, they are
 * known to work on no rows, which shows their result and their errors on the driver.
 */
final class Rowwise {
  /** A function that returns as many rows as it takes. */
  interface Body<T> extends Serializable {
    NdArray apply(T blocks);
  }

  private Rowwise() {}

  static Node map(String function, Node x, Body<NdArray> body) {
    return zip(function, List.of(x), blocks -> body.apply(blocks.get(0)));
  }

  /** The inputs are cut alike. */
  static Node zip(String function, List<Node> inputs, Body<List<NdArray>> body) {
    try (Scope scope = Nd.scope()) {
      NdArray none = body.apply(inputs.stream().map(x -> x.split().zeros(0)).toList());
      Split first = inputs.get(0).split();
      Split result = first.holding(function, none.dtype(), none.shape().with(0, first.rows()));
      return Node.derived(inputs, result, (block, arrays, delivered) -> body.apply(arrays));
    }
  }
}
