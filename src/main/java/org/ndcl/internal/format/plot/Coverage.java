package org.ndcl.internal.format.plot;

/** How much of each pixel the marks of one series cover, from 0 to 127. */
final class Coverage {
  private static final int FULL = Byte.MAX_VALUE;

  private final int width;
  private final int height;
  private final byte[] cells;
  private long painted;

  Coverage(int width, int height) {
    this.width = width;
    this.height = height;
    cells = new byte[width * height];
  }

  /** Covers all that lies within a radius of a segment, with soft edges. */
  void segment(double x0, double y0, double x1, double y1, double radius) {
    if (Math.abs(x1 - x0) >= Math.abs(y1 - y0)) {
      shallow(x0, y0, x1 - x0, y1 - y0, radius + 0.5, false);
    } else {
      shallow(y0, x0, y1 - y0, x1 - x0, radius + 0.5, true);
    }
  }

  /** Covers all of the pixel at a point, and tells whether that changed it. */
  boolean fill(double x, double y) {
    int cell = Math.min((int) y, height - 1) * width + Math.min((int) x, width - 1);
    boolean changed = cells[cell] < FULL;
    cells[cell] = FULL;
    return changed;
  }

  boolean isPaintedMoreThan(int times) {
    return painted > (long) times * cells.length;
  }

  void paint(PlotArea area, int rgb, double opacity) {
    for (int row = 0; row < height; row++) {
      paintRow(area, row, rgb, opacity / FULL);
    }
  }

  private void paintRow(PlotArea area, int row, int rgb, double unit) {
    for (int column = 0; column < width; column++) {
      if (cells[row * width + column] > 0) {
        area.blend(column, row, rgb, unit * cells[row * width + column]);
      }
    }
  }

  /** A segment that runs further along u than along v. Those are x and y, unless transposed. */
  private void shallow(
      double u0, double v0, double du, double dv, double reach, boolean transposed) {
    double squaredLength = du * du + dv * dv;
    double inverse = squaredLength < 1e-12 ? 0 : 1 / squaredLength;
    double slope = inverse == 0 ? 0 : dv / du;
    double halfSpan = reach * Math.sqrt(1 + slope * slope);
    int lastU = Math.min((transposed ? height : width) - 1, (int) (u0 + Math.max(du, 0) + reach));
    int maxV = (transposed ? width : height) - 1;
    for (int u = Math.max(0, (int) (u0 + Math.min(du, 0) - reach)); u <= lastU; u++) {
      double a = u + 0.5 - u0;
      int lastV = Math.min(maxV, (int) (v0 + a * slope + halfSpan - 0.5));
      for (int v = Math.max(0, (int) (v0 + a * slope - halfSpan + 0.5)); v <= lastV; v++) {
        int cell = transposed ? u * width + v : v * width + u;
        painted++;
        if (cells[cell] < FULL) {
          double b = v + 0.5 - v0;
          double along = Math.max(0, Math.min(1, (a * du + b * dv) * inverse));
          double offU = a - along * du;
          double offV = b - along * dv;
          int cover = (int) (FULL * (reach - Math.sqrt(offU * offU + offV * offV)));
          cells[cell] = (byte) Math.max(cells[cell], Math.min(FULL, cover));
        }
      }
    }
  }
}
