package org.ndcl.internal.opencl.runtime;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_context_properties;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_platform_id;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceException;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.internal.memory.Cleanup;
import org.ndcl.internal.memory.MemoryPool;
import org.ndcl.internal.util.Memoized;

/**
 * One device in an OpenCL context, and what all its {@link CommandQueue}s share. Its lock covers
 * the driver calls that are not thread-safe. Nobody waits for a kernel while holding it, but for
 * work on mapped memory, and on a driver that is not thread-safe at all.
 */
public final class Context {
  private final DeviceInfo info;
  private final cl_device_id device;
  private final cl_context handle;
  private final boolean isThreadSafe;
  private final ReentrantLock lock = new ReentrantLock();
  private final Set<CommandQueue> queues = Collections.newSetFromMap(new WeakHashMap<>());
  private volatile boolean hasHadSeveralQueues;

  /** A queue with no kernels on it, so that a transfer waits for none but its own array's. */
  private final Memoized<cl_command_queue> transfers = new Memoized<>(this::createTransferQueue);

  private final Memoized<PinnedTransfers> pinned = new Memoized<>(() -> new PinnedTransfers(this));

  /** Release calls that failed. They are retried after the next successful wait. */
  private final Queue<Runnable> undisposed = new ConcurrentLinkedQueue<>();

  /** Weak, since the clean-up of a queue refers to its context, and the pool to the queue. */
  private volatile WeakReference<MemoryPool> pool = new WeakReference<>(null);

  Context(DeviceInfo info, cl_context handle) {
    this.info = info;
    this.device = info.handle();
    this.handle = handle;
    this.isThreadSafe = !info.isSimulator();
  }

  static Context create(cl_platform_id platform, DeviceInfo info) {
    cl_context_properties properties = new cl_context_properties();
    properties.addProperty(CL.CL_CONTEXT_PLATFORM, platform);
    cl_device_id[] devices = {info.handle()};
    return new Context(
        info,
        Driver.create(
            "clCreateContext",
            status -> CL.clCreateContext(properties, 1, devices, null, null, status)));
  }

  DeviceInfo info() {
    return info;
  }

  /** Names the pool in which {@link #withRoom} makes room. */
  public void allocateFrom(MemoryPool memory) {
    pool = new WeakReference<>(memory);
  }

  /**
   * Runs calls that can be repeated. If the driver lacks memory for them, this frees some as for an
   * allocation, and runs them again.
   */
  void withRoom(Runnable calls) {
    try {
      calls.run();
    } catch (DeviceMemoryException e) {
      MemoryPool memory = pool.get();
      if (memory == null || lock.isHeldByCurrentThread()) {
        throw e;
      }
      memory.retryWithRoom(
          () -> {
            // A driver frees a released buffer only when the work that was queued before has ended.
            queues().forEach(CommandQueue::finishLaunches);
            calls.run();
          },
          e);
    }
  }

  public cl_device_id device() {
    return device;
  }

  public cl_context handle() {
    return handle;
  }

  @SuppressWarnings("deprecation") // Its replacement is missing from OpenCL 1.2 drivers.
  cl_command_queue createQueue() {
    return Driver.create(
        "clCreateCommandQueue", status -> CL.clCreateCommandQueue(handle, device, 0, status));
  }

  private cl_command_queue createTransferQueue() {
    cl_command_queue queue = createQueue();
    Cleanup.whenUnreachable(this, releaseOf(queue));
    return queue;
  }

  static Runnable releaseOf(cl_command_queue queue) {
    return () -> Driver.status("clReleaseCommandQueue", () -> CL.clReleaseCommandQueue(queue));
  }

  cl_command_queue transferQueue() {
    return transfers.get();
  }

  /** Null where pinned memory gains nothing, or the driver allows no second thread. */
  @Nullable PinnedTransfers pinnedTransfers() {
    return info.hasOwnMemory() && isThreadSafe ? pinned.get() : null;
  }

  /** A buffer that kernels may read and write. */
  cl_mem createBuffer(long flags, long bytes, @Nullable Pointer host) {
    long all = CL.CL_MEM_READ_WRITE | flags;
    return exclusively(
        () ->
            Driver.create(
                "clCreateBuffer", status -> CL.clCreateBuffer(handle, all, bytes, host, status)));
  }

  synchronized void add(CommandQueue queue) {
    queues.add(queue);
    hasHadSeveralQueues = hasHadSeveralQueues || queues.size() > 1;
  }

  boolean hasHadSeveralQueues() {
    return hasHadSeveralQueues;
  }

  synchronized List<CommandQueue> queues() {
    return new ArrayList<>(queues);
  }

  /** Runs a kernel to its end on a queue of its own, so that no other waits for it. */
  void runAside(cl_kernel kernel, long[] global, long[] local) {
    cl_command_queue aside = createQueue();
    try {
      Driver.call(
          "clEnqueueNDRangeKernel",
          () -> CL.clEnqueueNDRangeKernel(aside, kernel, 1, null, global, local, 0, null, null));
      Driver.call("clFinish", () -> CL.clFinish(aside));
    } finally {
      releaseOf(aside).run();
    }
  }

  /** Runs calls under the lock. Setting a kernel's arguments, for example, is not thread-safe. */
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

  /** Runs calls that OpenCL allows on any thread at any time, and that may block. */
  void runShared(Runnable calls) {
    if (isThreadSafe) {
      calls.run();
    } else {
      runExclusively(calls);
    }
  }

  /** The same for one call. */
  void callShared(String name, IntSupplier call) {
    runShared(() -> Driver.call(name, call));
  }

  /**
   * Runs {@code release} and then {@code afterwards}. If the driver fails, both are retried later,
   * since a caller that is cleaning up cannot handle the failure. So {@code release} must be safe
   * to run again.
   */
  void dispose(Runnable release, Runnable afterwards) {
    try {
      runShared(release);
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

  void retryDisposals() {
    for (int left = undisposed.size(); left > 0; left--) {
      Runnable again = undisposed.poll();
      if (again != null) {
        again.run();
      }
    }
  }
}
