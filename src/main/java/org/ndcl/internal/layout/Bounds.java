package org.ndcl.internal.layout;

/**
 * A region of a buffer that grows to contain some views: a range of positions, and within it a
 * range of columns as {@link Overlap} sees them. So the rows or the columns that a sweep has passed
 * leave out those ahead of it.
 */
public final class Bounds {
  private long lowest = Long.MAX_VALUE;
  private long highest = Long.MIN_VALUE;

  /** The first view's least stride above 1. If it has none this is 0, and all columns count. */
  private long pitch;

  private long firstColumn;
  private long lastColumn;

  public void clear() {
    lowest = Long.MAX_VALUE;
    highest = Long.MIN_VALUE;
  }

  /** Grows to contain a view that is not empty. */
  public void include(Layout view) {
    long start = view.lowest();
    if (lowest > highest) {
      pitch = pitchOf(view);
      firstColumn = Long.MAX_VALUE;
      lastColumn = Long.MIN_VALUE;
    }
    lowest = Math.min(lowest, start);
    highest = Math.max(highest, view.highest());
    if (pitch > 0) {
      long column = start % pitch;
      firstColumn = Math.min(firstColumn, column);
      lastColumn = Math.max(lastColumn, column + Overlap.width(view, pitch));
    }
  }

  /** Never false for a position of an included view, even while another thread includes more. */
  public boolean spans(long position) {
    return lowest <= position && position <= highest;
  }

  /** Never false for a view that shares an element with an included one. It is not empty. */
  public boolean mayOverlap(Layout view) {
    long start = view.lowest();
    if (highest < start || view.highest() < lowest) {
      return false;
    }
    return pitch == 0
        || Overlap.columnsMeet(
            lastColumn - firstColumn, Overlap.width(view, pitch), start - firstColumn, pitch);
  }

  private static long pitchOf(Layout view) {
    long pitch = 0;
    for (int axis = 0; axis < view.ndim(); axis++) {
      long step = Overlap.step(view, axis);
      if (step > 1 && (pitch == 0 || step < pitch)) {
        pitch = step;
      }
    }
    return pitch;
  }
}
