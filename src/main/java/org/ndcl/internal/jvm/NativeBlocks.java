package org.ndcl.internal.jvm;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Block;
import org.ndcl.internal.backend.MemoryPool;
import org.ndcl.internal.backend.NativeMemory;

/** The embedded device's large allocations, which are limited by the machine, not by the heap. */
final class NativeBlocks implements MemoryPool.Source {
  /** Loading the management classes is slow, and programs with small arrays never need them. */
  private static final class Machine {
    static final long MEMORY =
        ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
  }

  @Override
  public long capacity() {
    return Machine.MEMORY;
  }

  @Override
  public long largestBlock() {
    return Machine.MEMORY;
  }

  @Override
  public @Nullable Block tryAllocate(long bytes, UsmType usmType) {
    NativeMemory memory = NativeMemory.tryAllocate(bytes);
    return memory == null ? null : new HostBlock(memory, bytes);
  }
}
