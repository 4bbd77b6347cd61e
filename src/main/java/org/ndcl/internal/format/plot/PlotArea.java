package org.ndcl.internal.format.plot;

import java.awt.Rectangle;

/**
 * The pixels between the axes.
 *
 * @param zoom how much larger than in a figure of the default size a mark is
 */
record PlotArea(Canvas canvas, Rectangle bounds, Scale x, Scale y, double zoom) {
  /** The distance of a value from the left edge, in pixels. */
  double column(double value) {
    return x.fraction(value) * bounds.width;
  }

  /** The distance of a value from the top edge, in pixels. */
  double row(double value) {
    return (1 - y.fraction(value)) * bounds.height;
  }

  /** Paints over a pixel, whose place counts from the top left corner. */
  void blend(int column, int row, int rgb, double opacity) {
    canvas.blend(bounds.x + column, bounds.y + row, rgb, opacity);
  }
}
