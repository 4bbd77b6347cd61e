package org.ndcl.internal.lazy;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Overlap;

/**
 * The pending reads of one storage. They are held weakly, so an expression that nobody can reach
 * costs nothing once it is collected. The storage's monitor guards the list.
 */
final class PendingReads {
  private static final int FIRST_SWEEP = 16;

  /**
   * With more reads than this, a write moves them all, even those that it does not overlap.
   * Otherwise every later write would scan them again.
   */
  private static final int MAX_READS_TO_FILTER = 32;

  private final Storage storage;
  private final List<WeakReference<PendingRead>> reads = new ArrayList<>(2);
  private int nextSweep = FIRST_SWEEP;

  // No read lies outside these positions, so a loop that writes ahead of its reads scans nothing.
  private long lowest = Long.MAX_VALUE;
  private long highest = Long.MIN_VALUE;

  private boolean coversAnything;

  PendingReads(Storage storage) {
    this.storage = storage;
  }

  void add(PendingRead read, Layout view) {
    if (reads.size() >= nextSweep) {
      sweep();
    }
    reads.add(new WeakReference<>(read));
    cover(view);
    coversAnything = true;
  }

  /** Returns the reads that still use this storage, and forgets the others. */
  List<PendingRead> current() {
    List<PendingRead> current = new ArrayList<>();
    lowest = Long.MAX_VALUE;
    highest = Long.MIN_VALUE;
    sweep();
    for (WeakReference<PendingRead> reference : reads) {
      PendingRead read = reference.get();
      if (read != null) {
        current.add(read);
        cover(read.place().layout());
      }
    }
    coversAnything = !current.isEmpty();
    return current;
  }

  /** False if no read is left. It needs no monitor. */
  boolean coversAnything() {
    return coversAnything;
  }

  /** The reads that must move before a write to the view. */
  List<PendingRead> endangeredBy(Layout written) {
    if (written.size() == 0 || written.highest() < lowest || highest < written.lowest()) {
      return List.of();
    }
    List<PendingRead> current = current();
    if (current.size() <= MAX_READS_TO_FILTER) {
      current.removeIf(read -> !Overlap.isPossible(read.place().layout(), written));
    }
    return current;
  }

  boolean isEmpty() {
    for (int last = reads.size() - 1; last >= 0; last--) {
      if (remains(reads.get(last))) {
        return false;
      }
      reads.remove(last);
    }
    return true;
  }

  private void sweep() {
    reads.removeIf(reference -> !remains(reference));
    nextSweep = Math.max(FIRST_SWEEP, 2 * reads.size());
  }

  private boolean remains(WeakReference<PendingRead> reference) {
    PendingRead read = reference.get();
    return read != null && read.stillReads(storage);
  }

  private void cover(Layout view) {
    lowest = Math.min(lowest, view.lowest());
    highest = Math.max(highest, view.highest());
  }
}
