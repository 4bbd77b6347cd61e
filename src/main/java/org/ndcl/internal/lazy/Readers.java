package org.ndcl.internal.lazy;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/**
 * The pending reads of one storage. They are held weakly, so an expression that nobody can reach
 * costs nothing once it is collected. The storage's monitor guards the list.
 */
final class Readers {
  private static final int FIRST_SWEEP = 16;

  private final List<WeakReference<Read>> reads = new ArrayList<>(2);
  private int nextSweep = FIRST_SWEEP;

  void add(Read read, Storage storage) {
    if (reads.size() >= nextSweep) {
      current(storage);
    }
    reads.add(new WeakReference<>(read));
  }

  /** The reads that remain. The others are forgotten. */
  List<Read> current(Storage storage) {
    List<Read> current = new ArrayList<>();
    int kept = 0;
    for (WeakReference<Read> reference : reads) {
      Read read = reference.get();
      if (read != null && read.stillReads(storage)) {
        current.add(read);
        reads.set(kept++, reference);
      }
    }
    reads.subList(kept, reads.size()).clear();
    nextSweep = Math.max(FIRST_SWEEP, 2 * kept);
    return current;
  }

  boolean isEmpty(Storage storage) {
    for (int last = reads.size() - 1; last >= 0; last--) {
      Read read = reads.get(last).get();
      if (read != null && read.stillReads(storage)) {
        return false;
      }
      reads.remove(last);
    }
    return true;
  }
}
