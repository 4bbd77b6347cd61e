package org.ndcl.internal.jvm;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.UsmType;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.MemoryPool;
import org.ndcl.internal.memory.NativeMemory;

/** Allocates the {@code jvm} device's large blocks in native memory, free of the heap's limit. */
final class NativeBlocks implements MemoryPool.Source {

  @Override
  public long capacity() {
    return NativeMemory.capacity();
  }

  @Override
  public long largestBlock() {
    return NativeMemory.capacity();
  }

  @Override
  public @Nullable Block tryAllocate(long bytes, UsmType usmType) {
    NativeMemory memory = NativeMemory.tryAllocate(bytes);
    return memory == null ? null : new HostBlock(memory, bytes);
  }
}
