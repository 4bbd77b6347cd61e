package org.ndcl;

import java.lang.ref.Reference;
import org.jocl.Pointer;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.SvmExchange;
import org.ndcl.internal.lazy.Tensor;

/** ndcl's own {@link SvmArray}. */
final class ExportedSvmArray implements SvmArray {
  private final SvmExchange loan;
  private final Device device;

  ExportedSvmArray(Tensor tensor) {
    this.loan = SvmExchange.lend(tensor);
    this.device = new Device(tensor.backend());
  }

  /** Coming back as a view keeps the USM type, and lets assignments see exactly what overlaps. */
  Tensor newView() {
    try {
      return loan.tensor().view(loan.tensor().layout());
    } finally {
      Reference.reachabilityFence(loan);
    }
  }

  @Override
  public Device device() {
    return device;
  }

  @Override
  public Pointer pointer() {
    return loan.pointer();
  }

  @Override
  public DType dtype() {
    return loan.tensor().dtype();
  }

  @Override
  public Shape shape() {
    return loan.tensor().shape();
  }

  @Override
  public long[] strides() {
    return loan.tensor().layout().strides();
  }

  @Override
  public long offset() {
    return loan.tensor().layout().offset();
  }

  @Override
  public boolean isReadOnly() {
    return loan.tensor().isReadOnly();
  }
}
