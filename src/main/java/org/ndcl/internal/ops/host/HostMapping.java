package org.ndcl.internal.ops.host;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceException;
import org.ndcl.internal.lazy.SharedMemory;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.memory.ByteRange;
import org.ndcl.internal.memory.Cleanup;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.memory.NativeMemory;

/**
 * A tensor's elements, opened as a {@code ByteBuffer}. Java cannot revoke a buffer, so the memory
 * stays out of the pool until the buffer and all its slices are unreachable, even after closing.
 */
public final class HostMapping {
  private final AtomicReference<@Nullable ByteBuffer> buffer;
  private final Runnable end;

  private HostMapping(ByteBuffer buffer, Runnable end) {
    this.buffer = new AtomicReference<>(buffer);
    this.end = end;
  }

  /** Maps a tensor that has no gaps and fits a {@code ByteBuffer}. */
  public static HostMapping open(Tensor dense) {
    int itemSize = dense.dtype().itemSize();
    if (dense.size() == 0) {
      return new HostMapping(forCaller(ByteBuffer.allocateDirect(0), dense), () -> {});
    }
    SharedMemory shared = SharedMemory.export(dense);
    Memory memory = shared.pin();
    ByteRange range =
        ByteRange.ofElements(dense.layout().lowest(), dense.layout().highest(), itemSize);
    long address;
    try {
      address = memory.block().openForHost(range);
    } catch (RuntimeException e) {
      shared.close();
      memory.close();
      throw e;
    }
    AtomicReference<@Nullable SharedMemory> mapped = new AtomicReference<>(shared);
    Runnable end =
        () -> {
          SharedMemory open = mapped.getAndSet(null);
          if (open != null) {
            try {
              memory.block().closeForHost(range);
            } catch (RuntimeException e) {
              mapped.set(open);
              throw e;
            }
            open.close();
          }
        };
    // Every buffer derived from this one refers to it.
    ByteBuffer root = NativeMemory.view(address, (int) dense.size() * itemSize);
    Cleanup.endExportWhenUnreachable(
        root,
        () -> {
          try (memory) {
            end.run();
          } catch (DeviceException e) {
            // The range stays open and synchronised with the device, which is slower but right. Do
            // not throw: this may run inside another array's allocation.
          }
        });
    return new HostMapping(forCaller(root, dense), end);
  }

  public ByteBuffer buffer() {
    ByteBuffer open = buffer.get();
    if (open == null) {
      throw new IllegalStateException("buffer: the mapping is closed; call map() again");
    }
    return open;
  }

  /** After a failure the mapping is still open. */
  public void close() {
    ByteBuffer open = buffer.get();
    try {
      end.run();
      buffer.set(null);
    } finally {
      Reference.reachabilityFence(open);
    }
  }

  private static ByteBuffer forCaller(ByteBuffer root, Tensor tensor) {
    return (tensor.isReadOnly() ? root.asReadOnlyBuffer() : root).order(ByteOrder.nativeOrder());
  }
}
