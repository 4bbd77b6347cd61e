package org.ndcl.internal.tracking;

import org.jspecify.annotations.Nullable;

/** A tape's mark on a storage that it tracks. Nested tapes each leave one. */
public abstract class Mark {
  /** The level of a tape that has stopped, whose marks mean nothing. */
  public static final long STOPPED = Long.MAX_VALUE;

  /** The level of a mark that is not to be seen for a while. */
  public static final long HIDDEN = 0;

  private volatile @Nullable Mark next;

  /** The tape's number, which is higher than those of all tapes before it; or {@link #STOPPED}. */
  public abstract long level();

  /** The storage's next mark. */
  public final @Nullable Mark next() {
    return next;
  }

  /** Puts this new mark before a storage's others, and unlinks those of stopped tapes. */
  public final Mark before(@Nullable Mark others) {
    Mark last = this;
    for (Mark mark = others; mark != null; mark = mark.next) {
      if (mark.level() != STOPPED) {
        last.next = mark;
        last = mark;
      }
    }
    last.next = null;
    return this;
  }
}
