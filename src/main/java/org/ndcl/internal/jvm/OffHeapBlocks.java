package org.ndcl.internal.jvm;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.UsmType;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.BufferWindows;
import org.ndcl.internal.memory.HostBudget;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.memory.MemoryPool;
import org.ndcl.internal.memory.NativeMemory;
import org.ndcl.internal.util.Jna;

/**
 * Allocates the {@code jvm} device's large blocks in native memory, free of the heap's limit.
 * Without JNA they are direct buffers, which the JVM limits to as much again as the heap.
 */
final class OffHeapBlocks implements MemoryPool.Source {

  @Override
  public long capacity() {
    MemoryPool.prepare();
    boolean isNative = Jna.isLoaded();
    long machine = NativeMemory.capacity();
    return isNative ? machine : Math.min(machine, Runtime.getRuntime().maxMemory());
  }

  @Override
  public long largestBlock() {
    return capacity();
  }

  @Override
  public HostBudget hostBudget() {
    return HostBudget.ofProcess();
  }

  @Override
  public @Nullable Block tryAllocate(long bytes, UsmType usmType) {
    if (!Jna.isLoaded()) {
      HostBytes buffers = BufferWindows.tryAllocateDirect(bytes);
      return buffers == null ? null : new HostBlock(buffers);
    }
    NativeMemory memory = NativeMemory.tryAllocate(bytes);
    return memory == null ? null : new HostBlock(memory, bytes);
  }
}
