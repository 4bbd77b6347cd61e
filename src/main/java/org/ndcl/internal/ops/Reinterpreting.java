package org.ndcl.internal.ops;

import java.util.Arrays;
import java.util.Objects;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Resizing;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.tracking.Tracking;

/** Views that see an array's bytes as another dtype. A pending array is computed first. */
public final class Reinterpreting {
  private Reinterpreting() {}

  /** The real (0) or imaginary (1) parts of a complex array. */
  public static Tensor part(Tensor z, int which) {
    return z.viewAs(Resizing.half(z.layout(), which), Kind.part(z.dtype()));
  }

  /** NumPy's {@code view}: the last axis grows or shrinks to hold the same bytes. */
  public static Tensor view(Tensor x, DType type) {
    Tensor.requireSupport(x.backend(), Objects.requireNonNull(type, "dtype"));
    Layout layout = type.itemSize() == x.dtype().itemSize() ? x.layout() : resized(x, type);
    if (Kind.part(type) == Kind.part(x.dtype())) {
      return x.viewAs(layout, type);
    }
    Tracking.refuse(x);
    return x.viewAs(layout, type).initialize(Tracking::noteWrite);
  }

  private static Layout resized(Tensor x, DType type) {
    int last = x.ndim() - 1;
    if (last < 0) {
      throw error(x, type, "it has no axis to resize; call atleast1d() first");
    }
    long length = x.shape().get(last);
    if (length * x.dtype().itemSize() % type.itemSize() != 0) {
      throw error(
          x,
          type,
          "its last axis is no multiple of " + type.itemSize() + " bytes; reshape or slice it");
    }
    if (length > 1 && x.size() > 0 && x.layout().stride(last) != 1) {
      throw error(x, type, "its last axis is not contiguous; call copy(Order.C) first");
    }
    Layout layout = Resizing.exactly(x.layout(), x.dtype().itemSize(), type.itemSize());
    if (layout == null) {
      throw error(
          x,
          type,
          "a row does not start at a multiple of "
              + type.itemSize()
              + " bytes; call copy(Order.C) first");
    }
    if (x.isSharedExternally() && type.itemSize() > x.storageDtype().itemSize()) {
      throw error(
          x,
          type,
          "it is mapped or shared with another library, and may not be aligned for larger elements; call copy() first");
    }
    return layout;
  }

  private static IllegalArgumentException error(Tensor x, DType type, String problem) {
    return new IllegalArgumentException(
        "view: "
            + x.dtype()
            + " "
            + x.shape()
            + " with strides "
            + Arrays.toString(x.layout().strides())
            + " cannot be seen as "
            + type
            + ": "
            + problem);
  }
}
