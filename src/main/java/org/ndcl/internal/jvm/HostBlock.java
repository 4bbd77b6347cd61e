package org.ndcl.internal.jvm;

import org.jspecify.annotations.Nullable;
import org.ndcl.internal.backend.Block;
import org.ndcl.internal.backend.ByteRange;
import org.ndcl.internal.backend.HostBytes;
import org.ndcl.internal.backend.NativeMemory;

/** A block that only Java code touches, on the heap or outside it. */
public final class HostBlock implements Block {
  private final HostBytes bytes;
  private final @Nullable NativeMemory memory;

  HostBlock(NativeMemory memory, long size) {
    this.bytes = HostBytes.at(memory.address(), size);
    this.memory = memory;
  }

  private HostBlock(int size) {
    this.bytes = HostBytes.onHeap(size);
    this.memory = null;
  }

  public static HostBlock onHeap(int size) {
    return new HostBlock(size);
  }

  @Override
  public boolean isAddressable() {
    return true;
  }

  @Override
  public HostBytes awaitBytes() {
    return bytes;
  }

  @Override
  public long openForHost(ByteRange range) {
    if (memory == null) {
      throw new IllegalStateException("heap memory has no fixed address");
    }
    return memory.address() + range.start();
  }

  @Override
  public void closeForHost(ByteRange range) {}

  @Override
  public void free() {
    if (memory != null) {
      memory.free();
    }
  }
}
