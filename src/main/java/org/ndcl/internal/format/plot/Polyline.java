package org.ndcl.internal.format.plot;

/**
 * Draws a line through any number of points, given in pixels. A run of points that lie above each
 * other becomes one stroke from the lowest to the highest, which keeps every spike.
 */
final class Polyline {
  static final double MAX_RUN_WIDTH = 0.4;

  /** After painting the area this many times over, a line is taken to be mostly solid. */
  private static final int MAX_EXACT_LAYERS = 20;

  private final Coverage coverage;
  private final double radius;

  /** The run's first point, which is NaN in a gap. */
  private double firstX = Double.NaN;

  private double firstY;
  private double lastX;
  private double lastY;
  private double top;
  private double bottom;
  private boolean isAlone;

  Polyline(Coverage coverage, double radius) {
    this.coverage = coverage;
    this.radius = radius;
  }

  /** A point that is not finite leaves a gap. */
  void add(double x, double y) {
    if (!Double.isFinite(x + y)) {
      end();
      return;
    }
    isAlone = Double.isNaN(firstX);
    if (Math.abs(x - firstX) <= MAX_RUN_WIDTH) {
      top = y < top ? y : top;
      bottom = y > bottom ? y : bottom;
    } else {
      if (!isAlone) {
        if (lastX != firstX || top != bottom) {
          drawRun();
        }
        segment(lastX, lastY, x, y, radius);
      }
      firstX = x;
      firstY = y;
      top = y;
      bottom = y;
    }
    lastX = x;
    lastY = y;
  }

  /** Draws what is left. A point between two gaps becomes a dot. */
  void end() {
    if (!Double.isNaN(firstX)) {
      drawRun();
      firstX = Double.NaN;
    }
  }

  private void drawRun() {
    if (bottom - top == Math.abs(lastY - firstY)) {
      segment(firstX, firstY, lastX, lastY, isAlone ? 2 * radius : radius);
    } else {
      double middle = (firstX + lastX) / 2;
      segment(middle, top, middle, bottom, radius);
    }
  }

  /**
   * Ten million long segments, as from an x in random order, would take a minute. So a mostly solid
   * line gets only those that add to a pixel at an end, or at a quarter point.
   */
  private void segment(double x0, double y0, double x1, double y1, double thickness) {
    boolean shows = !coverage.isPaintedMoreThan(MAX_EXACT_LAYERS);
    for (int quarter = 0; !shows && quarter <= 4; quarter++) {
      shows = coverage.fill(x0 + (x1 - x0) * quarter / 4, y0 + (y1 - y0) * quarter / 4);
    }
    if (shows) {
      coverage.segment(x0, y0, x1, y1, thickness);
    }
  }
}
