package org.ndcl.internal.opencl.runtime;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
  private final boolean usesCpuSchedule;
  private final boolean waitsForBuilds;

  public Launcher(DeviceInfo info, KernelCache kernels, MemoryPool pool) {
    this(info, kernels, pool, true);
  }

  private Launcher(DeviceInfo info, KernelCache kernels, MemoryPool pool, boolean waitsForBuilds) {
    this.waitsForBuilds = waitsForBuilds;
    this.info = info;
    this.kernels = kernels;
    this.pool = pool;
    this.usesCpuSchedule = Settings.usesCpuKernels(info.type());
  }

  /** A launcher that throws {@link NotBuiltException} where this one waits for the compiler. */
  public Launcher withoutWaiting() {
    return new Launcher(info, kernels, pool, false);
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
    launches.get().forEach(this::prepare);
    try {
      launches.get().forEach(launch -> launch(build(launch.source()), launch, blocks, written));
    } catch (BuildException e) {
      // The driver has lost a kernel since it was built. Starting again could update an element
      // twice.
      throw new DeviceException(String.valueOf(e.getMessage()), e);
    }
  }

  private void prepare(Launch launch) {
    Kernel kernel = kernelFor(List.of(launch));
    ExitGuard.aroundLaunch(() -> kernel.prepare(launch));
  }

  private static void launch(Kernel kernel, Launch launch, List<Block> blocks, ByteRange written) {
    ExitGuard.aroundLaunch(() -> kernel.launch(launch, blocks, written));
  }

  private Kernel kernelFor(List<Launch> launches) {
    KernelSource source = launches.get(0).source();
    if (waitsForBuilds) {
      return build(source);
    }
    Kernel kernel = kernels.ifBuilt(source);
    if (kernel == null || !kernel.isReadyFor(launches)) {
      throw new NotBuiltException(launches);
    }
    return kernel;
  }
}
