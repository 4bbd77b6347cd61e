package org.ndcl.internal.dlpack;

import com.sun.jna.Callback;
import com.sun.jna.CallbackReference;
import com.sun.jna.Native;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Copy;
import org.ndcl.internal.lazy.SharedMemory;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.opencl.runtime.DeviceBlock;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Options;

/** Exports tensors as DLPack structs, each of which stays valid until its deleter runs. */
public final class Exports {
  /** A struct whose deleter has yet to run. */
  record Export(Envelope envelope, SharedMemory memory) {}

  /** JNA makes a C function of this, and attaches whichever thread calls it to the JVM. */
  public interface Deleter extends Callback {
    void invoke(long address);
  }

  /**
   * The open exports, by address. Nothing else keeps the memory alive, since the collector cannot
   * see consumers.
   */
  private static final Map<Long, Export> OPEN = new ConcurrentHashMap<>();

  /** The C function lasts for as long as this object does. */
  private static final Deleter DELETER = Exports::delete;

  private Exports() {}

  /** Returns the address of a new struct. */
  public static long export(Envelope envelope, Tensor x, Options options) {
    options.allow(Options.Key.DEVICE, Options.Key.COPY);
    Tensor source = Copying.convert(x, options, Copy.IF_NEEDED);
    if (envelope == Envelope.LEGACY && source.isReadOnly()) {
      if (options.copy(Copy.IF_NEEDED) == Copy.NEVER) {
        throw options.error(
            "Copy.NEVER cannot hold: the legacy struct cannot say that the array is read-only;"
                + " allow a copy, or use DLPack.export");
      }
      source = Copying.copy(x, new Options("DLPack.exportLegacy"));
    }
    if (source.equals(x)) {
      return newStruct(envelope, x, x.isReadOnly() ? Envelope.READ_ONLY : 0);
    }
    try (Tensor copy = source) {
      return newStruct(envelope, copy, Envelope.IS_COPIED);
    }
  }

  /** Null unless the struct is one of ours. */
  static @Nullable Export at(long address) {
    return OPEN.get(address);
  }

  private static long newStruct(Envelope envelope, Tensor tensor, long flags) {
    SharedMemory memory = SharedMemory.export(tensor);
    try {
      long address =
          envelope.allocate(describe(memory), flags, CallbackReference.getFunctionPointer(DELETER));
      OPEN.put(address, new Export(envelope, memory));
      return address;
    } catch (RuntimeException | OutOfMemoryError e) {
      memory.close();
      throw e;
    }
  }

  /** Describes exported memory, once the work that is queued on it has finished. */
  private static DLTensor describe(SharedMemory memory) {
    Tensor tensor = memory.tensor();
    Place place = Place.of(tensor);
    if (tensor.size() == 0) {
      return new DLTensor(0, 0, place, tensor.dtype(), tensor.layout());
    }
    if (place.isOpenCl()) {
      long first = tensor.layout().offset() * tensor.dtype().itemSize();
      long handle = ((DeviceBlock) memory.block()).exportHandle();
      return new DLTensor(handle, first, place, tensor.dtype(), tensor.layout());
    }
    // The offset goes into the address, as NumPy's does, because some consumers ignore byte_offset.
    return new DLTensor(memory.address(), 0, place, tensor.dtype(), tensor.layout());
  }

  private static void delete(long address) {
    Export export = OPEN.remove(address);
    if (export != null) {
      Native.free(address);
      export.memory().close();
    }
  }
}
