package org.ndcl.spark;

import java.util.List;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Index;

/**
 * The places of extremes, in one job. A second could not look for the values that the first found,
 * since it may compute a block on another device, which rounds differently.
 *
 * <p>No dtype holds every value and every place, so a state has the bytes of both on its last axis.
 */
final class Positions {
  private Positions() {}

  static NdArray of(
      String function, Reductions.Local place, Reductions.Local extreme, Node x, ReducedAxes axes) {
    DType dtype = x.split().dtype();
    Fold.Summary summary =
        (block, firstRow) -> {
          long before = axes.count(block.shape().with(0, firstRow));
          NdArray places = place.apply(block, axes.keepdims()).add(before);
          NdArray values = extreme.apply(block, axes.keepdims());
          return Nd.concat(List.of(bytesOf(places), bytesOf(values)), -1);
        };
    Fold.Merge merge =
        states -> {
          NdArray values = fromBytes(states.get("...", Index.from(Long.BYTES)), dtype);
          NdArray winners = place.apply(values, Axes.of(0).keepdims());
          return Nd.takeAlongAxis(states, winners.expandDims(-1), 0).get(0);
        };
    NdArray state = Fold.run(function, x, summary, merge);
    return fromBytes(state.get("...", Index.to(Long.BYTES)), DType.INT64);
  }

  private static NdArray bytesOf(NdArray x) {
    return RawBytes.reinterpret(x, DType.UINT8, x.shape().insert(x.ndim(), x.dtype().itemSize()));
  }

  private static NdArray fromBytes(NdArray bytes, DType dtype) {
    return RawBytes.reinterpret(bytes, dtype, bytes.shape().remove(bytes.ndim() - 1));
  }
}
