package org.ndcl.internal.format.image;

import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.nio.ByteBuffer;
import java.util.DoubleSummaryStatistics;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Tensor;

/** Draws a matrix as a picture with a palette: one transparent entry, and then the colour map. */
public final class Heatmap {
  public static final String FUNCTION = "Images.saveHeatmap";

  private static final int TRANSPARENT = 0;
  private static final int COLOURS = 255;

  private Heatmap() {}

  public static BufferedImage draw(Tensor x) {
    requireMatrix(x);
    DoubleSummaryStatistics finite = new DoubleSummaryStatistics();
    Pictures.forEachValue(
        x,
        value -> {
          if (Double.isFinite(value)) {
            finite.accept(value);
          }
        });
    return finite.getCount() == 0 ? paint(x, 0, 1) : paint(x, finite.getMin(), finite.getMax());
  }

  public static BufferedImage draw(Tensor x, double min, double max) {
    requireMatrix(x);
    if (!(Double.isFinite(min) && Double.isFinite(max) && min < max)) {
      throw new IllegalArgumentException(
          FUNCTION + ": the range is " + min + " to " + max + "; give finite bounds, min < max");
    }
    return paint(x, min, max);
  }

  private static void requireMatrix(Tensor x) {
    if (x.ndim() != 2) {
      throw new IllegalArgumentException(
          FUNCTION + ": the shape is " + x.shape() + "; give a 2-D array");
    }
    if (Kind.isComplex(x.dtype())) {
      throw new IllegalArgumentException(
          FUNCTION + ": " + x.dtype() + " has no order; draw abs() or real()");
    }
    Pictures.requireSize(FUNCTION, x.shape());
  }

  private static BufferedImage paint(Tensor x, double min, double max) {
    BufferedImage picture =
        new BufferedImage(
            (int) x.shape().get(1),
            (int) x.shape().get(0),
            BufferedImage.TYPE_BYTE_INDEXED,
            palette());
    ByteBuffer indices = Pictures.bytesOf(picture);
    Pictures.forEachValue(x, value -> indices.put((byte) index(value, min, max)));
    return picture;
  }

  private static long index(double value, double min, double max) {
    return Double.isNaN(value)
        ? TRANSPARENT
        : 1 + Math.round(fraction(value, min, max) * (COLOURS - 1));
  }

  private static double fraction(double value, double min, double max) {
    if (value < min || value > max) {
      return value < min ? 0 : 1;
    }
    if (Double.isInfinite(max - min)) {
      return fraction(value / 2, min / 2, max / 2);
    }
    return min == max ? 0.5 : (value - min) / (max - min);
  }

  private static IndexColorModel palette() {
    int[] colours = new int[1 + COLOURS];
    for (int i = 0; i < COLOURS; i++) {
      colours[1 + i] = ColourMap.rgb(i / (COLOURS - 1.0));
    }
    return new IndexColorModel(
        Byte.SIZE, colours.length, colours, 0, false, TRANSPARENT, DataBuffer.TYPE_BYTE);
  }
}
