package org.ndcl.spark;

import java.io.Serializable;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Axes;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.DTypeKind;
import org.ndcl.core.Shape;

/** Reductions of a distributed array to a local one. */
final class Reductions {
  /** One of ndcl's reductions. */
  interface Local extends Serializable {
    NdArray apply(NdArray x, Axes axes);
  }

  private static final Axes STATES = Axes.of(0);

  private Reductions() {}

  /** For a reduction that gives the same when it is applied to its own results for the blocks. */
  static NdArray repeated(String function, Local local, Node x, Axes axes) {
    return reduce(function, local, x, axes, (reduced, dtype) -> fold(function, local, x, reduced));
  }

  static NdArray mean(Node x, Axes axes) {
    return reduce(
        "mean",
        Nd::mean,
        x,
        axes,
        (reduced, dtype) -> {
          Local sum = (block, some) -> Nd.sum(block, some, Nd.resultType(dtype, DType.FLOAT32));
          return divided(fold("mean", sum, x, reduced), reduced.count(x.split().shape()));
        });
  }

  static NdArray var(Node x, Axes axes, double correction) {
    return reduce(
        "var",
        (block, some) -> Nd.var(block, some, correction),
        x,
        axes,
        (reduced, dtype) -> Variance.of("var", x, reduced, correction));
  }

  static NdArray std(Node x, Axes axes, double correction) {
    return reduce(
        "std",
        (block, some) -> Nd.std(block, some, correction),
        x,
        axes,
        (reduced, dtype) -> Variance.of("std", x, reduced, correction).sqrt());
  }

  static NdArray position(String function, Local local, Local extreme, Node x, Axes axes) {
    return reduce(
        function,
        local,
        x,
        axes,
        (reduced, dtype) -> Positions.of(function, local, extreme, x, reduced));
  }

  static NdArray gram(Node x) {
    Split split = x.split();
    if (split.shape().ndim() != 2) {
      throw new IllegalArgumentException(
          "gram: shape " + split.shape() + " is no matrix; reshape its rows with mapBlocks");
    }
    try (Scope scope = Nd.scope()) {
      NdArray gram =
          Fold.run("gram", x, Reductions::gramOf, states -> Nd.sum(states, STATES, states.dtype()));
      return scope.keep(gram.astype(split.dtype(), Copy.IF_NEEDED));
    }
  }

  private static NdArray gramOf(NdArray block, long firstRow) {
    NdArray wide = widened(block);
    return (isComplex(wide) ? wide.conj() : wide).transpose().matmul(wide);
  }

  /**
   * The local reduction settles the dtype, the errors and the answer for no elements. Only where
   * the first axis is reduced does {@code across} have to combine blocks, keeping the axes as it
   * does.
   */
  private static NdArray reduce(
      String function,
      Local local,
      Node x,
      Axes axes,
      BiFunction<ReducedAxes, DType, NdArray> across) {
    Split split = x.split();
    Shape shape = split.shape();
    try (Scope scope = Nd.scope()) {
      if (shape.size() == 0) {
        return scope.keep(local.apply(split.zeros(split.rows()), axes));
      }
      Shape single = Shape.of(LongStream.generate(() -> 1).limit(shape.ndim()).toArray());
      DType dtype = local.apply(Nd.zeros(single, split.dtype()), axes).dtype();
      ReducedAxes reduced = new ReducedAxes(axes, shape.ndim());
      NdArray result =
          reduced.includesFirst()
              ? across.apply(reduced, dtype).astype(dtype, Copy.IF_NEEDED)
              : LocalArrays.gather(
                  function,
                  Rowwise.map(function, x, block -> local.apply(block, reduced.keepdims())),
                  "keep it on the cluster by reducing inside mapBlocks");
      return scope.keep(axes.isKept() ? result : reduced.dropFrom(result));
    }
  }

  private static NdArray fold(String function, Local local, Node x, ReducedAxes reduced) {
    return Fold.run(
        function,
        x,
        (block, firstRow) -> local.apply(widened(block), reduced.keepdims()),
        states -> local.apply(states, STATES));
  }

  /** Part by part, as a local mean does: beside an infinite part, complex division gives NaN. */
  private static NdArray divided(NdArray sum, long count) {
    if (!isComplex(sum)) {
      return sum.divide(count);
    }
    NdArray parts = Nd.stack(List.of(sum.real(), sum.imag()), -1);
    return RawBytes.reinterpret(parts.divide(count), sum.dtype(), sum.shape());
  }

  /** The result for a block must not be rounded to half precision before it meets the others. */
  static NdArray widened(NdArray block) {
    return block.dtype() == DType.FLOAT16 ? block.astype(DType.FLOAT32) : block;
  }

  static boolean isComplex(NdArray x) {
    return Nd.isdtype(x.dtype(), DTypeKind.COMPLEX_FLOATING);
  }
}
