package org.ndcl.internal.format.plot;

import java.awt.Rectangle;

/**
 * Fills a polygon, such as a glyph's, with soft edges. Each edge changes the winding number of all
 * that lies to its right, so a running sum along a row gives the share of each pixel that is
 * inside.
 */
final class Outline implements Canvas.EdgeConsumer {
  private static final int STRIPS_PER_ROW = 4;

  private final Rectangle box;
  private final int stride;
  private final float[] changes;

  /** The box holds all the edges. */
  Outline(Rectangle box) {
    this.box = box;
    stride = box.width + 2;
    changes = new float[stride * (box.height + 1)];
  }

  @Override
  public void accept(double x0, double y0, double x1, double y1) {
    double bottom = (Math.max(y0, y1) - box.y) * STRIPS_PER_ROW;
    for (double top = (Math.min(y0, y1) - box.y) * STRIPS_PER_ROW; top < bottom; ) {
      int strip = (int) top;
      double next = Math.min(bottom, strip + 1);
      double y = box.y + (top + next) / (2 * STRIPS_PER_ROW);
      double x = x0 - box.x + (x1 - x0) * Math.max(0, Math.min(1, (y - y0) / (y1 - y0)));
      double change = Math.signum(y1 - y0) * (next - top) / STRIPS_PER_ROW;
      int cell = strip / STRIPS_PER_ROW * stride + (int) x;
      changes[cell] += (float) (change * (1 - (x - (int) x)));
      changes[cell + 1] += (float) (change * (x - (int) x));
      top = next;
    }
  }

  void paint(Canvas canvas, int rgb) {
    for (int row = 0; row < box.height; row++) {
      float winding = 0;
      for (int column = 0; column < box.width; column++) {
        winding += changes[row * stride + column];
        canvas.blend(box.x + column, box.y + row, rgb, Math.min(1, Math.abs(winding)));
      }
    }
  }
}
