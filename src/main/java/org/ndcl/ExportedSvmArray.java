package org.ndcl;

import java.lang.ref.Reference;
import org.jocl.Pointer;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.host.SvmExchange;

/** The {@link SvmArray} that {@link NdArray#asSvmArray()} returns, over ndcl's own memory. */
final class ExportedSvmArray implements SvmArray {
  private final SvmExchange exported;
  private final Device device;

  ExportedSvmArray(Tensor tensor) {
    this.exported = SvmExchange.export(tensor);
    this.device = new Device(tensor.backend());
  }

  /**
   * A view for importing this array again. A view keeps the USM type, and lets assignments see
   * exactly what overlaps.
   */
  Tensor newView() {
    try {
      return exported.tensor().view(exported.tensor().layout());
    } finally {
      Reference.reachabilityFence(exported);
    }
  }

  @Override
  public Device device() {
    return device;
  }

  @Override
  public Pointer pointer() {
    return exported.pointer();
  }

  @Override
  public DType dtype() {
    return exported.tensor().dtype();
  }

  @Override
  public Shape shape() {
    return exported.tensor().shape();
  }

  @Override
  public long[] strides() {
    return exported.tensor().layout().strides();
  }

  @Override
  public long offset() {
    return exported.tensor().layout().offset();
  }

  @Override
  public boolean isReadOnly() {
    return exported.tensor().isReadOnly();
  }
}
