package org.ndcl.internal.util;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Work arrays that one call leaves for the next. A new array is zeroed and lies in no CPU cache,
 * which can cost more than the work on it. Spares are held weakly, so they never burden the
 * collector, and each thread looks in a few slots that it seldom shares.
 */
public final class Spares<T> {
  private static final int GROUPS = 32;
  private static final int SLOTS_PER_GROUP = 4;

  /** Gives each group a cache line of its own. */
  private static final int GROUP_SPACING = 16;

  private final AtomicReferenceArray<@Nullable WeakReference<T>> slots =
      new AtomicReferenceArray<>(GROUPS * GROUP_SPACING);

  /** The spare that was kept last, which is then the caller's alone, or null if there is none. */
  public @Nullable T take() {
    int first = firstSlot();
    for (int slot = first + SLOTS_PER_GROUP - 1; slot >= first; slot--) {
      WeakReference<T> held = slots.get(slot) == null ? null : slots.getAndSet(slot, null);
      T spare = held == null ? null : held.get();
      if (spare != null) {
        return spare;
      }
    }
    return null;
  }

  /** Takes over an object that the caller no longer uses. */
  public void keep(T spare) {
    int first = firstSlot();
    for (int slot = first; slot < first + SLOTS_PER_GROUP; slot++) {
      if (slots.get(slot) == null) {
        slots.setRelease(slot, new WeakReference<>(spare));
        return;
      }
    }
  }

  private static int firstSlot() {
    return (int) (Thread.currentThread().getId() & (GROUPS - 1)) * GROUP_SPACING;
  }
}
