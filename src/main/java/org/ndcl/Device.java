package org.ndcl;

import java.util.List;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceStats;
import org.ndcl.core.DeviceType;
import org.ndcl.core.SvmSupport;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.opencl.CallerQueues;
import org.ndcl.internal.opencl.OpenClBackend;
import org.ndcl.internal.ops.DeviceChoice;
import org.ndcl.internal.ops.DeviceFilter;
import org.ndcl.internal.ops.Devices;

/**
 * Where arrays live and compute: an OpenCL device with one command queue, or the embedded device
 * {@code jvm}, which needs no driver. Two devices are equal when their queues are. Any thread may
 * use any device.
 */
public final class Device implements ArrayOption {
  private final DeviceChoice choice;
  private final Backend backend;

  Device(Backend backend) {
    this(DeviceChoice.of(backend));
  }

  private Device(DeviceChoice choice) {
    this.choice = choice.resolve();
    this.backend = this.choice.first();
  }

  /**
   * {@return every device of every OpenCL platform, then {@code jvm}} Discrete GPUs come before
   * integrated ones.
   */
  public static List<Device> all() {
    return Devices.all().stream().map(Device::new).toList();
  }

  /**
   * {@return the device that a filter selects} A filter is {@code gpu}, {@code cpu}, {@code
   * accelerator}, {@code opencl} (any of these) or {@code jvm}. A number picks a later match, as in
   * {@code gpu:1} or {@code opencl:cpu:0}. Of several filters, as in {@code gpu,cpu,jvm}, the first
   * that matches wins.
   *
   * <p>The device keeps its filter. Where it is an option or the default, an array whose dtype it
   * lacks goes to the first match that has it. All else, {@link #supports} and {@link #equals}
   * included, is about the first match alone.
   *
   * @param filter the filter
   * @throws IllegalArgumentException if no device matches; the message lists those that exist
   */
  public static Device of(String filter) {
    return new Device(DeviceFilter.find("Device.of", filter));
  }

  /**
   * {@return a device that works on the caller's queue, in its context} The device holds references
   * of its own to both, until it and its arrays are unreachable.
   *
   * <p>CPU drivers replace the JVM's signal handlers when they load. Call {@link #all()} before
   * your own first JOCL call, and ndcl restores them.
   *
   * @param queue a valid in-order command queue
   * @throws IllegalArgumentException if the queue executes out of order
   */
  public static Device of(cl_command_queue queue) {
    return new Device(CallerQueues.backendFor(queue));
  }

  /**
   * {@return the device for new arrays} It is the first of: this thread's {@link #use()}, the
   * filter in {@code -Dndcl.device}, the filter in {@code NDCL_DEVICE}, the first GPU in {@link
   * #all()} with {@code FLOAT64}, a CPU, {@code jvm}.
   */
  public static Device defaultDevice() {
    return new Device(Devices.choice());
  }

  /**
   * Makes this device the calling thread's default.
   *
   * @return a handle that restores the earlier default when it closes
   */
  public Use use() {
    return new Use(Devices.use(choice));
  }

  /**
   * {@return a short unique name, such as {@code opencl:gpu:0}} For the devices in {@link #all()}
   * it is also a filter that selects them.
   */
  public String id() {
    return backend.id();
  }

  /** {@return the name that the driver or the JVM reports} */
  public String name() {
    return backend.name();
  }

  /** {@return the kind of hardware} */
  public DeviceType type() {
    return backend.type();
  }

  /** {@return the best kind of shared virtual memory that the device has} */
  public SvmSupport svm() {
    return backend.svm();
  }

  /**
   * {@return whether arrays of a type can live here} Only {@code FLOAT64} and {@code COMPLEX128}
   * are ever missing.
   *
   * @param dtype the type
   */
  public boolean supports(DType dtype) {
    return backend.supports(dtype);
  }

  /**
   * {@return a new device with the same hardware and memory, and a queue of its own} Its kernels do
   * not wait behind this device's, unless they use the same array. The two share their kernels,
   * their limit on memory and their {@link #stats()}.
   *
   * <p>It is another device all the same, so one call cannot take arrays from both. {@link
   * NdArray#toDevice(Device)} moves an array between them with no copy. The queue is released once
   * the device and its arrays are unreachable.
   */
  public Device withOwnQueue() {
    return new Device(backend.withOwnQueue());
  }

  /** Waits until all work on the device's queue has finished. */
  public void synchronize() {
    backend.synchronize();
  }

  /**
   * Builds the kernels in whose place this device has run Java loops, and waits for that: those of
   * all large work, and of the small work that has thousands of elements or recurs, and would gain
   * by one. A CPU device builds a kernel by itself, in the background, once it would repay its
   * cost. Call this after a warm-up, to have the kernels before a measurement or a server's first
   * request. It changes no result, and does nothing on other devices.
   */
  public void awaitKernels() {
    backend.awaitKernels();
  }

  /** {@return the device's counters at this moment} */
  public DeviceStats stats() {
    return Devices.stats(backend);
  }

  /**
   * {@return the device's JOCL queue} Do not release it.
   *
   * @throws IllegalArgumentException for {@code jvm}
   */
  public cl_command_queue queue() {
    return OpenClBackend.require("queue", backend).queue();
  }

  /**
   * {@return the device's JOCL context} Do not release it.
   *
   * @throws IllegalArgumentException for {@code jvm}
   */
  public cl_context context() {
    return OpenClBackend.require("context", backend).context();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Device that && backend.equals(that.backend);
  }

  @Override
  public int hashCode() {
    return backend.hashCode();
  }

  /** {@return the {@link #id()}} */
  @Override
  public String toString() {
    return id();
  }

  Backend backend() {
    return backend;
  }

  DeviceChoice choice() {
    return choice;
  }

  /** A device's time as one thread's default. */
  public static final class Use implements AutoCloseable {
    private final Thread thread = Thread.currentThread();
    private final @Nullable DeviceChoice earlier;
    private boolean closed;

    private Use(@Nullable DeviceChoice earlier) {
      this.earlier = earlier;
    }

    /**
     * Restores the earlier default. Closing twice has no effect.
     *
     * @throws IllegalStateException on another thread than the one that called {@link Device#use()}
     */
    @Override
    public void close() {
      if (!Thread.currentThread().equals(thread)) {
        throw new IllegalStateException(
            "Device.use: the default belongs to the thread " + thread.getName());
      }
      if (!closed) {
        closed = true;
        Devices.use(earlier);
      }
    }
  }
}
