package org.ndcl.internal.opencl;

import java.util.function.Supplier;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceType;
import org.ndcl.core.SvmSupport;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.backend.Counters;
import org.ndcl.internal.backend.KernelsOnly;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.MemoryPool;
import org.ndcl.internal.opencl.kernels.GpuPrimitives;
import org.ndcl.internal.opencl.kernels.OpenClPrimitives;
import org.ndcl.internal.opencl.runtime.BackgroundBuilds;
import org.ndcl.internal.opencl.runtime.CommandQueue;
import org.ndcl.internal.opencl.runtime.DeviceBlocks;
import org.ndcl.internal.opencl.runtime.DeviceInfo;
import org.ndcl.internal.opencl.runtime.KernelCache;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.runtime.Settings;
import org.ndcl.internal.util.Memoized;

/**
 * The backend for one OpenCL device and one command queue. Its context is made at first use, so
 * listing devices is cheap.
 */
public final class OpenClBackend implements Backend {
  /** The SVM pointer that an empty array exports. */
  public static final Pointer NULL_POINTER = new Pointer();

  /** On a GPU, an array from the host stays on the heap up to this size. */
  private static final long MAX_TINY_ELEMENTS = 256;

  private final String id;
  private final DeviceInfo info;
  private final Memoized<CommandQueue> queue;
  private final DeviceBlocks blocks;
  private final MemoryPool pool;
  private final Counters counters;
  private final Launcher launcher;
  private final BackgroundBuilds builds;
  private final Primitives kernelsOnly;
  private final long jvmThreshold;

  /** Null unless Java loops may stand in for any kernel. */
  private final @Nullable CpuRouter router;

  /**
   * The backend whose memory and kernels this one shares: itself, but for {@link #withOwnQueue}.
   */
  private final OpenClBackend original;

  OpenClBackend(String id, DeviceInfo info, Supplier<CommandQueue> queueMaker) {
    this.id = id;
    this.info = info;
    this.original = this;
    this.queue = new Memoized<>(() -> withPool(queueMaker.get()));
    this.blocks = new DeviceBlocks(info, queue);
    this.pool = new MemoryPool(id, blocks);
    this.counters = new Counters();
    KernelCache kernels = new KernelCache(queue, info, counters);
    this.launcher = new Launcher(info, kernels, pool, queue);
    this.builds =
        new BackgroundBuilds(kernels, failure -> CpuRouter.warnOfFailedBuild(id, failure));
    this.kernelsOnly = kernelsOf(launcher);
    this.jvmThreshold =
        hasHostMemory()
            ? Settings.jvmThreshold()
            : info.hasOwnMemory() ? Math.min(Settings.jvmThreshold(), MAX_TINY_ELEMENTS + 1) : 0;
    this.router =
        jvmThreshold > 0 && hasHostMemory() && CpuRouter.hasSameBits(launcher)
            ? new CpuRouter(id, launcher, builds, jvmThreshold)
            : null;
  }

  private OpenClBackend(OpenClBackend original, CommandQueue own) {
    this.id =
        Discovery.idPrefix(original.info) + "@" + Long.toHexString(own.handle().getNativePointer());
    this.info = original.info;
    this.original = original;
    this.queue = new Memoized<>(() -> own);
    this.blocks = original.blocks;
    this.pool = original.pool;
    this.counters = original.counters;
    this.launcher = original.launcher.on(own);
    this.builds = original.builds;
    this.kernelsOnly = kernelsOf(launcher);
    this.jvmThreshold = original.jvmThreshold;
    this.router = original.router == null ? null : original.router.on(launcher);
  }

  private CommandQueue withPool(CommandQueue made) {
    made.context().allocateFrom(pool);
    return made;
  }

  private static Primitives kernelsOf(Launcher launcher) {
    return launcher.usesCpuSchedule()
        ? new OpenClPrimitives(launcher)
        : new GpuPrimitives(launcher);
  }

  @Override
  public Backend withOwnQueue() {
    OpenClBackend other = new OpenClBackend(original, CommandQueue.in(queue.get().context()));
    CallerQueues.add(other);
    return other;
  }

  @Override
  public Backend original() {
    return original;
  }

  public static OpenClBackend require(String function, Backend backend) {
    if (backend.resolve() instanceof OpenClBackend device) {
      return device;
    }
    throw new IllegalArgumentException(function + ": " + backend.id() + " is no OpenCL device");
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public String name() {
    return info.name();
  }

  @Override
  public DeviceType type() {
    return info.type();
  }

  @Override
  public SvmSupport svm() {
    return info.svm();
  }

  @Override
  public boolean supports(DType type) {
    return info.hasDouble() || Kind.part(type) != DType.FLOAT64;
  }

  @Override
  public MemoryPool pool() {
    return pool;
  }

  @Override
  public Counters counters() {
    return counters;
  }

  @Override
  public Primitives primitives(long work) {
    return router != null && prefersJava(0) ? router.primitives(work) : kernelsOnly;
  }

  @Override
  public Primitives hostPrimitives(long work) {
    return router != null ? router.hostPrimitives(work) : JvmBackend.LOOPS;
  }

  @Override
  public boolean stagesHeapMemory() {
    return buildsInBackground() && launcher.allowsDirectCalls();
  }

  @Override
  public boolean buildsInBackground() {
    return router != null && prefersJava(0);
  }

  /** Takes over what was learnt before the driver loaded. */
  void learnFrom(Router earlier) {
    if (router != null) {
      router.learnFrom(earlier);
    }
  }

  @Override
  public void awaitKernels() {
    if (router != null) {
      router.lookForKernels();
    }
    builds.buildAll();
  }

  @Override
  public boolean usesCpuSchedule() {
    return launcher.usesCpuSchedule();
  }

  @Override
  public boolean prefersJava(long elements) {
    return elements < jvmThreshold && !KernelsOnly.isOpen();
  }

  @Override
  public boolean hasHostMemory() {
    return info.type() == DeviceType.CPU && info.svm() == SvmSupport.FINE;
  }

  @Override
  public void synchronize() {
    queue.get().finish();
  }

  public cl_command_queue queue() {
    return queue.get().handle();
  }

  public cl_context context() {
    return queue.get().context().handle();
  }

  /** Imports the first {@code bytes} of another library's SVM buffer as a block. */
  public Block importSvm(Pointer svm, long bytes, int itemSize) {
    long address = svm.getNativePointer();
    if (address == 0 || address % itemSize != 0) {
      throw new IllegalArgumentException(
          "asarray: an SvmArray's pointer must be the very one that clSVMAlloc returned, not "
              + svm
              + "; give a distance from it as offset()");
    }
    return blocks.importSvm(svm, bytes);
  }

  /** Whether this device has the type, and allows an allocation of so many elements. */
  public boolean canHold(DType dtype, long elements) {
    return supports(dtype) && elements <= blocks.largestBlock() / dtype.itemSize();
  }

  /** Whether this device can work in place on host memory that holds elements of this type. */
  public boolean sharesHost(DType dtype) {
    return supports(dtype) && blocks.worksInPlace();
  }

  /** Imports host memory as a block, or returns null if this device cannot work on it in place. */
  public @Nullable Block tryImportHost(long address, long bytes, DType dtype) {
    return sharesHost(dtype) && address % dtype.itemSize() == 0 && bytes <= blocks.largestBlock()
        ? blocks.importHost(address, bytes)
        : null;
  }

  /** Whether the host can touch this device's ordinary allocations of a type in place. */
  public boolean isAddressable(UsmType usmType) {
    return blocks.isAddressable(usmType);
  }

  /** The index of this hardware among the discovered devices, or -1 for a sub-device. */
  public int number() {
    return Discovery.devices().stream()
        .map(device -> device.info.handle())
        .toList()
        .indexOf(info.handle());
  }

  public Launcher launcher() {
    return launcher;
  }

  public CommandQueue commandQueue() {
    return queue.get();
  }

  boolean hasMadeContext(long handle) {
    CommandQueue made = queue.ifMade();
    return made != null && made.context().handle().getNativePointer() == handle;
  }

  boolean usesQueue(cl_command_queue handle) {
    CommandQueue made = queue.ifMade();
    return made != null && made.handle().equals(handle);
  }
}
