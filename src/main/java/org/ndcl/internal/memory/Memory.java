package org.ndcl.internal.memory;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A reference-counted block. The block is given up when the count reaches zero, or when this object
 * becomes unreachable, whichever comes first. Whoever touches the block holds a reference and
 * closes it afterwards, which also keeps this object reachable for that long.
 */
public final class Memory implements AutoCloseable {
  private final Block block;

  /** The reference count, or null for heap memory that is left to the collector. */
  private final @Nullable AtomicInteger holders;

  private final boolean isOnHeap;
  private Cleaner.@Nullable Cleanable giveUp;

  private Memory(Block block, @Nullable AtomicInteger holders, boolean isOnHeap) {
    this.isOnHeap = isOnHeap;
    this.block = block;
    this.holders = holders;
  }

  /** Memory that the collector manages by itself. */
  public static Memory onHeap(Block block) {
    return new Memory(block, null, true);
  }

  /** The same, but for a block that is used again once its last reference is closed. */
  public static Memory onHeap(Block block, Cleaner.Cleanable reuse) {
    Memory memory = new Memory(block, new AtomicInteger(1), true);
    memory.giveUp = reuse;
    return memory;
  }

  /** Memory whose block {@code giveUp} disposes of. It must not refer to the result. */
  public static Memory managed(Block block, Runnable giveUp) {
    Memory memory = new Memory(block, new AtomicInteger(1), false);
    memory.giveUp = Cleanup.whenUnreachable(memory, giveUp);
    return memory;
  }

  public boolean isOnHeap() {
    return isOnHeap;
  }

  /** False if only the collector frees it, so that references to it need no closing. */
  public boolean isCounted() {
    return holders != null;
  }

  public Block block() {
    return block;
  }

  /** Adds a reference, unless the count has already reached zero. */
  public boolean tryRetain() {
    if (holders == null) {
      return true;
    }
    for (int count = holders.get(); count > 0; count = holders.get()) {
      if (holders.compareAndSet(count, count + 1)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void close() {
    if (holders != null && holders.decrementAndGet() == 0 && giveUp != null) {
      giveUp.clean();
    }
  }
}
