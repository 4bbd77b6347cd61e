package org.ndcl.spark;

import java.io.Serializable;
import java.util.List;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Complex;
import org.ndcl.core.Shape;

/** Functions of a distributed array and a second operand, which may be local. */
final class Arithmetic {
  /** One of ndcl's functions of two operands. */
  interface Operator extends Serializable {
    NdArray apply(NdArray x, Object other);
  }

  private Arithmetic() {}

  static Node elementwise(String function, Operator operator, Node x, Object other) {
    if (other instanceof BlockArray distributed) {
      Shape shape = distributed.shape();
      if (!sharesRows(function, x.split().shape(), shape)) {
        throw new IllegalArgumentException(
            ("%s: every block of shape %s needs all of the BlockArray of shape %s; pass its"
                    + " toNdArray()")
                .formatted(function, x.split().shape(), shape));
      }
      return zip(function, operator, Exchange.align(function, List.of(x, distributed.node())));
    }
    // Scalars stay scalars, which take the array's dtype.
    if (other instanceof Number || other instanceof Boolean || other instanceof Character) {
      return Rowwise.map(function, x, block -> operator.apply(block, other));
    }
    if (other instanceof Complex complex) {
      double real = complex.real();
      double imag = complex.imag();
      return Rowwise.map(function, x, block -> operator.apply(block, new Complex(real, imag)));
    }
    try (Scope scope = Nd.scope()) {
      NdArray local = Nd.asarray(other);
      if (sharesRows(function, x.split().shape(), local.shape())) {
        Split split = x.split().holding(function, local.dtype(), local.shape());
        return zip(function, operator, List.of(x, LocalArrays.scatter(x.spark(), local, split)));
      }
      BroadcastArray whole = new BroadcastArray(function, x.spark(), local);
      return Rowwise.map(function, x, block -> operator.apply(block, whole.value()));
    }
  }

  static Node matmul(Node x, NdArray matrix) {
    Shape shape = x.split().shape();
    if (shape.ndim() < 2
        || matrix.ndim() < 1
        || matrix.ndim() > 2
        || matrix.shape(0) != shape.get(-1)) {
      throw new IllegalArgumentException(
          ("matmul: shapes %s and %s do not fit: the first needs at least two axes, and the second"
                  + " must be a vector or a matrix with a row for each of its columns")
              .formatted(shape, matrix.shape()));
    }
    BroadcastArray whole = new BroadcastArray("matmul", x.spark(), matrix);
    return Rowwise.map("matmul", x, block -> block.matmul(whole.value()));
  }

  private static Node zip(String function, Operator operator, List<Node> operands) {
    return Rowwise.zip(function, operands, blocks -> operator.apply(blocks.get(0), blocks.get(1)));
  }

  /** Whether the other operand must be split too, rather than be repeated for every row. */
  private static boolean sharesRows(String function, Shape split, Shape other) {
    Shape result;
    try {
      result = Nd.broadcastShapes(split, other);
    } catch (IllegalArgumentException mismatch) {
      throw new IllegalArgumentException(
          function + ": shapes " + split + " and " + other + " do not broadcast", mismatch);
    }
    if (result.ndim() > split.ndim() || result.get(0) != split.get(0)) {
      throw new IllegalArgumentException(
          ("%s: shapes %s and %s broadcast to %s, whose first axis is not the one that is split;"
                  + " distribute the operand that has that axis, or add axes with mapBlocks")
              .formatted(function, split, other, result));
    }
    return other.ndim() == split.ndim() && other.get(0) == split.get(0);
  }
}
