package org.ndcl.internal.ops.host;

import java.lang.ref.Reference;
import org.jocl.Pointer;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.SvmSupport;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.SharedMemory;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.Cleanup;
import org.ndcl.internal.opencl.OpenClBackend;
import org.ndcl.internal.opencl.runtime.DeviceBlock;
import org.ndcl.internal.tracking.Tracking;

/**
 * Exports and imports shared virtual memory (SVM). An instance is one exported tensor, whose buffer
 * stays valid for as long as the instance is reachable.
 */
public final class SvmExchange {
  private final Tensor tensor;
  private final Pointer pointer;

  private SvmExchange(Tensor tensor, Pointer pointer) {
    this.tensor = tensor;
    this.pointer = pointer;
  }

  public static SvmExchange export(Tensor source) {
    Tracking.refuse(source);
    requireSvm("asSvmArray", source.backend());
    if (source.size() == 0) {
      Tensor empty = emptyLike(source.backend(), source.dtype(), source.layout());
      return new SvmExchange(empty, OpenClBackend.NULL_POINTER);
    }
    SharedMemory shared = SharedMemory.export(source);
    Pointer pointer = ((DeviceBlock) shared.block()).exportSvmPointer();
    if (pointer == null) {
      shared.close();
      throw new IllegalArgumentException(
          "asSvmArray: allocations near 2 GiB and above, and DLPack imports, are no SVM buffers;"
              + " lend a copy, of a smaller part if need be");
    }
    SvmExchange exported = new SvmExchange(shared.tensor(), pointer);
    Cleanup.endExportWhenUnreachable(exported, shared::close);
    shared.tensor().backend().synchronize();
    return exported;
  }

  /** Imports another library's buffer as a tensor, which keeps {@code owner} reachable. */
  @SuppressWarnings("ReachabilityFenceUsage") // Run in a finally block, on release.
  public static Tensor importBuffer(
      Object owner, Backend backend, Pointer base, DType dtype, Layout layout, boolean readOnly) {
    OpenClBackend device = requireSvm("asarray", backend);
    Tensor.requireSupport(backend, dtype);
    if (layout.size() == 0) {
      return emptyLike(backend, dtype, layout);
    }
    Block block = device.importSvm(base, extent(layout, dtype), dtype.itemSize());
    return SharedMemory.importBlock(
        backend, block, dtype, layout, readOnly, () -> Reference.reachabilityFence(owner));
  }

  /** The export's own reference to the tensor, which outlives a release of the exported array. */
  public Tensor tensor() {
    return tensor;
  }

  public Pointer pointer() {
    return pointer;
  }

  private static long extent(Layout layout, DType dtype) {
    String problem = "asarray: the SvmArray's offset and strides reach ";
    try {
      if (layout.lowest() < 0) {
        throw new IllegalArgumentException(problem + "below its pointer");
      }
      return Math.multiplyExact(Math.addExact(layout.highest(), 1), dtype.itemSize());
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(problem + "beyond any address", e);
    }
  }

  private static Tensor emptyLike(Backend backend, DType dtype, Layout layout) {
    return Tensor.allocate(backend, dtype, layout.forCopy(Order.C), UsmType.DEVICE);
  }

  private static OpenClBackend requireSvm(String function, Backend backend) {
    if (backend.resolve() instanceof OpenClBackend device && device.svm() != SvmSupport.NONE) {
      return device;
    }
    throw new IllegalArgumentException(
        function
            + ": "
            + backend.id()
            + " has no shared virtual memory; use a device whose svm() is not NONE");
  }
}
