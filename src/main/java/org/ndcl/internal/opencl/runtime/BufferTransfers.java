package org.ndcl.internal.opencl.runtime;

import java.nio.ByteBuffer;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_mem;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.NativeMemory;

/**
 * Copies bytes between the host and a {@code cl_mem} on which no work is queued. The calls block,
 * because JOCL parks a thread for each one that does not. They never see a Java array: JOCL would
 * pin it, which holds off the garbage collector, and so every thread that allocates.
 */
final class BufferTransfers {
  private BufferTransfers() {}

  static void read(Context context, cl_mem buffer, long offset, ByteBuffer target) {
    transfer(context, buffer, offset, target, false);
  }

  static void write(Context context, cl_mem buffer, long offset, ByteBuffer source) {
    transfer(context, buffer, offset, source, true);
  }

  /** Waits until what has been written or allocated is there for the other queues too. */
  static void finish(Context context) {
    cl_command_queue queue = context.transferQueue();
    context.callShared("clFinish", () -> CL.clFinish(queue));
  }

  private static void transfer(
      Context context, cl_mem buffer, long offset, ByteBuffer bytes, boolean writes) {
    if (!bytes.hasRemaining()) {
      return;
    }
    if (bytes.isDirect()) {
      context.withRoom(() -> call(context, buffer, offset, bytes.slice(), writes));
    } else {
      stage(context, buffer, offset, bytes.slice(), writes);
    }
    if (writes) {
      finish(context);
    }
  }

  private static void stage(
      Context context, cl_mem buffer, long offset, ByteBuffer heap, boolean writes) {
    int size = Math.min(heap.limit(), Block.CHUNK_BYTES);
    NativeMemory memory = NativeMemory.tryAllocate(size);
    if (memory == null) {
      throw new DeviceMemoryException("the host cannot spare " + size + " bytes for a transfer");
    }
    try {
      for (int done = 0; done < heap.limit(); ) {
        int length = Math.min(heap.limit() - done, size);
        ByteBuffer staging = NativeMemory.view(memory.address(), length);
        if (writes) {
          staging.put(0, heap, done, length);
        }
        long place = offset + done;
        context.withRoom(() -> call(context, buffer, place, staging, writes));
        if (!writes) {
          heap.put(done, staging, 0, length);
        }
        done += length;
      }
    } finally {
      memory.free();
    }
  }

  /** One blocking call. After a write, the caller must {@link #finish}. */
  static void call(Context context, cl_mem buffer, long offset, ByteBuffer direct, boolean writes) {
    cl_command_queue queue = context.transferQueue();
    Pointer host = Pointer.toBuffer(direct);
    int length = direct.limit();
    if (writes) {
      context.callShared(
          "clEnqueueWriteBuffer",
          () -> CL.clEnqueueWriteBuffer(queue, buffer, true, offset, length, host, 0, null, null));
    } else {
      context.callShared(
          "clEnqueueReadBuffer",
          () -> CL.clEnqueueReadBuffer(queue, buffer, true, offset, length, host, 0, null, null));
    }
  }
}
