package org.ndcl.internal.ops.host;

import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.lazy.Transfers;
import org.ndcl.internal.memory.ByteChunkHandler;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.tracking.Tracking;

/**
 * Streams bytes into and out of tensors. Conversions run on the device if it supports the dtype.
 */
public final class HostData {
  private HostData() {}

  /** A tensor as the options ask for it, from elements that arrive in C or F order. */
  public static <E extends Exception> Tensor ingest(
      DType stored, Shape shape, Order storedOrder, Options options, ByteChunkHandler<E> filler)
      throws E {
    requireCopyAllowed(options);
    DType dtype = options.dtype(stored);
    Backend device = options.deviceOrDefault(dtype);
    UsmType usmType = options.usmType(UsmType.DEVICE);
    Tensor.requireSupport(device, dtype);
    Layout arriving = Layout.contiguous(shape, storedOrder);
    Layout wanted = arriving.forCopy(options.order(Order.K));
    if (dtype == stored && wanted.stepsLike(arriving)) {
      return upload(device, dtype, wanted, usmType, filler);
    }
    Backend landing = device.supports(stored) ? device : JvmBackend.INSTANCE;
    try (Tensor raw = upload(landing, stored, arriving, UsmType.DEVICE, filler)) {
      return Transfers.copy(raw, device, dtype, wanted, usmType);
    }
  }

  /**
   * Streams the elements of any view to the consumer, converted, in C or F order. They are
   * constants to a gradient, so a caller that computes arrays from them needs a rule or a refusal.
   */
  public static <E extends Exception> void emit(
      Tensor source, DType dtype, Order order, ByteChunkHandler<E> consumer) throws E {
    Tracking.noteOpaqueRead(source);
    if (dtype == source.dtype() && source.layout().isContiguous(order)) {
      Transfers.download(source, consumer);
      return;
    }
    Backend device = source.backend().supports(dtype) ? source.backend() : JvmBackend.INSTANCE;
    Layout layout = Layout.contiguous(source.shape(), order);
    try (Tensor packed =
        Tracking.sees(source)
            ? Tracking.untracked(
                () -> Transfers.copy(source, device, dtype, layout, UsmType.DEVICE))
            : Transfers.copy(source, device, dtype, layout, UsmType.DEVICE)) {
      Transfers.download(packed, consumer);
    }
  }

  static void requireCopyAllowed(Options options) {
    if (options.copy(Copy.IF_NEEDED) == Copy.NEVER) {
      throw options.error("Copy.NEVER cannot hold: data from the host is always copied");
    }
  }

  private static <E extends Exception> Tensor upload(
      Backend device, DType dtype, Layout layout, UsmType usmType, ByteChunkHandler<E> filler)
      throws E {
    return Tensor.allocateForUpload(device, dtype, layout, usmType)
        .initialize(fresh -> Transfers.upload(fresh, filler));
  }
}
