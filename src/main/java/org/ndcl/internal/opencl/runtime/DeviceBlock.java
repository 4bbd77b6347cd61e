package org.ndcl.internal.opencl.runtime;

import java.nio.ByteBuffer;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.BufferWindows;
import org.ndcl.internal.memory.ByteChunkHandler;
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
    /** A plain buffer that no other library gets: a sub-buffer, or one that could be SVM. */
    PLAIN_UNTIL_EXPORT,
    HOST_IN_PLACE,
    COARSE_SVM,
    FINE_SVM,
    IMPORTED_SVM
  }

  private final Context context;
  private final cl_mem buffer;
  private final Backing backing;
  private final long address;
  private final @Nullable Pointer svm;
  private final @Nullable HostBytes inPlace;
  private final HostMirror mirror;

  /** The last launch that uses the block, on any queue. Each has followed the one before it. */
  private volatile CommandQueue.@Nullable Ticket lastLaunch;

  /** Whether another library may queue work on the memory. */
  private volatile boolean isShared;

  /** Set only while the block is new. */
  private Runnable whenFreed = () -> {};

  /** {@code address} is that of the memory under the buffer, or 0 if the driver chose it. */
  public DeviceBlock(
      Context context,
      cl_mem buffer,
      long size,
      Backing backing,
      long address,
      @Nullable Pointer svm,
      @Nullable NativeMemory hostMemory) {
    this.context = context;
    this.buffer = buffer;
    this.backing = backing;
    this.address = address;
    this.svm = svm;
    this.mirror = new HostMirror(context, buffer, size, hostMemory, this::awaitQueuedWork);
    this.inPlace =
        backing == Backing.FINE_SVM || backing == Backing.HOST_IN_PLACE
            ? BufferWindows.at(address, size)
            : null;
  }

  /** Notes that another library may queue work on the memory, and returns this block. */
  public DeviceBlock shared() {
    isShared = true;
    return this;
  }

  /** Returns this new block, which will run the action once its buffer is released. */
  DeviceBlock whenFreed(Runnable action) {
    whenFreed = action;
    return this;
  }

  @Override
  public boolean isExportable() {
    return backing != Backing.PLAIN_UNTIL_EXPORT;
  }

  /** Exports the SVM base pointer to another library, or returns null if the memory is not SVM. */
  public @Nullable Pointer exportSvmPointer() {
    isShared |= svm != null;
    return svm;
  }

  /** Exports the {@code cl_mem} to another library, once all work queued on it has finished. */
  public long exportHandle() {
    isShared = true;
    awaitQueuedWork();
    context.runExclusively(mirror::syncToDevice);
    return buffer.getNativePointer();
  }

  /** A lost block would pass its failure on to a new array, even on another queue. */
  @Override
  public boolean isReusable() {
    CommandQueue.Ticket last = lastLaunch;
    return !isShared && !mirror.isOpen() && (last == null || !last.isLost());
  }

  /** On a single queue, only Java loops and direct calls can overtake a kernel. */
  @Override
  public boolean isBusyForOthers() {
    CommandQueue.Ticket last = lastLaunch;
    return last != null
        && !last.hasFinished()
        && last.thread() != CommandQueue.currentThread()
        && (inPlace != null || context.hasHadSeveralQueues());
  }

  @Override
  public boolean delaysTransfers() {
    CommandQueue.Ticket last = lastLaunch;
    return inPlace == null && last != null && !last.hasFinished();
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
    awaitQueuedWork();
    return inPlace;
  }

  @Override
  public void read(long offset, ByteBuffer target) {
    if (inPlace != null) {
      Block.super.read(offset, target);
      return;
    }
    awaitQueuedWork();
    if (mirror.isOpen()) {
      context.runExclusively(mirror::syncToDevice);
    }
    BufferTransfers.read(context, buffer, offset, target);
  }

  @Override
  public void write(long offset, ByteBuffer source) {
    if (inPlace != null) {
      Block.super.write(offset, source);
      return;
    }
    awaitQueuedWork();
    if (!mirror.isOpen()) {
      BufferTransfers.write(context, buffer, offset, source);
      return;
    }
    context.runExclusively(
        () -> {
          mirror.syncToDevice();
          BufferTransfers.write(context, buffer, offset, source);
          afterWrite(new ByteRange(offset, offset + source.remaining()));
        });
  }

  @Override
  public boolean isStaged() {
    return inPlace == null && context.pinnedTransfers() != null;
  }

  @Override
  public <E extends Exception> void stream(
      long start, long bytes, boolean writes, ByteChunkHandler<E> chunks) throws E {
    PinnedTransfers pinned =
        bytes < PinnedTransfers.MIN_BYTES || mirror.isOpen() ? null : context.pinnedTransfers();
    awaitQueuedWork();
    if (pinned == null
        || !pinned.tryStream(buffer, new ByteRange(start, start + bytes), writes, chunks)) {
      Block.super.stream(start, bytes, writes, chunks);
    }
  }

  @Override
  public long openForHost(ByteRange range) {
    awaitQueuedWork();
    return inPlace == null
        ? context.exclusively(() -> mirror.open(range))
        : address + range.start();
  }

  @Override
  public void closeForHost(ByteRange range) {
    if (inPlace == null) {
      context.runExclusively(() -> mirror.close(range));
    }
  }

  @Override
  public void free(Runnable afterwards) {
    context.dispose(
        this::release,
        () -> {
          whenFreed.run();
          afterwards.run();
        });
  }

  private void release() {
    // Neither clSVMFree nor free waits for queued work.
    CommandQueue.Ticket last = lastLaunch;
    if (isShared) {
      context.queues().forEach(CommandQueue::drain);
    } else if (last != null) {
      last.drain();
    }
    Driver.call("clReleaseMemObject", () -> CL.clReleaseMemObject(buffer));
    if (svm != null && backing != Backing.IMPORTED_SVM) {
      DeviceBlocks.freeSvm(context, svm);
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

  /** Waits for the work that other queues than this one have on the block. */
  void awaitOtherQueues(CommandQueue queue) {
    CommandQueue.Ticket last = lastLaunch;
    if (last != null && last.queue() != queue) {
      last.await();
    }
    if (isShared) {
      for (CommandQueue other : context.queues()) {
        if (other != queue) {
          other.drain();
        }
      }
    }
  }

  /**
   * Makes the block current for a launch on a queue. The caller holds the context's lock, and has
   * called {@link #awaitOtherQueues} before it took that, so this seldom waits.
   */
  void beforeUse(CommandQueue queue) {
    CommandQueue.Ticket last = lastLaunch;
    if (last != null && last.queue() != queue) {
      last.await();
    }
    mirror.syncToDevice();
  }

  void usedBy(CommandQueue.Ticket launch) {
    lastLaunch = launch;
  }

  /** Copies the device's writes to the host. The caller holds the context's lock. */
  void afterWrite(ByteRange written) {
    mirror.syncToHost(written);
  }

  @Override
  public void awaitQueuedWork() {
    if (isShared) {
      // The other library's launches have no numbers, so this waits for all work.
      context.queues().forEach(CommandQueue::drain);
    }
    CommandQueue.Ticket last = lastLaunch;
    if (last != null) {
      last.await();
    }
  }
}
