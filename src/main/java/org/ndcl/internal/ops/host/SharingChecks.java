package org.ndcl.internal.ops.host;

import java.util.Arrays;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.util.Jna;

/** Checks the arguments of calls that map or import memory without a copy. */
public final class SharingChecks {
  private SharingChecks() {}

  public static HostMapping map(Tensor x) {
    if (x.usmType() == UsmType.DEVICE) {
      throw new IllegalArgumentException(
          "map: a DEVICE array cannot be opened; convert it with Nd.asarray(x, UsmType.SHARED)");
    }
    if (!x.layout().isContiguous(Order.K)) {
      throw new IllegalArgumentException(
          "map: a view with strides "
              + Arrays.toString(x.layout().strides())
              + " is not one run of memory; map the array it came from, or a copy()");
    }
    if (x.size() > Integer.MAX_VALUE / x.dtype().itemSize()) {
      throw new IllegalArgumentException(
          "map: " + x.dtype() + " " + x.shape() + " fits no ByteBuffer; map slices under 2 GiB");
    }
    Jna.require("map");
    return HostMapping.open(x);
  }

  /** The layout of an imported {@code SvmArray}. */
  public static Layout layout(Shape shape, long[] strides, long offset) {
    if (strides.length != shape.ndim()) {
      throw new IllegalArgumentException(
          "asarray: the SvmArray has shape " + shape + " but strides " + Arrays.toString(strides));
    }
    return new Layout(shape, strides.clone(), offset);
  }
}
