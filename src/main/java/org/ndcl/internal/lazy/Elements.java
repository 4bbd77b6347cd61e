package org.ndcl.internal.lazy;

import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Integers;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.tracking.Tracking;

/**
 * Reads and writes the single element at a position of a tensor's memory. Where Java can address
 * that memory, nothing is planned or allocated. A part of an element is a {@code long}, as in a
 * {@link Scalar}.
 */
public final class Elements {
  private Elements() {}

  /** Computes the new value of a real element from the old one and an operand of the same type. */
  public interface Update {
    long apply(DType dtype, long element, long operand);
  }

  public static Scalar get(Tensor x, long position) {
    DType dtype = x.dtype();
    if (!Kind.isComplex(dtype)) {
      return new Scalar(dtype, getReal(x, position), 0);
    }
    try (Memory memory = x.pin()) {
      return memory.block().isAddressable()
          ? Transfers.element(memory.block().awaitBytes(), position * dtype.itemSize(), dtype)
          : Transfers.element(x, position);
    }
  }

  /** The element of a tensor that is not complex. */
  public static long getReal(Tensor x, long position) {
    Storage storage = x.storage();
    Memory memory = storage.unpinnedMemory();
    if (memory != null && memory.isOnHeap()) {
      // Reading heap memory is harmless even if it has been reused, so a check replaces the pin.
      long element = read(memory.block().awaitBytes(), position, x.dtype());
      VarHandle.acquireFence();
      if (storage.unpinnedMemory() == memory) {
        return element;
      }
    }
    return getPinned(x, position);
  }

  /** A read-only 0-d copy of the element. */
  public static Tensor copy(Tensor x, long position) {
    DType dtype = x.dtype();
    Storage copy = Tensor.storageFor(x.backend(), dtype, Layout.SCALAR, x.usmType());
    if (!copy.startsOnHeap() || Tracking.sees(x) || !isInJava(x)) {
      return copyOnDevice(x, position);
    }
    Scalar element = get(x, position);
    Memory memory = copy.newMemory();
    write(memory.block().awaitBytes(), 0, dtype, element.real(), element.imag());
    copy.start(memory);
    return new Tensor(copy, Layout.SCALAR, dtype, true);
  }

  /** Overwrites the element with one of the tensor's dtype. */
  public static void set(Tensor x, long position, long real, long imag) {
    if (Tracking.sees(x) || !isInJava(x)) {
      setOnDevice(x, position, new Scalar(x.dtype(), real, imag));
      return;
    }
    Storage storage = x.storage();
    Memory memory = null;
    storage.lock().lock();
    try {
      memory = memoryToWrite(x, storage, position);
      store(x, memory, position, real, imag);
    } finally {
      storage.lock().unlock();
      Reference.reachabilityFence(memory);
    }
  }

  /** Updates the element of a real tensor for which {@link #isInJava} holds. */
  public static void update(Tensor x, long position, Update update, long operand) {
    Tracking.refuse(x);
    DType dtype = x.dtype();
    Storage storage = x.storage();
    Memory memory = null;
    storage.lock().lock();
    try {
      memory = memoryToWrite(x, storage, position);
      if (memory.block().isAddressable()) {
        HostBytes bytes = memory.block().awaitBytes();
        write(
            bytes, position, dtype, update.apply(dtype, read(bytes, position, dtype), operand), 0);
      } else {
        store(x, memory, position, update.apply(dtype, getPinned(x, position), operand), 0);
      }
    } finally {
      storage.lock().unlock();
      Reference.reachabilityFence(memory);
    }
  }

  /**
   * Whether work on one element of the tensor is done in Java, and not queued on the device. It
   * computes a pending tensor first.
   */
  public static boolean isInJava(Tensor x) {
    Memory memory = x.storage().unpinnedMemory();
    if (memory == null) {
      memory = Planner.materialize(x).storage().unpinnedMemory();
    }
    return memory != null
        && (memory.isOnHeap() || (x.storage().suitsJava(memory) && x.backend().prefersJava(1)));
  }

  private static long getPinned(Tensor x, long position) {
    try (Memory memory = x.pin()) {
      return memory.block().isAddressable()
          ? read(memory.block().awaitBytes(), position, x.dtype())
          : Transfers.element(x, position).real();
    }
  }

  private static Tensor copyOnDevice(Tensor x, long position) {
    try (Tensor element = x.view(Layout.SCALAR.movedTo(position));
        Tensor copy = Planner.copy(element, x.dtype(), Layout.SCALAR, x.usmType())) {
      return copy.readOnlyView(Layout.SCALAR);
    }
  }

  /** Another thread's kernel may have moved a tiny array to its GPU before the lock was taken. */
  private static void store(Tensor x, Memory memory, long position, long real, long imag) {
    if (memory.block().isAddressable()) {
      write(memory.block().awaitBytes(), position, x.dtype(), real, imag);
    } else {
      setOnDevice(x, position, new Scalar(x.dtype(), real, imag));
    }
  }

  private static void setOnDevice(Tensor x, long position, Scalar value) {
    try (Tensor element = x.view(Layout.SCALAR.movedTo(position))) {
      Planner.fill(element, value);
    }
  }

  /**
   * Runs the write barrier for one element. The memory stays valid while the caller holds the
   * storage's lock, and keeps the memory reachable.
   */
  private static Memory memoryToWrite(Tensor x, Storage storage, long position) {
    if (storage.isResizedBy(x.dtype()) ? storage.hasReaders() : storage.mayBeRead(position)) {
      try (Tensor element = x.view(Layout.SCALAR.movedTo(position))) {
        WriteBarrier.protect(element);
      }
    }
    Memory memory = storage.unpinnedMemory();
    if (memory == null) {
      throw Storage.releasedMeanwhile();
    }
    return memory;
  }

  private static long read(HostBytes bytes, long position, DType dtype) {
    int size = dtype.itemSize();
    long bits = bytes.bitsAt(position * size, size);
    if (size == Long.BYTES) {
      return bits;
    }
    return dtype == DType.BOOL ? Math.abs(Long.signum(bits)) : Integers.wrap(bits, dtype);
  }

  private static void write(HostBytes bytes, long position, DType dtype, long real, long imag) {
    int size = dtype.itemSize();
    if (Kind.isComplex(dtype)) {
      bytes.putBits(position * size, size / 2, real);
      bytes.putBits(position * size + size / 2, size / 2, imag);
    } else {
      bytes.putBits(position * size, size, real);
    }
  }
}
