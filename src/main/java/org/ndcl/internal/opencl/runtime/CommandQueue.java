package org.ndcl.internal.opencl.runtime;

import java.lang.ref.Reference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.jocl.cl_platform_id;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceException;
import org.ndcl.internal.memory.Cleanup;
import org.ndcl.internal.util.Memoized;

/**
 * An in-order OpenCL command queue. Launches are numbered, so that the host can tell whether one
 * has finished without asking the driver. A wait is for one launch, and not for those after it.
 */
public final class CommandQueue {
  /** Bounds the work, and so the memory, that the driver holds for a host that runs ahead. */
  private static final int MAX_LAUNCHES_AHEAD = 64;

  /** A launch that a thread has queued. */
  record Ticket(CommandQueue queue, long number, int thread) {
    boolean hasFinished() {
      return number <= queue.finished;
    }

    /** Whether this launch or an earlier one is known to have failed. */
    boolean isLost() {
      return number >= queue.firstLost;
    }

    /** Waits until the launch has finished or failed. */
    void drain() {
      queue.drainThrough(number);
    }

    /** Waits for the launch, and throws if its results cannot be trusted. */
    void await() {
      drain();
      queue.requireIntact(number);
    }
  }

  /** A launch that is not yet known to have finished. The context's lock guards it. */
  private static final class Pending {
    final long number;
    final cl_event event;
    final int thread = currentThread();
    final List<Runnable> followUps = new ArrayList<>(0);

    /** The queue until it retires the launch, and each thread that waits for the event. */
    int users = 1;

    Pending(long number, cl_event event) {
      this.number = number;
      this.event = event;
    }
  }

  private final Context context;
  private final cl_command_queue handle;

  /** The oldest first. */
  private final Deque<Pending> pending = new ArrayDeque<>();

  private volatile long submitted;
  private volatile long finished;

  /** The first launch that failed as it ran. Nothing that it or a later one touched is trusted. */
  private volatile long firstLost = Long.MAX_VALUE;

  private volatile int lossStatus;

  /** Takes over one reference to the handle. */
  private CommandQueue(Context context, cl_command_queue handle) {
    this.context = context;
    this.handle = handle;
    Deque<Pending> left = pending;
    Cleanup.whenUnreachable(this, () -> release(context, handle, left));
    context.add(this);
    ExitGuard.watch(this);
  }

  /**
   * A factory for the device's queue. If making the queue fails, the context is kept for the next
   * attempt.
   */
  public static Supplier<CommandQueue> maker(cl_platform_id platform, DeviceInfo info) {
    Memoized<Context> context = new Memoized<>(() -> Context.create(platform, info));
    return () -> SignalGuard.around(() -> in(context.get()));
  }

  /** A new queue. */
  public static CommandQueue in(Context context) {
    return new CommandQueue(context, context.createQueue());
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
    Context shared = new Context(DeviceInfo.of(device), context);
    Driver.call("clRetainContext", () -> CL.clRetainContext(context));
    Cleanup.whenUnreachable(
        shared, () -> Driver.status("clReleaseContext", () -> CL.clReleaseContext(context)));
    Driver.call("clRetainCommandQueue", () -> CL.clRetainCommandQueue(handle));
    return new CommandQueue(shared, handle);
  }

  public Context context() {
    return context;
  }

  public cl_command_queue handle() {
    return handle;
  }

  /** Waits if the host is far ahead of the device. It comes before the lock for a launch. */
  void awaitRoom() {
    long queued = submitted;
    if (queued - finished >= MAX_LAUNCHES_AHEAD) {
      drainThrough(queued - MAX_LAUNCHES_AHEAD / 4);
    }
  }

  /**
   * Queues a kernel in up to three dimensions. Without a local size, the driver chooses one. The
   * caller has held the context's lock since it set the arguments.
   */
  Ticket launch(
      cl_kernel kernel, long @Nullable [] offsets, long[] global, long @Nullable [] local) {
    long number = submitted + 1;
    requireIntact(number - 1);
    cl_event event = new cl_event();
    Driver.call(
        "clEnqueueNDRangeKernel",
        () ->
            CL.clEnqueueNDRangeKernel(
                handle, kernel, global.length, offsets, global, local, 0, null, event));
    pending.add(new Pending(number, event));
    submitted = number;
    // The status is ignored: the launch is queued either way, and a lasting failure shows at the
    // next wait.
    Driver.status("clFlush", () -> CL.clFlush(handle));
    return new Ticket(this, number, currentThread());
  }

  /** Stands for this thread, and does not keep it reachable. */
  static int currentThread() {
    return System.identityHashCode(Thread.currentThread());
  }

  /** Whether a launch now would wait behind one of another thread's. */
  public boolean holdsOthersWork() {
    return finished < submitted && context.exclusively(this::isLastOthersAndUnfinished);
  }

  private boolean isLastOthersAndUnfinished() {
    Pending last = pending.peekLast();
    return last != null && last.thread != currentThread() && statusOf(last.event) > CL.CL_COMPLETE;
  }

  /** Waits for this object's launches, and not for others' work on the queue. */
  void finishLaunches() {
    drainThrough(submitted);
  }

  public void finish() {
    drain();
    requireIntact(finished);
  }

  /** Waits until all queued work, whoever queued it, has finished or failed. */
  void drain() {
    long last = submitted;
    context.callShared("clFinish", () -> CL.clFinish(handle));
    retireThrough(last);
  }

  private void drainThrough(long number) {
    Pending launch = number <= finished ? null : context.exclusively(() -> use(number));
    if (launch == null) {
      return;
    }
    try {
      context.callShared("clWaitForEvents", () -> waitFor(launch.event));
    } finally {
      context.runExclusively(() -> leave(launch));
    }
    retireThrough(number);
  }

  /** A launch that has failed has ended too, which {@link #retireOldest} then notes. */
  private static int waitFor(cl_event event) {
    int status;
    try {
      status = CL.clWaitForEvents(1, new cl_event[] {event});
    } catch (CLException e) {
      status = e.getStatus();
    }
    return status == CL.CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST ? CL.CL_SUCCESS : status;
  }

  private @Nullable Pending use(long number) {
    for (Pending launch : pending) {
      if (launch.number == number) {
        launch.users++;
        return launch;
      }
    }
    return null;
  }

  private void leave(Pending launch) {
    if (--launch.users == 0) {
      releaseEvent(context, launch.event);
    }
  }

  /**
   * Runs the action once the launches queued so far have finished: at once if they have, and
   * otherwise at the end of the wait for the last of them.
   */
  void afterLaunches(Runnable action) {
    if (!context.exclusively(() -> !pending.isEmpty() && pending.getLast().followUps.add(action))) {
      action.run();
    }
  }

  private void retireThrough(long number) {
    List<Runnable> due = new ArrayList<>(0);
    try {
      context.runExclusively(
          () -> {
            while (finished < number) {
              due.addAll(retireOldest());
            }
          });
    } finally {
      due.forEach(Runnable::run);
      Reference.reachabilityFence(this);
    }
    context.retryDisposals();
  }

  /**
   * Checks a launch that has ended, and returns what was to follow it. A kernel that fails as it
   * runs need not fail {@code clFinish}; only its event shows the failure.
   */
  private List<Runnable> retireOldest() {
    Pending launch = pending.element();
    int status = statusOf(launch.event);
    if (status < 0) {
      markLost(launch.number, status);
    }
    pending.remove();
    finished = launch.number;
    leave(launch);
    return launch.followUps;
  }

  private static int statusOf(cl_event event) {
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
    return status[0];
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

  private static void release(Context context, cl_command_queue handle, Deque<Pending> left) {
    for (Pending launch : context.exclusively(() -> List.copyOf(left))) {
      releaseEvent(context, launch.event);
    }
    context.dispose("clReleaseCommandQueue", () -> CL.clReleaseCommandQueue(handle));
  }

  private static void releaseEvent(Context context, cl_event event) {
    context.dispose("clReleaseEvent", () -> CL.clReleaseEvent(event));
  }

  private static void query(cl_command_queue handle, int property, long size, Pointer value) {
    Driver.call(
        "clGetCommandQueueInfo",
        () -> CL.clGetCommandQueueInfo(handle, property, size, value, null));
  }
}
