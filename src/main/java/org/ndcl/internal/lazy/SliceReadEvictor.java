package org.ndcl.internal.lazy;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DeviceException;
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

  /**
   * The most recently read last, but for the order among the last few. The list is of JDK classes,
   * so a pooled thread keeps no class loader alive.
   */
  private static final ThreadLocal<List<WeakReference<Storage>>> HELD = new ThreadLocal<>();

  private SliceReadEvictor() {}

  /** Whether a read of this view keeps far more alive than it needs. */
  static boolean isSmall(Layout view, Storage source) {
    return source.bytes() >= LARGE_BYTES
        && view.sizeWithoutRepeats() <= source.elements() / SMALL_PART;
  }

  /** Notes that this thread has read a small slice of the storage. */
  static void watch(Storage source) {
    List<WeakReference<Storage>> held = HELD.get();
    if (held == null) {
      held = new ArrayList<>();
      HELD.set(held);
    }
    for (int i = held.size() - 1; i >= 0; i--) {
      if (held.get(i).get() == source) {
        if (i < held.size() - ARRAYS_ALWAYS_ALLOWED / 2) {
          held.add(held.remove(i));
        }
        return;
      }
    }
    add(held, source);
  }

  /**
   * From inside an allocation, copies the slices of an array that the program has dropped, if they
   * are smaller than it. Returns whether it did so. It never waits for the storage's lock.
   */
  static boolean tryEvict(Storage storage) {
    if (storage.lock().isHeldByCurrentThread() || !storage.tryAddReference()) {
      return false;
    }
    boolean locked = storage.lock().tryLock();
    try {
      List<PendingRead> slices = locked ? slicesOf(storage) : List.of();
      long elements = 0;
      for (PendingRead slice : slices) {
        elements += slice.place().layout().sizeWithoutRepeats();
      }
      return elements > 0 && elements < storage.elements() && WriteBarrier.copyFor(slices);
    } catch (DeviceException e) {
      // The slices stay where they are, and the allocation reports the lack of memory.
      return false;
    } finally {
      if (locked) {
        storage.lock().unlock();
      }
      storage.dropReference();
    }
  }

  /** The reads of small slices. The caller holds the storage's lock. */
  static List<PendingRead> slicesOf(Storage storage) {
    List<PendingRead> slices = new ArrayList<>(0);
    for (PendingRead reader : storage.readers()) {
      if (isSmall(reader.place().layout(), storage)) {
        slices.add(reader);
      }
    }
    return slices;
  }

  private static void add(List<WeakReference<Storage>> held, Storage source) {
    held.add(new WeakReference<>(source));
    long bytes = 0;
    int count = 0;
    for (int i = held.size() - 1; i >= 0; i--) {
      Storage storage = held.get(i).get();
      if (storage == null) {
        held.remove(i);
        continue;
      }
      bytes += storage.bytes();
      if (++count > MAX_ARRAYS || (count > ARRAYS_ALWAYS_ALLOWED && bytes > MAX_BYTES)) {
        held.remove(i);
        evict(storage);
      }
    }
  }

  private static void evict(Storage storage) {
    if (!storage.tryAddReference()) {
      return;
    }
    storage.lock().lock();
    try {
      WriteBarrier.copyFor(slicesOf(storage));
    } finally {
      storage.lock().unlock();
      storage.dropReference();
    }
  }
}
