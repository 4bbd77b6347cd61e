package org.ndcl.internal.opencl;

import java.nio.ByteBuffer;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_context_properties;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_platform_id;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.backend.Cleanup;

/**
 * An in-order queue and its context. Launches are numbered, so that the host can tell without
 * asking the driver whether one has finished. Transfers block: JOCL parks a thread for each that
 * does not.
 */
final class CommandQueue {
  /** Bounds the work, and so the memory, that the driver holds for a host that runs ahead. */
  private static final int MOST_LAUNCHES_AHEAD = 64;

  /** JOCL pins a Java array during a call, which stalls the collector. */
  private static final int LARGEST_TRANSFER = 32 << 20;

  private final cl_device_id device;
  private final cl_context context;
  private final cl_command_queue handle;
  private final ReentrantLock lock = new ReentrantLock();
  private long submitted;
  private volatile long finished;

  private CommandQueue(cl_device_id device, cl_context context, cl_command_queue handle) {
    this.device = device;
    this.context = context;
    this.handle = handle;
    ExitGuard.watch(this);
  }

  @SuppressWarnings("deprecation") // Its replacement is missing from OpenCL 1.2 drivers.
  static CommandQueue create(cl_platform_id platform, cl_device_id device) {
    cl_context_properties properties = new cl_context_properties();
    properties.addProperty(CL.CL_CONTEXT_PLATFORM, platform);
    cl_device_id[] devices = {device};
    return SignalGuard.around(
        () -> {
          cl_context context =
              Driver.create(
                  "clCreateContext",
                  status -> CL.clCreateContext(properties, 1, devices, null, null, status));
          try {
            cl_command_queue handle =
                Driver.create(
                    "clCreateCommandQueue",
                    status -> CL.clCreateCommandQueue(context, device, 0, status));
            return new CommandQueue(device, context, handle);
          } catch (RuntimeException e) {
            Driver.status(() -> CL.clReleaseContext(context));
            throw e;
          }
        });
  }

  /** Holds its own references, so the caller may release theirs at any time. */
  static CommandQueue adopt(cl_command_queue handle) {
    long[] properties = new long[1];
    cl_device_id device = new cl_device_id();
    cl_context context = new cl_context();
    query(handle, CL.CL_QUEUE_PROPERTIES, Sizeof.cl_long, Pointer.to(properties));
    query(handle, CL.CL_QUEUE_DEVICE, Sizeof.cl_device_id, Pointer.to(device));
    query(handle, CL.CL_QUEUE_CONTEXT, Sizeof.cl_context, Pointer.to(context));
    if ((properties[0] & CL.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
      throw new IllegalArgumentException(
          "Device.of: the queue runs out of order; create it without"
              + " CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
    }
    Driver.call("clRetainContext", () -> CL.clRetainContext(context));
    Driver.call("clRetainCommandQueue", () -> CL.clRetainCommandQueue(handle));
    CommandQueue queue = new CommandQueue(device, context, handle);
    Cleanup.whenUnreachable(
        queue,
        () -> {
          Driver.status(() -> CL.clReleaseCommandQueue(handle));
          Driver.status(() -> CL.clReleaseContext(context));
        });
    return queue;
  }

  cl_device_id device() {
    return device;
  }

  cl_context context() {
    return context;
  }

  cl_command_queue handle() {
    return handle;
  }

  /** Runs several calls as one step. Setting a kernel's arguments, for one, is not thread-safe. */
  <T> T exclusively(Supplier<T> calls) {
    lock.lock();
    try {
      return calls.get();
    } finally {
      lock.unlock();
    }
  }

  void runExclusively(Runnable calls) {
    lock.lock();
    try {
      calls.run();
    } finally {
      lock.unlock();
    }
  }

  /** Returns the launch's number. The caller has set the arguments in the same exclusive step. */
  long launch(cl_kernel kernel, long groups, int groupSize) {
    return launch(kernel, new long[] {groups * groupSize}, new long[] {groupSize});
  }

  /** The same in up to three dimensions. Without a local size, the driver chooses one. */
  long launch(cl_kernel kernel, long[] global, long @Nullable [] local) {
    if (submitted - finished >= MOST_LAUNCHES_AHEAD) {
      finish();
    }
    Driver.call(
        "clEnqueueNDRangeKernel",
        () ->
            CL.clEnqueueNDRangeKernel(
                handle, kernel, global.length, null, global, local, 0, null, null));
    return ++submitted;
  }

  void flush() {
    Driver.call("clFlush", () -> CL.clFlush(handle));
  }

  void await(long launch) {
    if (launch > finished) {
      finish();
    }
  }

  /** Waits for the launches made through this object, and for no others if there are none. */
  void finishLaunches() {
    await(exclusively(() -> submitted));
  }

  void finish() {
    runExclusively(
        () -> {
          Driver.call("clFinish", () -> CL.clFinish(handle));
          finished = submitted;
        });
  }

  void read(cl_mem buffer, long offset, ByteBuffer target) {
    transfer(
        "clEnqueueReadBuffer",
        target,
        (done, length, host) ->
            CL.clEnqueueReadBuffer(
                handle, buffer, true, offset + done, length, host, 0, null, null));
  }

  void write(cl_mem buffer, long offset, ByteBuffer source) {
    transfer(
        "clEnqueueWriteBuffer",
        source,
        (done, length, host) ->
            CL.clEnqueueWriteBuffer(
                handle, buffer, true, offset + done, length, host, 0, null, null));
  }

  private interface Piece {
    int transfer(long done, long length, Pointer host);
  }

  private void transfer(String name, ByteBuffer bytes, Piece piece) {
    for (int next = 0; next < bytes.remaining(); ) {
      int done = next;
      int length = Math.min(bytes.remaining() - done, LARGEST_TRANSFER);
      Pointer host = Pointer.toBuffer(bytes.slice(bytes.position() + done, length));
      runExclusively(() -> Driver.call(name, () -> piece.transfer(done, length, host)));
      next += length;
    }
  }

  private static void query(cl_command_queue handle, int property, long size, Pointer value) {
    Driver.call(
        "clGetCommandQueueInfo",
        () -> CL.clGetCommandQueueInfo(handle, property, size, value, null));
  }
}
