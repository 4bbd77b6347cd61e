package org.ndcl.spark;

import java.io.Serializable;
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

  /** For sums and products, which must not be rounded to half precision on the way. */
  static NdArray total(String function, Local local, Node x, Axes axes) {
    return reduce(
        function,
        local,
        x,
        axes,
        (reduced, dtype) -> fold(function, local, widened(function, x, dtype), reduced));
  }

  static NdArray mean(Node x, Axes axes) {
    return reduce(
        "mean",
        Nd::mean,
        x,
        axes,
        (reduced, dtype) ->
            fold("mean", Nd::sum, widened("mean", x, dtype), reduced)
                .divide(reduced.count(x.split().shape())));
  }

  static NdArray var(Node x, Axes axes, double correction) {
    return reduce(
        "var",
        (block, some) -> Nd.var(block, some, correction),
        x,
        axes,
        (reduced, dtype) -> Variance.of("var", widened("var", x, dtype), reduced, correction));
  }

  static NdArray std(Node x, Axes axes, double correction) {
    return reduce(
        "std",
        (block, some) -> Nd.std(block, some, correction),
        x,
        axes,
        (reduced, dtype) ->
            Variance.of("std", widened("std", x, dtype), reduced, correction).sqrt());
  }

  /** Finds the extremes in one job, and the first place of each in a second. */
  static NdArray position(String function, Local local, Local extreme, Node x, Axes axes) {
    return reduce(
        function,
        local,
        x,
        axes,
        (reduced, dtype) -> {
          BroadcastArray extremes =
              new BroadcastArray(function, x.spark(), fold(function, extreme, x, reduced));
          Fold.Summary firstPlaces =
              (block, firstRow) -> {
                // If there is a NaN, it is the extreme.
                NdArray hits = block.equal(extremes.value()).logicalOr(block.isnan());
                long before = reduced.count(block.shape().with(0, firstRow));
                NdArray places = Nd.argmax(hits, reduced.keepdims()).add(before);
                return Nd.where(Nd.any(hits, reduced.keepdims()), places, Long.MAX_VALUE);
              };
          return Fold.run(function, x, firstPlaces, states -> Nd.min(states, STATES));
        });
  }

  static NdArray gram(Node x) {
    Split split = x.split();
    if (split.shape().ndim() != 2) {
      throw new IllegalArgumentException(
          "gram: shape " + split.shape() + " is no matrix; reshape its rows with mapBlocks");
    }
    try (Scope scope = Nd.scope()) {
      NdArray gram =
          Fold.run(
              "gram",
              widened("gram", x, split.dtype()),
              (block, firstRow) -> adjoint(block).matmul(block),
              states -> Nd.sum(states, STATES, states.dtype()));
      return scope.keep(gram.astype(split.dtype(), Copy.IF_NEEDED));
    }
  }

  private static NdArray adjoint(NdArray matrix) {
    boolean isComplex = Nd.isdtype(matrix.dtype(), DTypeKind.COMPLEX_FLOATING);
    return (isComplex ? matrix.conj() : matrix).transpose();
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
        (block, firstRow) -> local.apply(block, reduced.keepdims()),
        states -> local.apply(states, STATES));
  }

  /** The array in the type in which results of a dtype are accumulated. */
  private static Node widened(String function, Node x, DType result) {
    DType working =
        Nd.resultType(x.split().dtype(), result == DType.FLOAT16 ? DType.FLOAT32 : result);
    return Rowwise.map(function, x, block -> block.astype(working, Copy.IF_NEEDED));
  }
}
