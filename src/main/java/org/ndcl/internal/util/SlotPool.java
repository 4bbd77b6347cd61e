package org.ndcl.internal.util;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Keeps idle buffers for reuse, in a few slots that threads choose by their id. A thread-local
 * would pin the class loader, and keep a buffer for every virtual thread.
 *
 * @param <T> the buffer
 */
public final class SlotPool<T> {
  private static final int SLOTS = 32;

  /** Gives each slot a cache line of its own. */
  private static final int SLOT_SPACING = 16;

  private final AtomicReferenceArray<@Nullable T> idle =
      new AtomicReferenceArray<>(SLOTS * SLOT_SPACING);

  /** The buffer in this thread's slot, if there is one. */
  public @Nullable T take() {
    return idle.getAndSet(slot(), null);
  }

  public void keep(T buffer) {
    idle.lazySet(slot(), buffer);
  }

  private static int slot() {
    return (int) (Thread.currentThread().getId() & (SLOTS - 1)) * SLOT_SPACING;
  }
}
