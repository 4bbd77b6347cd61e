package org.ndcl.internal.memory;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.UsmType;

/** The pool's free blocks, by size class and by age. The pool's lock guards it. */
final class IdleBlocks {
  private static final long MIN_CLASS_BYTES = 256;
  private static final int CLASS_BITS = 4;
  private static final int CLASSES_PER_DOUBLING = 1 << CLASS_BITS;
  private static final int CLASSES = (Long.SIZE + 1) * CLASSES_PER_DOUBLING;

  /** A driver slows with the number of its allocations, however small they are. */
  private static final int MAX_BLOCKS = 1 << 14;

  /** Bounds a search, and the busy blocks of a class beside which the pool grows. */
  private static final int MAX_PASSED = 8;

  /** Bounds a search among blocks that do not suit the purpose. A full queue holds fewer. */
  private static final int MAX_SEEN = 512;

  /** A block and its place in the lists, which it keeps so that reuse allocates nothing. */
  static class Entry {
    final Block block;
    final long bytes;
    private final int slot;
    private long idleSince;
    private @Nullable Entry olderOfClass;
    private @Nullable Entry newerOfClass;
    private @Nullable Entry older;
    private @Nullable Entry newer;

    Entry(Block block, long bytes, UsmType usmType) {
      this.block = block;
      this.bytes = bytes;
      this.slot = slot(bytes, usmType);
    }
  }

  private final @Nullable Entry[] newestOfClass = new Entry[CLASSES * UsmType.values().length];
  private @Nullable Entry oldest;
  private @Nullable Entry newest;
  private long bytes;
  private int count;

  /** The size of the class that holds a request, which is at most a sixteenth larger. */
  static long roundUp(long bytes) {
    long granule = Math.max(Long.highestOneBit(bytes) >> CLASS_BITS, 1);
    return Math.max((bytes + granule - 1) & -granule, MIN_CLASS_BYTES);
  }

  @SuppressWarnings("EnumOrdinal") // It only indexes a table that has a part for each value.
  private static int slot(long bytes, UsmType usmType) {
    long rounded = roundUp(bytes);
    int shift = Long.SIZE - 1 - CLASS_BITS - Long.numberOfLeadingZeros(rounded);
    return usmType.ordinal() * CLASSES + shift * CLASSES_PER_DOUBLING + (int) (rounded >> shift);
  }

  long bytes() {
    return bytes;
  }

  boolean exceeds(long limit) {
    return bytes > limit || count > MAX_BLOCKS;
  }

  void add(Entry entry, long tick) {
    entry.idleSince = tick;
    entry.olderOfClass = newestOfClass[entry.slot];
    if (entry.olderOfClass != null) {
      entry.olderOfClass.newerOfClass = entry;
    }
    newestOfClass[entry.slot] = entry;
    entry.older = newest;
    if (newest != null) {
      newest.newer = entry;
    } else {
      oldest = entry;
    }
    newest = entry;
    bytes += entry.bytes;
    count++;
  }

  /**
   * The newest block of a class, which is the likeliest to be in a cache. It passes over those that
   * another thread has released with its kernels still queued.
   *
   * @param orLarger whether a block of less than twice the size will do, so that a loop over
   *     shrinking arrays needs no fresh pages at each step
   */
  @Nullable Entry take(long bytes, UsmType usmType, boolean orLarger, Purpose purpose) {
    int first = slot(bytes, usmType);
    for (int slot = first; slot < first + (orLarger ? CLASSES_PER_DOUBLING : 1); slot++) {
      Entry entry = newestOfClass[slot];
      int passed = 0;
      for (int seen = 0; entry != null && seen < MAX_SEEN; seen++, entry = entry.olderOfClass) {
        if (purpose.accepts(entry.block)
            && (passed++ == MAX_PASSED || !entry.block.isBusyForOthers())) {
          remove(entry);
          return entry;
        }
      }
    }
    return null;
  }

  /** Removes the oldest blocks, until the rest are within the limit and newer than the tick. */
  List<Entry> evict(long limit, long tick) {
    List<Entry> evicted = new ArrayList<>();
    while (oldest != null && (exceeds(limit) || oldest.idleSince < tick)) {
      evicted.add(oldest);
      remove(oldest);
    }
    return evicted;
  }

  private void remove(Entry entry) {
    if (entry.olderOfClass != null) {
      entry.olderOfClass.newerOfClass = entry.newerOfClass;
    }
    if (entry.newerOfClass != null) {
      entry.newerOfClass.olderOfClass = entry.olderOfClass;
    } else {
      newestOfClass[entry.slot] = entry.olderOfClass;
    }
    if (entry.older != null) {
      entry.older.newer = entry.newer;
    } else {
      oldest = entry.newer;
    }
    if (entry.newer != null) {
      entry.newer.older = entry.older;
    } else {
      newest = entry.older;
    }
    entry.olderOfClass = null;
    entry.newerOfClass = null;
    entry.older = null;
    entry.newer = null;
    bytes -= entry.bytes;
    count--;
  }
}
