package org.ndcl.internal.opencl.runtime;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.internal.memory.BufferWindows;
import org.ndcl.internal.memory.ByteRange;
import org.ndcl.internal.memory.NativeMemory;

/**
 * A host copy of a buffer that Java cannot address. The ranges that are open for the host are
 * synchronised around each use of the buffer. Unlike a driver's mapping, the memory stays valid if
 * a caller keeps using it after closing. The context's lock guards it.
 */
final class HostMirror {
  private static final boolean REWRITES_BUFFER = Settings.rewritesBuffers();

  private final Context context;
  private final Runnable awaitDevice;
  private final cl_mem buffer;
  private final long size;
  private final List<ByteRange> open = new CopyOnWriteArrayList<>();

  /**
   * Ranges that the device has written and the host has not received, because a transfer failed.
   */
  private final Queue<ByteRange> stale = new ArrayDeque<>(0);

  private @Nullable NativeMemory memory;

  /**
   * {@code memory} is the host memory that the buffer wraps, if any; the mirror then owns it.
   * {@code awaitDevice} waits for the work that is queued on the buffer.
   */
  HostMirror(
      Context context,
      cl_mem buffer,
      long size,
      @Nullable NativeMemory memory,
      Runnable awaitDevice) {
    this.context = context;
    this.awaitDevice = awaitDevice;
    this.buffer = buffer;
    this.size = size;
    this.memory = memory;
  }

  /** Copies a range to the host, and returns the address of its first byte. */
  long open(ByteRange range) {
    syncToDevice();
    copy(range, false);
    open.add(range);
    return address() + range.start();
  }

  /**
   * Copies a range back to the device. If that fails, the range stays open, so that the host's
   * writes are not lost.
   */
  void close(ByteRange range) {
    catchUp();
    copy(range, true);
    open.remove(range);
  }

  /** Whether any range is open. This needs no lock. */
  boolean isOpen() {
    return !open.isEmpty();
  }

  void syncToDevice() {
    catchUp();
    for (ByteRange range : open) {
      copy(range, true);
    }
    if (REWRITES_BUFFER) {
      ByteBuffer whole = ByteBuffer.allocate(Math.toIntExact(size));
      awaitDevice.run();
      BufferTransfers.read(context, buffer, 0, whole);
      BufferTransfers.write(context, buffer, 0, whole);
    }
  }

  /** Copies only the written range to the host, which may be writing the rest at the same time. */
  void syncToHost(ByteRange written) {
    for (ByteRange range : open) {
      stale.add(range.intersect(written));
    }
    catchUp();
  }

  private void catchUp() {
    while (!stale.isEmpty()) {
      copy(stale.element(), false);
      stale.remove();
    }
  }

  void free() {
    if (memory != null) {
      memory.free();
    }
  }

  private long address() {
    if (memory == null) {
      memory = NativeMemory.tryAllocate(size);
    }
    if (memory == null) {
      throw new DeviceMemoryException("map: the host cannot spare " + size + " bytes");
    }
    return memory.address();
  }

  private void copy(ByteRange range, boolean toDevice) {
    awaitDevice.run();
    BufferWindows bytes = BufferWindows.at(address(), size);
    for (long next = range.start(); next < range.end(); ) {
      ByteBuffer piece = bytes.slice(next, range.end() - next);
      if (toDevice) {
        BufferTransfers.write(context, buffer, next, piece);
      } else {
        BufferTransfers.read(context, buffer, next, piece);
      }
      next += piece.limit();
    }
  }
}
