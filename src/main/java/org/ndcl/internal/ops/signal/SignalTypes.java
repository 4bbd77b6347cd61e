package org.ndcl.internal.ops.signal;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Promotion;

/** The dtypes in which signals are processed. */
final class SignalTypes {
  private SignalTypes() {}

  /** That of a linear filter's result: FLOAT32 unless the signal is complex or FLOAT64. */
  static DType filtered(Tensor x) {
    return Kind.isFloating(x.dtype()) ? working(x) : DType.FLOAT32;
  }

  /** Single precision if that holds the samples or is all that the device has, else double. */
  static DType working(Tensor x) {
    DType exact = Promotion.promote(x.dtype(), DType.FLOAT32);
    return x.backend().supports(exact) ? exact : DType.FLOAT32;
  }
}
