package org.ndcl.internal.lazy;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.layout.AxisMap;
import org.ndcl.internal.layout.Layout;

/**
 * A pending expression's read of one view, which must give the values that the view had when the
 * expression was made. It keeps its storage alive, and the write barrier redirects it to saved
 * values before they change.
 */
final class PendingRead implements Argument {
  /** Where the values are. */
  record Place(Storage storage, Layout layout) {
    boolean isSameAs(Place other) {
      return storage == other.storage && layout.coincidesWith(other.layout);
    }
  }

  private final Storage owner;
  private final DType dtype;
  private volatile Place place;
  private volatile boolean finished;
  private int users;
  private boolean closed;

  private PendingRead(Storage owner, DType dtype, Place place) {
    this.owner = owner;
    this.dtype = dtype;
    this.place = place;
  }

  static PendingRead of(Tensor tensor, Storage owner) {
    return of(tensor.storage(), tensor.layout(), tensor.dtype(), owner);
  }

  static PendingRead of(Storage storage, Layout layout, DType dtype, Storage owner) {
    PendingRead read = new PendingRead(owner, dtype, new Place(storage, layout));
    storage.addReader(read, layout);
    return read;
  }

  /** The storage whose elements will be computed from this read. */
  Storage owner() {
    return owner;
  }

  DType dtype() {
    return dtype;
  }

  Place place() {
    return place;
  }

  /** Whether a kernel call has pinned the values. */
  synchronized boolean isInUse() {
    return users > 0;
  }

  boolean stillReads(Storage storage) {
    return !finished && place.storage == storage;
  }

  /**
   * Pins the values for a kernel call, or returns null if the expression has been materialized
   * meanwhile.
   */
  synchronized @Nullable PinnedInput begin(@Nullable AxisMap map) {
    if (closed) {
      return null;
    }
    PinnedInput source =
        new PinnedInput(
            place.storage, map == null ? place.layout : map.apply(place.layout), dtype, this);
    users++;
    return source;
  }

  void end() {
    leave(1, false);
  }

  void close() {
    leave(0, true);
  }

  /**
   * Redirects the read to equal values elsewhere. A kernel call that has begun goes on reading the
   * memory that it pinned, so unless that memory will stay as it is, this refuses and returns
   * false.
   */
  boolean moveTo(Place equal, boolean oldMemoryStays) {
    Storage old;
    synchronized (this) {
      if (users > 0 && !oldMemoryStays) {
        return false;
      }
      old = place.storage;
      place = equal;
      equal.storage.addReader(this, equal.layout);
    }
    old.freeIfUnused();
    return true;
  }

  private void leave(int endedUses, boolean closes) {
    synchronized (this) {
      users -= endedUses;
      closed |= closes;
      if (!closed || users > 0) {
        return;
      }
      finished = true;
    }
    place.storage.freeIfUnused();
  }
}
