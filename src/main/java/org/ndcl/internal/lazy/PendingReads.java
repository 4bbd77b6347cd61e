package org.ndcl.internal.lazy;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.layout.Bounds;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Overlap;

/**
 * The pending reads of one storage, whose monitor guards them. They are held weakly, so an
 * expression that nobody can reach costs nothing once it is collected.
 */
final class PendingReads {
  private static final int FIRST_SWEEP = 16;

  /** How many of the latest reads a new one is compared with, to share one of them. */
  private static final int SHARING_WINDOW = 8;

  /**
   * What testing a read against a write costs, in elements. Once the tests of a read have cost as
   * much as copying it, it moves though no write has overlapped it. So dead reads cannot make each
   * later write slow.
   */
  private static final int TEST_COST = 256;

  /** The reads but for {@link #whole}, the oldest first. */
  private static final class Listed {
    final List<WeakReference<PendingRead>> reads = new ArrayList<>(4);

    /** Contains the reads. Only a writer, which holds the storage's lock, shrinks it. */
    final Bounds bounds = new Bounds();

    int nextSweep = FIRST_SWEEP;
  }

  private final Storage storage;

  /**
   * A shared read of all of an array on the heap. Most arrays have no other, and this one keeps
   * nothing else alive, so it is spared the list and the weak reference.
   */
  private @Nullable PendingRead whole;

  private @Nullable Listed listed;

  PendingReads(Storage storage) {
    this.storage = storage;
  }

  /** Shares a recent read of the view, or returns null if there is none. */
  @Nullable PendingRead tryShare(Layout view, DType dtype) {
    if (whole != null && whole.tryShare(storage, view, dtype)) {
      return whole;
    }
    if (listed != null) {
      int count = listed.reads.size();
      for (int i = count - 1; i >= Math.max(count - SHARING_WINDOW, 0); i--) {
        PendingRead read = listed.reads.get(i).get();
        if (read != null && read.tryShare(storage, view, dtype)) {
          return read;
        }
      }
    }
    return null;
  }

  void add(PendingRead read) {
    Layout view = storage.cover(read.place().layout(), read.dtype());
    if (read.owner() == null
        && storage.startsOnHeap()
        && !remains(whole)
        && view.sizeWithoutRepeats() >= storage.elements()) {
      whole = read;
      return;
    }
    if (listed == null) {
      listed = new Listed();
    } else if (listed.reads.size() >= listed.nextSweep) {
      sweep(listed, null);
    }
    listed.reads.add(new WeakReference<>(read));
    listed.bounds.include(view);
  }

  /** False if there is surely no read. A writer may ask without the monitor. */
  boolean mayExist() {
    return whole != null || listed != null;
  }

  /** False if surely no read covers the position. A writer may ask without the monitor. */
  boolean mayCover(long position) {
    Listed known = listed;
    return whole != null || (known != null && known.bounds.spans(position));
  }

  /** Lets go of the one read that is held strongly if it has moved, and so of its saved values. */
  void forgetMoved() {
    whole = remains(whole) ? whole : null;
  }

  /** Returns the reads that still use this storage, and forgets the others. */
  List<PendingRead> current() {
    List<PendingRead> current = new ArrayList<>();
    forgetMoved();
    if (whole != null) {
      current.add(whole);
    }
    if (listed != null) {
      sweep(listed, current);
      listed = listed.reads.isEmpty() ? null : listed;
    }
    return current;
  }

  /** The reads that should move before a write to the view. The caller holds the storage's lock. */
  List<PendingRead> endangeredBy(Layout written) {
    if (written.size() == 0
        || (whole == null && (listed == null || !listed.bounds.mayOverlap(written)))) {
      return List.of();
    }
    List<PendingRead> reads = current();
    if (listed != null) {
      listed.bounds.clear();
    }
    List<PendingRead> endangered = new ArrayList<>(Math.min(reads.size(), SHARING_WINDOW));
    for (int i = 0; i < reads.size(); i++) {
      PendingRead read = reads.get(i);
      Layout view = storage.cover(read.place().layout(), read.dtype());
      if (listed != null && read != whole) {
        listed.bounds.include(view);
      }
      if ((long) TEST_COST * ++read.writesTested > WriteBarrier.costOfCopy(view)
          || Overlap.isPossible(view, written)) {
        endangered.add(read);
      }
    }
    return endangered;
  }

  boolean isEmpty() {
    while (listed != null && !listed.reads.isEmpty()) {
      if (remains(listed.reads.get(listed.reads.size() - 1).get())) {
        return false;
      }
      listed.reads.remove(listed.reads.size() - 1);
    }
    return !remains(whole);
  }

  /** Drops the reads that have ended, and adds the others to {@code kept} if that is given. */
  private void sweep(Listed list, @Nullable List<PendingRead> kept) {
    int count = 0;
    for (int i = 0; i < list.reads.size(); i++) {
      WeakReference<PendingRead> reference = list.reads.get(i);
      PendingRead read = reference.get();
      if (read != null && read.stillReads(storage)) {
        if (count++ != i) {
          list.reads.set(count - 1, reference);
        }
        if (kept != null) {
          kept.add(read);
        }
      }
    }
    for (int last = list.reads.size() - 1; last >= count; last--) {
      list.reads.remove(last);
    }
    list.nextSweep = Math.max(FIRST_SWEEP, 2 * count);
  }

  private boolean remains(@Nullable PendingRead read) {
    return read != null && read.stillReads(storage);
  }
}
