package org.ndcl.internal.opencl.runtime;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceException;
import org.ndcl.core.UsmType;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.ByteRange;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.memory.MemoryPool;
import org.ndcl.internal.opencl.source.KernelSource;

/**
 * Builds and launches kernels on one device, and gives the primitives its description and scratch
 * memory.
 */
public final class Launcher {
  private static final int GPU_GROUP_SIZE = 256;
  private static final ByteRange NOTHING = new ByteRange(0, 0);

  private final DeviceInfo info;
  private final KernelCache kernels;
  private final MemoryPool pool;
  private final Supplier<CommandQueue> queue;
  private final boolean usesCpuSchedule;
  private final boolean waitsForBuilds;
  private final boolean mayQueue;

  /** Null unless the kernels are called directly, and not queued. */
  private final @Nullable DirectCalls calls;

  /** Null outside {@link #runFitted}, and on a CPU. */
  private final @Nullable GpuLimits limits;

  /** Whether the kernels are only built and checked against the limits. */
  private final boolean isRehearsal;

  public Launcher(
      DeviceInfo info, KernelCache kernels, MemoryPool pool, Supplier<CommandQueue> queue) {
    this.queue = queue;
    this.info = info;
    this.kernels = kernels;
    this.pool = pool;
    this.usesCpuSchedule = Settings.usesCpuKernels(info.type());
    this.waitsForBuilds = true;
    this.mayQueue = true;
    this.calls = null;
    this.limits = null;
    this.isRehearsal = false;
  }

  private Launcher(GpuLimits limits, Launcher other, boolean isRehearsal) {
    this.mayQueue = true;
    this.info = other.info.within(limits);
    this.kernels = other.kernels;
    this.pool = other.pool;
    this.queue = other.queue;
    this.usesCpuSchedule = false;
    this.waitsForBuilds = true;
    this.calls = null;
    this.limits = limits;
    this.isRehearsal = isRehearsal;
  }

  private Launcher(Launcher other, @Nullable DirectCalls calls, boolean mayQueue) {
    this.mayQueue = mayQueue;
    this.info = other.info;
    this.kernels = other.kernels;
    this.pool = other.pool;
    this.queue = other.queue;
    this.usesCpuSchedule = other.usesCpuSchedule;
    this.waitsForBuilds = false;
    this.calls = calls;
    this.limits = null;
    this.isRehearsal = false;
  }

  /**
   * Runs a primitive within the {@link GpuLimits}. It must take its work-group size from {@link
   * #groupSize}, and starts again with a smaller one if a kernel does not fit. Its long launches
   * are split.
   *
   * @param operations what its costliest launch takes, in single-precision multiply-adds
   * @param updates whether it may change old memory in one launch and then make another. It is then
   *     rehearsed with no launch, so that it never has to start again.
   */
  public void runFitted(double operations, boolean updates, Consumer<Launcher> primitive) {
    if (usesCpuSchedule) {
      primitive.accept(this);
      return;
    }
    new GpuLimits(groupSize(), info.localMemory(), operations)
        .narrowUntilFitting(
            tried -> {
              if (updates) {
                primitive.accept(new Launcher(tried, this, true));
              }
              primitive.accept(new Launcher(tried, this, false));
            });
  }

  /** A launcher that throws {@link NotBuiltException} where this one waits for the compiler. */
  public Launcher withoutWaiting() {
    return new Launcher(this, null, true);
  }

  /**
   * As {@link #withoutWaiting}, but a kernel that is built throws {@link CannotLaunchException}.
   */
  public Launcher withoutLaunching() {
    return new Launcher(this, null, false);
  }

  /**
   * As {@link #withoutWaiting}, but each launch runs at once, and those that cannot throw {@link
   * CannotLaunchException}.
   */
  public Launcher through(DirectCalls direct) {
    return new Launcher(this, direct, false);
  }

  /** A launcher of the same kernels on another queue of the same context. */
  public Launcher on(CommandQueue other) {
    return new Launcher(info, kernels, pool, () -> other);
  }

  /** Whether a launch now would wait behind one of another thread's. */
  public boolean isBusyForOthers() {
    return queue.get().holdsOthersWork();
  }

  /** Whether {@link #through} works on this device. */
  public boolean allowsDirectCalls() {
    return kernels.allowsDirectCalls();
  }

  /** The most work-groups that a CPU runs at once. */
  public int threads() {
    return calls == null ? info.computeUnits() : calls.threads();
  }

  /** The most work-groups that a CPU's launch is worth cutting into. */
  public int shares() {
    return calls == null ? info.computeUnits() * DirectCalls.SHARES_PER_THREAD : calls.shares();
  }

  public DeviceInfo info() {
    return info;
  }

  public MemoryPool pool() {
    return pool;
  }

  public boolean usesCpuSchedule() {
    return usesCpuSchedule;
  }

  /** The work-group size for kernels with one work-item for each element: a power of two. */
  public int groupSize() {
    return (int) Long.highestOneBit(Math.min(GPU_GROUP_SIZE, info.largestGroup()));
  }

  /** Allocates temporary device memory, which may be closed as soon as its last use is queued. */
  public Memory scratch(long bytes) {
    return pool.allocate(bytes, UsmType.DEVICE);
  }

  /** The source, compiled for this device. Throws {@link BuildException} if it cannot be. */
  public Kernel build(KernelSource source) {
    return kernels.get(source);
  }

  /** Queues a kernel that writes only new or scratch memory. */
  public void launch(Launch launch, Block... blocks) {
    launch(launch, List.of(blocks), NOTHING);
  }

  /**
   * Queues a kernel. {@code written} is the range that it writes in the first block. Any other
   * block that it writes must not be open for the host. A primitive that writes old memory in
   * several launches uses {@link #launchAll} instead.
   */
  public void launch(Launch launch, List<Block> blocks, ByteRange written) {
    launch(kernelFor(List.of(launch)), launch, blocks, written);
  }

  /**
   * Throws now if one of a source's kernels is missing, so that no launch is made in vain, and all
   * are built together.
   */
  public void require(Launch... launches) {
    kernelFor(List.of(launches));
  }

  /**
   * Queues several launches over the same blocks, once all of their kernels are built, so that a
   * failed build leaves the blocks unchanged. The launches are listed twice and not kept, since
   * there may be very many.
   */
  public void launchAll(Supplier<Stream<Launch>> launches, List<Block> blocks, ByteRange written) {
    // Holding the kernels keeps them from the cache's eviction.
    Map<KernelSource.Key, Kernel> prepared = new HashMap<>();
    launches.get().forEach(launch -> prepared.put(launch.source().key(), prepare(launch, blocks)));
    try {
      launches
          .get()
          .forEach(
              launch -> {
                Kernel kernel = Objects.requireNonNull(prepared.get(launch.source().key()));
                launch(kernel, launch, blocks, written);
              });
    } catch (BuildException | CannotLaunchException e) {
      // The driver has lost a kernel since it was built. Starting again could update an element
      // twice.
      throw new DeviceException(String.valueOf(e.getMessage()), e);
    }
  }

  private Kernel prepare(Launch launch, List<Block> blocks) {
    Kernel kernel = kernelFor(List.of(launch));
    if (mayQueue) {
      ExitGuard.aroundLaunch(() -> kernel.prepare(launch));
    } else if (calls == null || kernel.functionFor(launch, blocks) == 0) {
      throw new CannotLaunchException();
    }
    return kernel;
  }

  private void launch(Kernel kernel, Launch launch, List<Block> blocks, ByteRange written) {
    if (isRehearsal) {
      return;
    }
    if (mayQueue) {
      long part =
          limits == null ? launch.groups() : limits.groupsPerPart(launch, info.computeUnits());
      kernel.launch(queue.get(), launch, part, blocks, written);
    } else if (calls == null || !kernel.tryCall(calls, launch, blocks)) {
      throw new CannotLaunchException();
    }
  }

  private Kernel kernelFor(List<Launch> launches) {
    KernelSource source = launches.get(0).source();
    if (waitsForBuilds) {
      Kernel built = build(source);
      for (int i = 0; limits != null && i < launches.size(); i++) {
        built.requireFit(launches.get(i));
      }
      return built;
    }
    Kernel kernel = kernels.ifBuilt(source);
    if (kernel == null) {
      throw new NotBuiltException(launches);
    }
    for (int i = 0; i < launches.size(); i++) {
      if (!kernel.isReadyFor(launches.get(i))) {
        throw new NotBuiltException(launches);
      }
    }
    return kernel;
  }
}
