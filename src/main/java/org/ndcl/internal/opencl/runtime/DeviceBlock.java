package org.ndcl.internal.opencl.runtime;

import java.nio.ByteBuffer;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.BufferWindows;
import org.ndcl.internal.memory.ByteRange;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.memory.NativeMemory;

/**
 * A block of device memory. Kernels and transfers always reach it through one {@code cl_mem}, which
 * wraps an SVM buffer where there is one. JOCL's own SVM calls take no offsets, and mixing the two
 * routes is undefined on coarse-grained memory.
 *
 * <p>Java can address only fine-grained SVM, and host memory that the device works on in place. It
 * reaches any other through a {@link HostMirror}.
 */
public final class DeviceBlock implements Block {
  /** Who owns the memory under the {@code cl_mem}, and who can touch it. */
  public enum Backing {
    PLAIN,
    HOST_IN_PLACE,
    COARSE_SVM,
    FINE_SVM,
    IMPORTED_SVM
  }

  private final CommandQueue queue;
  private final cl_mem buffer;
  private final Backing backing;
  private final long address;
  private final @Nullable Pointer svm;
  private final @Nullable HostBytes inPlace;
  private final HostMirror mirror;
  private volatile long lastLaunch;
  private volatile boolean exported;

  /** {@code address} is that of the memory under the buffer, or 0 if the driver chose it. */
  public DeviceBlock(
      CommandQueue queue,
      cl_mem buffer,
      long size,
      Backing backing,
      long address,
      @Nullable Pointer svm,
      @Nullable NativeMemory hostMemory) {
    this.queue = queue;
    this.buffer = buffer;
    this.backing = backing;
    this.address = address;
    this.svm = svm;
    this.mirror = new HostMirror(queue, buffer, size, hostMemory);
    this.inPlace =
        backing == Backing.FINE_SVM || backing == Backing.HOST_IN_PLACE
            ? BufferWindows.at(address, size)
            : null;
  }

  /** Exports the SVM base pointer to another library, or returns null if the memory is not SVM. */
  public @Nullable Pointer exportSvmPointer() {
    exported |= svm != null;
    return svm;
  }

  /** Exports the {@code cl_mem} to another library, once all work queued on it has finished. */
  public long exportHandle() {
    exported = true;
    queue.runExclusively(
        () -> {
          beforeUse();
          awaitQueuedUse();
        });
    return buffer.getNativePointer();
  }

  @Override
  public boolean isReusable() {
    return !exported && !mirror.isOpen();
  }

  @Override
  public boolean isAddressable() {
    return inPlace != null;
  }

  @Override
  public HostBytes awaitBytes() {
    if (inPlace == null) {
      throw new IllegalStateException("the block is not addressable");
    }
    awaitQueuedUse();
    return inPlace;
  }

  @Override
  public void read(long offset, ByteBuffer target) {
    if (inPlace != null) {
      Block.super.read(offset, target);
      return;
    }
    queue.runExclusively(
        () -> {
          queue.await(lastLaunch);
          beforeUse();
          queue.read(buffer, offset, target);
        });
  }

  @Override
  public void write(long offset, ByteBuffer source) {
    if (inPlace != null) {
      Block.super.write(offset, source);
      return;
    }
    queue.runExclusively(
        () -> {
          beforeUse();
          queue.write(buffer, offset, source);
          afterWrite(new ByteRange(offset, offset + source.remaining()));
        });
  }

  @Override
  public long openForHost(ByteRange range) {
    if (inPlace == null) {
      queue.await(lastLaunch);
      return queue.exclusively(() -> mirror.open(range));
    }
    awaitQueuedUse();
    return address + range.start();
  }

  @Override
  public void closeForHost(ByteRange range) {
    if (inPlace == null) {
      queue.runExclusively(() -> mirror.close(range));
    }
  }

  @Override
  public void free(Runnable afterwards) {
    queue.dispose(this::release, afterwards);
  }

  private void release() {
    // Neither clSVMFree nor free waits for queued work.
    if (exported) {
      queue.drain();
    } else {
      queue.drainThrough(lastLaunch);
    }
    Driver.call("clReleaseMemObject", () -> CL.clReleaseMemObject(buffer));
    if (svm != null && backing != Backing.IMPORTED_SVM) {
      DeviceBlocks.freeSvm(queue, svm);
    }
    mirror.free();
  }

  /** As {@link #awaitBytes}, for native code. */
  long awaitAddress() {
    awaitBytes();
    return address;
  }

  cl_mem buffer() {
    return buffer;
  }

  /** Whether the memory starts at a multiple of every vector's size. */
  public boolean isAligned() {
    return address % NativeMemory.ALIGNMENT == 0;
  }

  /** Copies the host's writes to the device. The caller holds the queue's lock. */
  void beforeUse() {
    mirror.syncToDevice();
  }

  void usedBy(long launch) {
    lastLaunch = launch;
  }

  /** Copies the device's writes to the host. The caller holds the queue's lock. */
  void afterWrite(ByteRange written) {
    mirror.syncToHost(written);
  }

  private void awaitQueuedUse() {
    if (exported) {
      // The other library's launches on this queue have no numbers, so this waits for all work.
      queue.finish();
    } else {
      queue.await(lastLaunch);
    }
  }
}
