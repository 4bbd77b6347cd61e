package org.ndcl.internal.lazy;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.layout.AxisMap;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Memory;

/**
 * The values that one view had when a pending expression was made. The read keeps its storage
 * alive, and the write barrier redirects it to saved values before they change.
 *
 * <p>A read of much of an array outside the heap has an owner, which the {@link
 * PendingResultEvictor} may compute to free that array. So has a slice that is large enough for a
 * pending reduction. Any other read is shared by the expressions that read the same view, so a loop
 * that reads it again and again leaves only one behind.
 */
final class PendingRead implements Argument {
  /** Where the values are. Two places are equal if they show the same elements. */
  record Place(Storage storage, Layout layout) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Place that
          && storage == that.storage
          && layout.coincidesWith(that.layout);
    }

    @Override
    public int hashCode() {
      return Long.hashCode(31 * layout.offset() + layout.size());
    }
  }

  // The parts of the state. The lowest bits count the expressions that hold the read.
  private static final long HOLDERS = (1L << 31) - 1;
  private static final long MOVING = 1L << 31;
  private static final long ONE_USE = 1L << 32;

  private static final AtomicLongFieldUpdater<PendingRead> STATE =
      AtomicLongFieldUpdater.newUpdater(PendingRead.class, "state");
  private static final AtomicReferenceFieldUpdater<PendingRead, Place> PLACE =
      AtomicReferenceFieldUpdater.newUpdater(PendingRead.class, Place.class, "place");

  private final @Nullable Storage owner;
  private final DType dtype;
  private volatile Place place;

  /** Zero once no expression holds the read and no kernel call uses it. */
  private volatile long state;

  /** How many writes have been tested against it since it was last shared. */
  int writesTested;

  @SuppressWarnings("NullAway.Init") // An ordered store sets the place, with no fence.
  PendingRead(Storage storage, Layout layout, DType dtype, @Nullable Storage owner) {
    this.owner = owner;
    this.dtype = dtype;
    PLACE.lazySet(this, new Place(storage, layout));
    STATE.lazySet(this, 1);
  }

  /** A read for the expression that will fill {@code result}, which closes it exactly once. */
  static PendingRead of(Storage storage, Layout layout, DType dtype, Storage result) {
    boolean isSlice = SliceReadEvictor.isSmall(layout, storage);
    boolean isShared =
        storage.startsOnHeap()
            || (isSlice
                && layout.sizeWithoutRepeats() * dtype.itemSize() < PendingReduction.minBytes);
    PendingRead read = storage.read(layout, dtype, isShared ? null : result);
    if (isSlice) {
      SliceReadEvictor.watch(storage);
    }
    return read;
  }

  static void closeAll(Argument[] arguments) {
    for (Argument argument : arguments) {
      if (argument instanceof PendingRead read) {
        read.close();
      }
    }
  }

  /** The storage whose elements will be computed from this read; null for one that is shared. */
  @Nullable Storage owner() {
    return owner;
  }

  DType dtype() {
    return dtype;
  }

  Place place() {
    return place;
  }

  /** Whether a kernel call has pinned the values. */
  boolean isInUse() {
    return state >= ONE_USE;
  }

  boolean stillReads(Storage storage) {
    return state != 0 && place.storage == storage;
  }

  /** Adds a holder, if this is an open read of that view which may be shared. */
  boolean tryShare(Storage storage, Layout layout, DType type) {
    Place present = place;
    if (owner != null
        || dtype != type
        || present.storage != storage
        || !present.layout.coincidesWith(layout)) {
      return false;
    }
    // A holder that the program has dropped counts for good, so the count can reach its limit.
    for (long seen = state; (seen & HOLDERS) != 0 && (seen & HOLDERS) != HOLDERS; seen = state) {
      if (STATE.compareAndSet(this, seen, seen + 1)) {
        writesTested = 0;
        return true;
      }
    }
    return false;
  }

  /**
   * Pins the values for a kernel call, or returns null if the expression has been materialized
   * meanwhile. The storage is not pending.
   */
  @SuppressWarnings("ReferenceEquality") // Each move makes a new place.
  @Nullable PinnedInput begin(@Nullable AxisMap map) {
    if (!tryAddUse()) {
      return null;
    }
    while (true) {
      Place seen = place;
      UndoLog log = seen.storage.undoLog();
      Memory memory = log == null ? seen.storage.tryPin() : null;
      // The barrier moves a read before it replaces the memory, so this was the right memory.
      if (place == seen) {
        Layout layout = map == null ? seen.layout : map.apply(seen.layout);
        return new PinnedInput(seen.storage, layout, dtype, log, memory, this);
      }
      if (memory != null) {
        memory.close();
      }
    }
  }

  void end() {
    leave(ONE_USE);
  }

  void close() {
    leave(1);
  }

  /**
   * Redirects the read to equal values elsewhere, before a write in place. Returns false, and does
   * nothing, if a kernel call is reading the present memory. The caller holds the present storage's
   * lock, and a reference to both storages.
   */
  boolean tryMoveTo(Place equal) {
    for (long seen = state; seen < ONE_USE; seen = state) {
      if (STATE.compareAndSet(this, seen, seen | MOVING)) {
        PLACE.lazySet(this, equal);
        STATE.getAndAdd(this, -MOVING);
        equal.storage.addReader(this);
        return true;
      }
    }
    return false;
  }

  /** The same, if nothing will write to the present memory again. */
  void moveTo(Place equal) {
    place = equal;
    equal.storage.addReader(this);
  }

  private boolean tryAddUse() {
    for (long seen = state; (seen & HOLDERS) != 0; seen = state) {
      if ((seen & MOVING) != 0) {
        Thread.onSpinWait();
      } else if (STATE.compareAndSet(this, seen, seen + ONE_USE)) {
        return true;
      }
    }
    return false;
  }

  private void leave(long share) {
    if (STATE.addAndGet(this, -share) == 0) {
      place.storage.freeIfUnused();
    }
  }
}
