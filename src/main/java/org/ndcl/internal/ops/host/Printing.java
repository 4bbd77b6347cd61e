package org.ndcl.internal.ops.host;

import java.util.Arrays;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.text.ArrayText;

/** Formats an array as text, reading only the elements that are shown. */
public final class Printing {
  /**
   * The most elements to print. Only long axes are elided, so many short ones could still give
   * gigabytes of text.
   */
  private static final long MAX_SHOWN = 1 << 20;

  private Printing() {}

  public static String format(Tensor x) {
    if (x.isReleased()) {
      return "<released " + x.dtype() + " " + x.shape() + ">";
    }
    Layout edges = edges(x.layout());
    if (edges.size() > MAX_SHOWN) {
      return "<" + x.dtype() + " " + x.shape() + ">";
    }
    DType dtype = x.dtype();
    int parts = Kind.parts(dtype);
    long[] integers = new long[(int) edges.size()];
    double[] reals = new double[integers.length * parts];
    int[] next = {0};
    try (Tensor shown = x.view(edges)) {
      HostData.emit(
          shown,
          dtype,
          Order.C,
          chunk -> {
            for (int at = 0; at < chunk.limit(); at += dtype.itemSize(), next[0]++) {
              Scalar element = Scalar.read(chunk, at, dtype);
              integers[next[0]] = element.real();
              reals[next[0] * parts + parts - 1] = element.imagValue();
              reals[next[0] * parts] = element.realValue();
            }
          });
    }
    return dtype == DType.BOOL || Kind.isInteger(dtype)
        ? ArrayText.format(dtype, x.shape(), integers)
        : ArrayText.format(dtype, x.shape(), reals);
  }

  /** A view in which each elided axis becomes two: which end, and which item of that end. */
  private static Layout edges(Layout whole) {
    long[] lengths = new long[2 * whole.ndim()];
    long[] strides = new long[lengths.length];
    int rank = 0;
    for (int axis = 0; axis < whole.ndim(); axis++) {
      long length = whole.shape().get(axis);
      if (ArrayText.elides(whole.shape(), axis)) {
        lengths[rank] = 2;
        strides[rank++] = (length - ArrayText.EDGE_ITEMS) * whole.stride(axis);
        length = ArrayText.EDGE_ITEMS;
      }
      if (length != 1) {
        lengths[rank] = length;
        strides[rank++] = whole.stride(axis);
      }
    }
    return new Layout(
        Shape.of(Arrays.copyOf(lengths, rank)), Arrays.copyOf(strides, rank), whole.offset());
  }
}
