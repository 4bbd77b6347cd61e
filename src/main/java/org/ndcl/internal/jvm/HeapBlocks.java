package org.ndcl.internal.jvm;

import java.lang.ref.Cleaner;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.memory.HeapArray;
import org.ndcl.internal.memory.Memory;

/**
 * Allocates small blocks on the Java heap, and reuses the last few that were released. A new array
 * is zeroed and lies in no CPU cache, which costs as much as a cheap map over it.
 */
public final class HeapBlocks {
  /** Larger arrays would burden the collector, and are quicker to take from the pool. */
  public static final long MAX_BYTES = 256 << 10;

  /** Below this size, a new array is cheaper than reference counting. */
  private static final int MIN_REUSED_BYTES = 4 << 10;

  private static final int SLOTS = 16;

  private record Idle(HeapArray block, DType type, int elements) implements Cleaner.Cleanable {
    @Override
    public void clean() {
      keep(this);
    }
  }

  private static final AtomicReferenceArray<@Nullable Idle> IDLE =
      new AtomicReferenceArray<>(SLOTS);

  private HeapBlocks() {}

  /** Returns uninitialised memory. */
  public static Memory allocate(DType type, int elements) {
    if (elements * type.itemSize() < MIN_REUSED_BYTES) {
      return Memory.onHeap(HeapArray.of(type, elements));
    }
    Idle taken = take(type, elements);
    return Memory.onHeap(taken.block, taken);
  }

  private static Idle take(DType type, int elements) {
    for (int slot = 0; slot < SLOTS; slot++) {
      Idle idle = IDLE.get(slot);
      if (idle != null
          && idle.type == type
          && idle.elements == elements
          && IDLE.compareAndSet(slot, idle, null)) {
        return idle;
      }
    }
    return new Idle(HeapArray.of(type, elements), type, elements);
  }

  private static void keep(Idle released) {
    for (int slot = 0; slot < SLOTS; slot++) {
      if (IDLE.get(slot) == null && IDLE.compareAndSet(slot, null, released)) {
        return;
      }
    }
    IDLE.set(ThreadLocalRandom.current().nextInt(SLOTS), released);
  }
}
