package org.ndcl.internal.jvm;

import org.jspecify.annotations.Nullable;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.BufferWindows;
import org.ndcl.internal.memory.ByteRange;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.memory.NativeMemory;

/** A block that only Java code touches, outside the heap. */
public final class HostBlock implements Block {
  private final HostBytes bytes;
  private final long address;
  private final @Nullable NativeMemory owned;

  HostBlock(NativeMemory memory, long size) {
    this(BufferWindows.at(memory.address(), size), memory.address(), memory);
  }

  /** A block of buffers that the JVM allocated. It has no address, and the collector frees it. */
  HostBlock(HostBytes bytes) {
    this(bytes, 0, null);
  }

  private HostBlock(HostBytes bytes, long address, @Nullable NativeMemory owned) {
    this.bytes = bytes;
    this.address = address;
    this.owned = owned;
  }

  /** A block over another library's memory, which freeing the block leaves alone. */
  public static HostBlock imported(long address, long size) {
    return new HostBlock(BufferWindows.at(address, size), address, null);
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
    if (address == 0) {
      throw new IllegalStateException("memory that the JVM allocated has no known address");
    }
    return address + range.start();
  }

  @Override
  public void closeForHost(ByteRange range) {}

  @Override
  public void free(Runnable afterwards) {
    if (owned != null) {
      owned.free();
    }
    afterwards.run();
  }
}
