package org.ndcl.internal.opencl;

import java.nio.ByteBuffer;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.internal.backend.Block;
import org.ndcl.internal.backend.HostBytes;
import org.ndcl.internal.backend.NativeMemory;

/**
 * An allocation that kernels and transfers reach through one {@code cl_mem}, laid over an SVM
 * buffer where there is one. JOCL's own SVM calls take no offsets, and mixing the two routes is
 * undefined on coarse-grained memory.
 *
 * <p>Only fine-grained memory is addressable. Any other is opened for the host through a mirror,
 * which is kept in step around each use. Unlike a driver's mapping, the mirror is still there if a
 * caller holds on to its buffer for too long.
 */
public final class DeviceBlock implements Block {
  /** Who owns the memory under the {@code cl_mem}, and who can touch it. */
  enum Backing {
    PLAIN,
    COARSE_SVM,
    FINE_SVM,
    BORROWED_SVM
  }

  private final CommandQueue queue;
  private final cl_mem buffer;
  private final long size;
  private final Backing backing;
  private final @Nullable Pointer svm;
  private final @Nullable HostBytes inPlace;
  private volatile long lastLaunch;
  private volatile boolean lent;

  // The queue's lock guards these two.
  private @Nullable NativeMemory mirror;
  private int hostOpenings;

  DeviceBlock(
      CommandQueue queue,
      cl_mem buffer,
      long size,
      Backing backing,
      @Nullable Pointer svm,
      @Nullable NativeMemory mirror) {
    this.queue = queue;
    this.buffer = buffer;
    this.size = size;
    this.backing = backing;
    this.svm = svm;
    this.mirror = mirror;
    this.inPlace =
        svm != null && backing == Backing.FINE_SVM
            ? HostBytes.at(svm.getNativePointer(), size)
            : null;
  }

  /** The base pointer for another library, or null if the memory is no SVM buffer. */
  public @Nullable Pointer lendSvmPointer() {
    lent |= svm != null;
    return svm;
  }

  @Override
  public boolean isReusable() {
    return !lent;
  }

  @Override
  public boolean isAddressable() {
    return inPlace != null;
  }

  @Override
  public HostBytes awaitBytes() {
    if (inPlace == null) {
      throw new IllegalStateException("only fine-grained memory is addressable");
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
          afterWrite();
        });
  }

  @Override
  public long openForHost() {
    if (svm != null && inPlace != null) {
      awaitQueuedUse();
      return svm.getNativePointer();
    }
    return queue.exclusively(
        () -> {
          long address = mirrorAddress();
          if (hostOpenings == 0) {
            copyMirror(false);
          }
          hostOpenings++;
          return address;
        });
  }

  @Override
  public void closeForHost() {
    if (inPlace == null) {
      queue.runExclusively(
          () -> {
            if (--hostOpenings == 0) {
              copyMirror(true);
            }
          });
    }
  }

  @Override
  public void free() {
    queue.runExclusively(
        () -> {
          // Neither clSVMFree nor free waits for queued work.
          awaitQueuedUse();
          Driver.call("clReleaseMemObject", () -> CL.clReleaseMemObject(buffer));
          if (backing == Backing.COARSE_SVM || backing == Backing.FINE_SVM) {
            CL.clSVMFree(queue.context(), svm);
          }
          if (mirror != null) {
            mirror.free();
          }
        });
  }

  cl_mem buffer() {
    return buffer;
  }

  /** Whether the memory starts at a multiple of every vector's size. */
  boolean isAligned() {
    return svm == null || svm.getNativePointer() % NativeMemory.ALIGNMENT == 0;
  }

  /** Shows the device what the host wrote. The caller holds the queue's lock. */
  void beforeUse() {
    if (hostOpenings > 0) {
      copyMirror(true);
    }
  }

  void usedBy(long launch) {
    lastLaunch = launch;
  }

  /** Shows the host what the device wrote. The caller holds the queue's lock. */
  void afterWrite() {
    if (hostOpenings > 0) {
      copyMirror(false);
    }
  }

  private void awaitQueuedUse() {
    if (lent) {
      // The borrower's launches on this queue have no numbers.
      queue.finish();
    } else {
      queue.await(lastLaunch);
    }
  }

  private long mirrorAddress() {
    if (mirror == null) {
      mirror = NativeMemory.tryAllocate(size);
    }
    if (mirror == null) {
      throw new DeviceMemoryException("map: the host cannot spare " + size + " bytes");
    }
    return mirror.address();
  }

  private void copyMirror(boolean toDevice) {
    HostBytes bytes = HostBytes.at(mirrorAddress(), size);
    for (long done = 0; done < size; ) {
      ByteBuffer piece = bytes.slice(done, size - done);
      if (toDevice) {
        queue.write(buffer, done, piece);
      } else {
        queue.read(buffer, done, piece);
      }
      done += piece.limit();
    }
  }
}
