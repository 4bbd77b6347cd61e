package org.ndcl.internal.lazy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.jvm.JvmCopy;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.BufferWindows;
import org.ndcl.internal.memory.ByteChunkHandler;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.tracking.Tracking;

/** Moves elements between a device and the host, and between devices. */
public final class Transfers {
  private static final long MAX_BYTE_COPY_ELEMENTS = 1 << 14;

  /** A larger copy that steps through memory gains more from a map's tiles than its plan costs. */
  private static final long MAX_STRIDED_COPY_ELEMENTS = 1 << 12;

  /** Any larger copy gains from a map's threads. */
  private static final long MAX_PLAIN_COPY_ELEMENTS = 1 << 17;

  private static final long MIN_RUN = 32;

  private Transfers() {}

  /** Fills a new tensor, which no other thread can see yet, in the order of its memory. */
  public static <E extends Exception> void upload(Tensor fresh, ByteChunkHandler<E> filler)
      throws E {
    stream(fresh, true, filler);
  }

  /** Hands over the elements of a tensor without gaps, in the order of its memory. */
  public static <E extends Exception> void download(Tensor dense, ByteChunkHandler<E> consumer)
      throws E {
    stream(dense, false, consumer);
  }

  /** The element at a position of the tensor's memory. */
  public static Scalar element(Tensor source, long position) {
    DType dtype = source.dtype();
    long offset = position * dtype.itemSize();
    source.backend().counters().countTransfer(dtype.itemSize());
    try (Memory memory = source.pin()) {
      if (memory.block().isAddressable()) {
        return element(memory.block().awaitBytes(), offset, dtype);
      }
      ByteBuffer bytes = ByteBuffer.allocate(dtype.itemSize()).order(ByteOrder.nativeOrder());
      memory.block().read(offset, bytes);
      return Scalar.read(bytes, 0, dtype);
    }
  }

  /** The element at a byte offset. */
  static Scalar element(HostBytes bytes, long offset, DType dtype) {
    int size = Kind.part(dtype).itemSize();
    long imag = Kind.isComplex(dtype) ? bytes.bitsAt(offset + size, size) : 0;
    return Scalar.ofStored(dtype, bytes.bitsAt(offset, size), imag);
  }

  /**
   * Copies a small tensor's elements in C order to a position in a new tensor, if Java can move
   * them as they are. That takes a fraction of the time of planning a kernel call.
   */
  public static boolean tryCopyBytes(Tensor source, Tensor fresh, long position) {
    if (source.dtype() != fresh.dtype()
        || source.size() == 0
        || source.size() > MAX_BYTE_COPY_ELEMENTS
        || Tracking.sees(source, fresh)
        || source.isPending()
        || !source.layout().isContiguous(Order.C)
        || !source.backend().prefersJava(source.size())) {
      return false;
    }
    int itemSize = source.dtype().itemSize();
    try (Memory from = source.pin();
        Memory to = fresh.pin()) {
      if (!source.storage().suitsJava(from) || !fresh.storage().suitsJava(to)) {
        return false;
      }
      from.block()
          .awaitBytes()
          .copyTo(
              byteOffset(source),
              to.block().awaitBytes(),
              position * itemSize,
              source.size() * itemSize);
      return true;
    }
  }

  /**
   * Copies a view in memory to one of the same shape on the same device, with no write barrier.
   * Both count in the target's elements. The caller holds a reference to both storages.
   */
  static void copyBits(Storage from, Layout source, Storage to, Layout target) {
    if (tryCopyInJava(to.dtype(), from, source, to, target)) {
      return;
    }
    try (Tensor read = viewOf(from, source, to.dtype());
        Tensor written = viewOf(to, target, to.dtype())) {
      Planner.copyValues(written, read);
    }
  }

  /** As {@link #copyBits}, if the work is small and Java can address both sides. */
  static boolean tryCopyInJava(
      DType dtype, Storage from, Layout source, Storage to, Layout target) {
    Backend backend = to.backend();
    if (!suitsPlainCopy(source, target) || !backend.prefersJava(target.size())) {
      return false;
    }
    try (Memory read = from.pin();
        Memory written = to.pin()) {
      if (!from.suitsJava(read) || !to.suitsJava(written)) {
        return false;
      }
      JvmCopy.copy(dtype, read.block().awaitBytes(), source, written.block().awaitBytes(), target);
    }
    backend.counters().countLaunch();
    return true;
  }

  /** A copy of any view on any device. The layout has the source's shape and no gaps. */
  public static Tensor copy(
      Tensor source, Backend backend, DType dtype, Layout layout, UsmType usmType) {
    if (backend == source.backend()) {
      return Planner.copy(source, dtype, layout, usmType);
    }
    if (Backend.differInQueue(backend, source.backend())) {
      try (Tensor moved = source.viewOn(backend)) {
        return Planner.copy(moved, dtype, layout, usmType);
      }
    }
    Tensor.requireSupport(backend, dtype);
    // The narrower of the two types travels, if both devices have it.
    boolean convertsFirst =
        !backend.supports(source.dtype())
            || (dtype.itemSize() < source.dtype().itemSize() && source.backend().supports(dtype));
    if (convertsFirst || !source.layout().isContiguous(Order.K)) {
      DType travelling = convertsFirst ? dtype : source.dtype();
      try (Tensor packed = Planner.copy(source, travelling, layout, UsmType.DEVICE)) {
        return copy(packed, backend, dtype, layout, usmType);
      }
    }
    if (dtype == source.dtype() && layout.stepsLike(source.layout())) {
      return send(source, backend, layout, usmType);
    }
    try (Tensor arrived = send(source, backend, source.layout().movedTo(0), UsmType.DEVICE)) {
      return Planner.copy(arrived, dtype, layout, usmType);
    }
  }

  private static boolean suitsPlainCopy(Layout source, Layout target) {
    if (target.size() <= MAX_STRIDED_COPY_ELEMENTS) {
      return true;
    }
    boolean hasRuns = false;
    for (int axis = 0; axis < target.ndim(); axis++) {
      hasRuns |=
          source.stride(axis) == 1
              && target.stride(axis) == 1
              && target.shape().get(axis) >= MIN_RUN;
    }
    return hasRuns && target.size() <= MAX_PLAIN_COPY_ELEMENTS;
  }

  private static Tensor viewOf(Storage storage, Layout layout, DType dtype) {
    storage.addReference();
    return new Tensor(storage, layout, dtype, false);
  }

  private static Tensor send(Tensor dense, Backend backend, Layout layout, UsmType usmType) {
    if (Tracking.sees(dense)) {
      Call call = new Call("toDevice", Planner.IDENTITY, dense);
      return Tracking.recorder()
          .map(call, dense.dtype(), () -> send(dense, backend, layout, usmType));
    }
    return Tensor.allocate(backend, dense.dtype(), layout, usmType)
        .initialize(copy -> sendBytes(dense, copy));
  }

  /**
   * Streams through a GPU's side, whose pieces are pinned. Otherwise it streams through whichever
   * side Java can address, so that each byte is copied once.
   */
  private static void sendBytes(Tensor dense, Tensor fresh) {
    boolean pulling;
    try (Memory source = dense.pin();
        Memory target = fresh.pin()) {
      pulling =
          target.block().isStaged()
              || (target.block().isAddressable() && !source.block().isStaged());
    }
    Tensor far = pulling ? dense : fresh;
    try (Memory memory = far.pin()) {
      long[] offset = {byteOffset(far)};
      stream(
          pulling ? fresh : dense,
          pulling,
          chunk -> {
            if (pulling) {
              memory.block().read(offset[0], chunk);
            } else {
              memory.block().write(offset[0], chunk);
            }
            offset[0] += chunk.limit();
          });
    }
    far.backend().counters().countTransfer(far.size() * far.dtype().itemSize());
  }

  private static <E extends Exception> void stream(
      Tensor dense, boolean writing, ByteChunkHandler<E> chunks) throws E {
    long start = byteOffset(dense);
    long bytes = dense.size() * dense.dtype().itemSize();
    try (Memory memory = dense.pin()) {
      Block block = memory.block();
      HostBytes addressable = block.isAddressable() ? block.awaitBytes() : null;
      Object array = addressable == null ? null : addressable.array();
      int index = (int) dense.layout().offset() * Kind.parts(dense.dtype());
      if (addressable instanceof BufferWindows windows) {
        streamInPlace(windows, start, bytes, chunks);
      } else if (array instanceof byte[] own) {
        streamInPlace(BufferWindows.over(ByteBuffer.wrap(own)), start, bytes, chunks);
      } else if (bytes > 0 && (array == null || !chunks.acceptAll(array, index))) {
        block.stream(start, bytes, writing, chunks);
      }
    }
    dense.backend().counters().countTransfer(bytes);
  }

  private static <E extends Exception> void streamInPlace(
      BufferWindows memory, long start, long bytes, ByteChunkHandler<E> chunks) throws E {
    for (long done = 0; done < bytes; ) {
      ByteBuffer chunk = memory.slice(start + done, Math.min(bytes - done, Block.CHUNK_BYTES));
      chunks.accept(chunk);
      done += chunk.capacity();
    }
  }

  private static long byteOffset(Tensor dense) {
    return dense.layout().offset() * dense.dtype().itemSize();
  }
}
