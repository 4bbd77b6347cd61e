package org.ndcl.internal.opencl;

import java.util.List;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Block;
import org.ndcl.internal.backend.ByteRange;
import org.ndcl.internal.backend.Memory;
import org.ndcl.internal.backend.MemoryPool;

/** What a primitive needs of a device: its description, scratch memory, and launches. */
final class Launcher {
  private static final int GPU_GROUP_SIZE = 256;
  private static final ByteRange NOTHING = new ByteRange(0, 0);

  private final DeviceInfo info;
  private final KernelCache kernels;
  private final MemoryPool pool;
  private final boolean usesCpuShape;

  Launcher(DeviceInfo info, KernelCache kernels, MemoryPool pool) {
    this.info = info;
    this.kernels = kernels;
    this.pool = pool;
    this.usesCpuShape = Settings.usesCpuKernels(info.type());
  }

  DeviceInfo info() {
    return info;
  }

  MemoryPool pool() {
    return pool;
  }

  boolean usesCpuShape() {
    return usesCpuShape;
  }

  /** A power of two that suits kernels with one work-item for each element. */
  int groupSize() {
    return (int) Long.highestOneBit(Math.min(GPU_GROUP_SIZE, info.largestGroup()));
  }

  /** It may be closed as soon as its last use is queued. */
  Memory scratch(long bytes) {
    return pool.allocate(bytes, UsmType.DEVICE);
  }

  /** The source, compiled for this device. */
  Kernel build(KernelSource source) {
    return kernels.get(source);
  }

  /** Queues a kernel that writes only new or scratch memory. */
  void launch(Launch launch, Block... blocks) {
    launch(launch, List.of(blocks), NOTHING);
  }

  /** Queues a kernel. Of the blocks that the host may have open, it writes only the first. */
  void launch(Launch launch, List<Block> blocks, ByteRange written) {
    Kernel kernel = build(launch.source());
    ExitGuard.aroundLaunch(() -> kernel.launch(launch, blocks, written));
  }
}
