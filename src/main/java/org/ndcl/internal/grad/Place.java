package org.ndcl.internal.grad;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;

/**
 * What a tape remembers of an array, without holding its memory.
 *
 * @param variable null for a constant
 */
record Place(@Nullable Variable variable, Layout layout, DType dtype, Backend device) {
  static Place of(@Nullable Variable variable, Tensor x) {
    return new Place(variable, x.layout(), x.dtype(), x.backend());
  }

  /** Adds to the array's cotangent, unless it is a constant. */
  void add(Tensor contribution) {
    if (variable != null) {
      variable.add(this, contribution);
    }
  }

  boolean hasCotangent() {
    return variable != null && variable.hasCotangent();
  }

  Tensor zeros() {
    Layout dense = layout.forCopy(Order.K);
    Tensor fresh = Tensor.allocate(device.resolveIfLoaded(), dtype, dense, UsmType.DEVICE);
    return Planner.filled(fresh, new Scalar(dtype, 0, 0));
  }
}
