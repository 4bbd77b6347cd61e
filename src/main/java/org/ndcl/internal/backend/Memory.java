package org.ndcl.internal.backend;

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
  private final AtomicInteger holders = new AtomicInteger(1);
  private Cleaner.@Nullable Cleanable giveUp;

  private Memory(Block block) {
    this.block = block;
  }

  /** Memory that the collector manages by itself. */
  public static Memory onHeap(Block block) {
    return new Memory(block);
  }

  /** Memory whose block {@code giveUp} disposes of. It must not refer to the result. */
  public static Memory managed(Block block, Runnable giveUp) {
    Memory memory = new Memory(block);
    memory.giveUp = Cleanup.whenUnreachable(memory, giveUp);
    return memory;
  }

  public boolean isOnHeap() {
    return giveUp == null;
  }

  public Block block() {
    return block;
  }

  /** Adds a holder, unless the last one has already left. */
  public boolean tryRetain() {
    for (int count = holders.get(); count > 0; count = holders.get()) {
      if (holders.compareAndSet(count, count + 1)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void close() {
    if (holders.decrementAndGet() == 0 && giveUp != null) {
      giveUp.clean();
    }
  }
}
