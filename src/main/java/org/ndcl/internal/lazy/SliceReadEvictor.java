package org.ndcl.internal.lazy;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import org.ndcl.internal.layout.Layout;

/**
 * Stops pending reads of small slices from keeping many large arrays alive. Each thread remembers
 * the last few arrays that it read a small slice of. When an array drops off that list, its readers
 * get copies of their slices.
 */
final class SliceReadEvictor {
  private static final int SMALL_PART = 8;
  private static final long LARGE_BYTES = 8 << 10;

  // The first limit holds for any size. Beyond it, the arrays must meet both of the others.
  private static final int ARRAYS_ALWAYS_ALLOWED = 8;
  private static final int MAX_ARRAYS = 64;
  private static final long MAX_BYTES = 8 << 20;

  private static final ThreadLocal<Deque<WeakReference<Storage>>> HELD =
      ThreadLocal.withInitial(ArrayDeque::new);

  private SliceReadEvictor() {}

  /** Whether a read of this view keeps far more alive than it needs. */
  static boolean isSmall(Layout view, Storage source) {
    return source.bytes() >= LARGE_BYTES
        && view.withoutRepeats().size() <= source.elements() / SMALL_PART;
  }

  static void watch(Tensor argument) {
    Storage source = argument.storage();
    if (!isSmall(argument.layout(), source)) {
      return;
    }
    Deque<WeakReference<Storage>> held = HELD.get();
    if (!held.isEmpty() && held.getLast().refersTo(source)) {
      return;
    }
    held.removeIf(reference -> reference.refersTo(source) || reference.refersTo(null));
    held.add(new WeakReference<>(source));
    while (held.size() > MAX_ARRAYS
        || (held.size() > ARRAYS_ALWAYS_ALLOWED && bytes(held) > MAX_BYTES)) {
      Storage oldest = held.remove().get();
      if (oldest != null) {
        WriteBarrier.copyForSmallReaders(oldest);
      }
    }
  }

  private static long bytes(Deque<WeakReference<Storage>> held) {
    long bytes = 0;
    for (WeakReference<Storage> reference : held) {
      Storage storage = reference.get();
      bytes += storage == null ? 0 : storage.bytes();
    }
    return bytes;
  }
}
