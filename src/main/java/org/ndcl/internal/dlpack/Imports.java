package org.ndcl.internal.dlpack;

import com.sun.jna.Pointer;
import java.util.List;
import java.util.function.Supplier;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.SharedMemory;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.opencl.Discovery;
import org.ndcl.internal.opencl.ForeignBuffer;
import org.ndcl.internal.opencl.OpenClBackend;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.host.HostMemory;

/** Imports other libraries' DLPack structs as tensors. */
public final class Imports {
  private final Envelope envelope;
  private final Pointer struct;

  /** Whether a tensor's memory has taken over the duty to call the deleter. */
  private boolean memoryOwnsStruct;

  private Imports(Envelope envelope, Pointer struct) {
    this.envelope = envelope;
    this.struct = struct;
  }

  /**
   * Imports a struct and takes ownership of it, even if this throws. The options are parsed
   * afterwards, so that the deleter also runs if they are wrong.
   */
  public static Tensor take(Envelope envelope, long address, Supplier<Options> parser) {
    Envelope.requireWidePointers();
    if (address == 0 || address % Long.BYTES != 0) {
      throw parser.get().error("no DLPack struct can lie at " + hex(address));
    }
    Exports.Export own = Exports.at(address);
    Imports taken = new Imports(own == null ? envelope : own.envelope(), new Pointer(address));
    try {
      Options options = parser.get().allow(Options.Key.DEVICE, Options.Key.COPY);
      if (taken.envelope != envelope) {
        throw options.error(
            "the struct is of the other kind; pair export with from, and exportLegacy with"
                + " fromLegacy");
      }
      // ndcl's own export comes back as a view, so it keeps its device and its struct can be
      // deleted.
      try (Tensor shared = own == null ? taken.share(options) : viewOf(own.memory().tensor())) {
        Tensor result = Copying.convert(shared, options, Copy.IF_NEEDED);
        return result.equals(shared) ? viewOf(shared) : result;
      }
    } finally {
      if (!taken.memoryOwnsStruct) {
        taken.delete();
      }
    }
  }

  private Tensor share(Options options) {
    DLTensor tensor = envelope.read(struct, options);
    if (!tensor.place().isHost() && !tensor.place().isOpenCl()) {
      throw options.error(
          "device type "
              + tensor.place().type()
              + " is neither kDLCPU (1) nor kDLOpenCL (4); ask the producer for a copy on the CPU");
    }
    if (tensor.place().isHost()) {
      HostMemory.chooseDevice(tensor.dtype(), tensor.layout().size(), options);
    }
    if (tensor.layout().size() == 0) {
      return empty(tensor, options);
    }
    return tensor.place().isHost() ? onHost(tensor, options) : onDevice(tensor, options);
  }

  /**
   * An empty tensor, on the device that one with elements would get, as far as that can be told
   * without any memory.
   */
  private Tensor empty(DLTensor tensor, Options options) {
    Backend backend = options.deviceOrDefault(tensor.dtype()).resolve();
    if (tensor.place().isOpenCl()) {
      List<OpenClBackend> devices = Discovery.devices();
      int id = tensor.place().id();
      boolean isThere = backend instanceof OpenClBackend device && device.number() == id;
      backend = isThere || id < 0 || id >= devices.size() ? backend : devices.get(id);
    } else {
      backend = HostMemory.deviceFor(tensor.dtype(), options);
    }
    Layout layout = tensor.layout().forCopy(Order.C);
    try (Tensor empty = Tensor.allocate(backend, tensor.dtype(), layout, UsmType.DEVICE)) {
      return envelope.isReadOnly(struct) ? empty.readOnlyView(layout) : viewOf(empty);
    }
  }

  private Tensor onHost(DLTensor tensor, Options options) {
    DType dtype = tensor.dtype();
    long first = tensor.data() + tensor.byteOffset();
    requireAligned("the data at " + hex(first), first, Kind.part(dtype).itemSize(), options);
    Layout layout = tensor.layout().movedTo(-tensor.layout().lowest());
    long start = first - layout.offset() * dtype.itemSize();
    long bytes = (layout.highest() + 1) * dtype.itemSize();
    if (start == 0 || Long.compareUnsigned(start, start + bytes) > 0) {
      throw options.error(
          "from the data at " + hex(first) + ", the strides reach beyond any address");
    }
    HostMemory memory = HostMemory.at(start, bytes, dtype, options);
    return importBlock(memory.backend(), memory.block(), dtype, layout, false);
  }

  private Tensor onDevice(DLTensor tensor, Options options) {
    if (Discovery.devices().isEmpty()) {
      throw options.error("the tensor is kDLOpenCL, but ndcl has found no OpenCL device");
    }
    ForeignBuffer buffer = new ForeignBuffer(tensor.data());
    OpenClBackend device = deviceFor(buffer, tensor, options);
    if (!buffer.isReadableBuffer()) {
      throw options.error("the cl_mem is no buffer that kernels may read");
    }
    DType dtype = tensor.dtype();
    Tensor.requireSupport(device, dtype);
    long byteOffset = tensor.byteOffset();
    requireAligned("byte_offset " + byteOffset, byteOffset, dtype.itemSize(), options);
    Layout layout = tensor.layout().movedTo(byteOffset / dtype.itemSize());
    long start = layout.lowest() * dtype.itemSize();
    long end = (layout.highest() + 1) * dtype.itemSize();
    if (start < 0 || end > buffer.size()) {
      throw options.error(
          "the elements lie in bytes " + start + " to " + end + " of a cl_mem of " + buffer.size());
    }
    boolean readOnly = buffer.isReadOnly();
    return importBlock(device, buffer.importInto(device), dtype, layout, readOnly);
  }

  /**
   * The device for a buffer. Libraries number devices as they please, so the id only chooses within
   * the buffer's context.
   */
  private static OpenClBackend deviceFor(ForeignBuffer buffer, DLTensor tensor, Options options) {
    List<OpenClBackend> able = buffer.backends();
    if (able.isEmpty()) {
      throw options.error(
          "the cl_mem belongs to a context that ndcl does not know; create it in Device.context(),"
              + " or pass Device.of(queue) with a queue of its context");
    }
    if (options.deviceOrDefault(tensor.dtype()).resolve() instanceof OpenClBackend wanted
        && able.contains(wanted)) {
      return wanted;
    }
    int id = tensor.place().id();
    return able.stream().filter(one -> one.number() == id).findFirst().orElse(able.get(0));
  }

  private Tensor importBlock(
      Backend backend, Block block, DType dtype, Layout layout, boolean locked) {
    boolean readOnly = locked || envelope.isReadOnly(struct);
    Tensor tensor = SharedMemory.importBlock(backend, block, dtype, layout, readOnly, this::delete);
    memoryOwnsStruct = true;
    return tensor;
  }

  private void delete() {
    envelope.delete(struct);
  }

  private static void requireAligned(String what, long position, int bytes, Options options) {
    if (position % bytes != 0) {
      throw options.error(
          what + " is not aligned to " + bytes + " bytes; ask the producer for a copy");
    }
  }

  private static Tensor viewOf(Tensor tensor) {
    return tensor.view(tensor.layout());
  }

  private static String hex(long address) {
    return "0x" + Long.toHexString(address);
  }
}
