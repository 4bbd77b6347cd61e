package org.ndcl.internal.opencl.runtime;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_context_properties;
import org.jocl.cl_device_id;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_platform_id;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceException;
import org.ndcl.internal.memory.Cleanup;
import org.ndcl.internal.util.Memoized;

/**
 * An in-order OpenCL command queue and its context. Launches are numbered, so that the host can
 * tell whether one has finished without asking the driver. Transfers are blocking, because JOCL
 * parks a thread for each non-blocking one.
 */
public final class CommandQueue {
  /** Bounds the work, and so the memory, that the driver holds for a host that runs ahead. */
  private static final int MAX_LAUNCHES_AHEAD = 64;

  /**
   * Larger transfers are split, because JOCL pins a Java array during a call, which stalls the
   * garbage collector.
   */
  private static final int MAX_TRANSFER_BYTES = 32 << 20;

  private final cl_device_id device;
  private final cl_context context;
  private final cl_command_queue handle;
  private final ReentrantLock lock = new ReentrantLock();
  private long submitted;
  private volatile long finished;

  /** The event of each launch that is not yet known to have finished, the oldest first. */
  private final Deque<cl_event> events = new ArrayDeque<>();

  /** The first launch that failed as it ran. Nothing that it or a later one touched is trusted. */
  private volatile long firstLost = Long.MAX_VALUE;

  private volatile int lossStatus;

  /** Release calls that failed. They are retried after the next successful wait. */
  private final Queue<Runnable> undisposed = new ConcurrentLinkedQueue<>();

  /** What to run once the launches that are queued have finished. */
  private final List<Runnable> followUps = new ArrayList<>();

  private CommandQueue(cl_device_id device, cl_context context, cl_command_queue handle) {
    this.device = device;
    this.context = context;
    this.handle = handle;
    ExitGuard.watch(this);
  }

  /**
   * A factory for the device's queue. If making the queue fails, the context is kept for the next
   * attempt.
   */
  public static Supplier<CommandQueue> maker(cl_platform_id platform, cl_device_id device) {
    Memoized<cl_context> context = new Memoized<>(() -> createContext(platform, device));
    return () -> SignalGuard.around(() -> create(device, context.get()));
  }

  private static cl_context createContext(cl_platform_id platform, cl_device_id device) {
    cl_context_properties properties = new cl_context_properties();
    properties.addProperty(CL.CL_CONTEXT_PLATFORM, platform);
    cl_device_id[] devices = {device};
    return Driver.create(
        "clCreateContext",
        status -> CL.clCreateContext(properties, 1, devices, null, null, status));
  }

  private static CommandQueue create(cl_device_id device, cl_context context) {
    return new CommandQueue(device, context, createHandle(device, context));
  }

  @SuppressWarnings("deprecation") // Its replacement is missing from OpenCL 1.2 drivers.
  private static cl_command_queue createHandle(cl_device_id device, cl_context context) {
    return Driver.create(
        "clCreateCommandQueue", status -> CL.clCreateCommandQueue(context, device, 0, status));
  }

  /** Runs a kernel to its end on a queue of its own, so that nothing on this one waits for it. */
  void runAside(cl_kernel kernel, long[] global, long[] local) {
    cl_command_queue aside = createHandle(device, context);
    try {
      Driver.call(
          "clEnqueueNDRangeKernel",
          () -> CL.clEnqueueNDRangeKernel(aside, kernel, 1, null, global, local, 0, null, null));
      Driver.call("clFinish", () -> CL.clFinish(aside));
    } finally {
      Driver.status("clReleaseCommandQueue", () -> CL.clReleaseCommandQueue(aside));
    }
  }

  /**
   * Wraps the caller's queue. It retains the queue and its context, so the caller may release them
   * at any time.
   */
  public static CommandQueue adopt(cl_command_queue handle) {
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
    try {
      Driver.call("clRetainCommandQueue", () -> CL.clRetainCommandQueue(handle));
    } catch (RuntimeException e) {
      Driver.status("clReleaseContext", () -> CL.clReleaseContext(context));
      throw e;
    }
    CommandQueue queue = new CommandQueue(device, context, handle);
    Cleanup.whenUnreachable(
        queue,
        () -> {
          Driver.status("clReleaseCommandQueue", () -> CL.clReleaseCommandQueue(handle));
          Driver.status("clReleaseContext", () -> CL.clReleaseContext(context));
        });
    return queue;
  }

  public cl_device_id device() {
    return device;
  }

  public cl_context context() {
    return context;
  }

  public cl_command_queue handle() {
    return handle;
  }

  /**
   * Runs calls under the queue's lock. Setting a kernel's arguments, for example, is not
   * thread-safe.
   */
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

  /**
   * Queues a kernel in up to three dimensions, and returns the launch's number. Without a local
   * size, the driver chooses one. The caller has held the lock since it set the arguments.
   */
  long launch(cl_kernel kernel, long[] global, long @Nullable [] local) {
    if (submitted - finished >= MAX_LAUNCHES_AHEAD) {
      drain();
    }
    requireIntact(submitted);
    cl_event event = new cl_event();
    Driver.call(
        "clEnqueueNDRangeKernel",
        () ->
            CL.clEnqueueNDRangeKernel(
                handle, kernel, global.length, null, global, local, 0, null, event));
    events.add(event);
    // The status is ignored: the launch is queued either way, and a lasting failure shows at the
    // next wait.
    Driver.status("clFlush", () -> CL.clFlush(handle));
    return ++submitted;
  }

  /** Waits for a launch, and throws if its results cannot be trusted. */
  void await(long launch) {
    drainThrough(launch);
    requireIntact(launch);
  }

  /**
   * Waits for this object's launches. If none is pending, it does not wait for others' work on the
   * queue.
   */
  void finishLaunches() {
    drainThrough(exclusively(() -> submitted));
  }

  public void finish() {
    drain();
    requireIntact(finished);
  }

  /** Waits until a launch has finished or failed. */
  void drainThrough(long launch) {
    if (launch > finished) {
      drain();
    }
  }

  /**
   * Runs the action once the launches queued so far have finished: at once if they have, and
   * otherwise at the end of the next wait.
   */
  void afterLaunches(Runnable action) {
    if (!exclusively(() -> finished < submitted && followUps.add(action))) {
      action.run();
    }
  }

  /** Waits until all queued work has finished or failed. */
  void drain() {
    List<Runnable> due = new ArrayList<>();
    runExclusively(
        () -> {
          Driver.call("clFinish", () -> CL.clFinish(handle));
          while (!events.isEmpty()) {
            retire(events.element());
            events.remove();
            finished = submitted - events.size();
          }
          due.addAll(followUps);
          followUps.clear();
        });
    due.forEach(Runnable::run);
    for (int left = undisposed.size(); left > 0; left--) {
      Runnable again = undisposed.poll();
      if (again != null) {
        again.run();
      }
    }
  }

  /**
   * Runs {@code release} and then {@code afterwards}. If the driver fails, both are retried later,
   * since a caller that is cleaning up cannot handle the failure. So {@code release} must be safe
   * to run again.
   */
  void dispose(Runnable release, Runnable afterwards) {
    try {
      runExclusively(release);
    } catch (DeviceException e) {
      undisposed.add(() -> dispose(release, afterwards));
      return;
    }
    afterwards.run();
  }

  /** The same for one call. */
  void dispose(String name, IntSupplier release) {
    dispose(() -> Driver.call(name, release), () -> {});
  }

  /**
   * Checks and releases a launch's event. A kernel that fails as it runs need not fail {@code
   * clFinish}; only its event shows the failure.
   */
  private void retire(cl_event event) {
    int[] status = new int[1];
    Driver.call(
        "clGetEventInfo",
        () ->
            CL.clGetEventInfo(
                event,
                CL.CL_EVENT_COMMAND_EXECUTION_STATUS,
                Sizeof.cl_int,
                Pointer.to(status),
                null));
    if (status[0] < 0) {
      markLost(finished + 1, status[0]);
    }
    dispose("clReleaseEvent", () -> CL.clReleaseEvent(event));
  }

  void markLost(long launch, int status) {
    if (launch < firstLost) {
      lossStatus = status;
      firstLost = launch;
    }
  }

  private void requireIntact(long launch) {
    if (launch >= firstLost) {
      throw new DeviceException(
          "a kernel failed as it ran, with "
              + CL.stringFor_errorCode(lossStatus)
              + "; the device runs no more kernels, and the arrays that it has used since are lost");
    }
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
      int length = Math.min(bytes.remaining() - done, MAX_TRANSFER_BYTES);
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
