package org.ndcl.internal.memory;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The counted right to use a block. The block is given up when the count reaches zero, or when this
 * object becomes unreachable, whichever comes first. Whoever touches a block holds a count and
 * closes it afterwards, which also keeps this object reachable for that long.
 */
public final class Memory implements AutoCloseable {
  private final Block block;

  /** Null if nothing happens when the last holder leaves. */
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

  /** The same, but for a block that is used again if its last holder closes it. */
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

  public Block block() {
    return block;
  }

  /** Adds a holder, unless the last one has already left. */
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
