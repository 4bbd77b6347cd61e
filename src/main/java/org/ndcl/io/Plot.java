package org.ndcl.io;

import org.ndcl.NdArray;
import org.ndcl.internal.format.plot.Cells;
import org.ndcl.internal.format.plot.Histogram;
import org.ndcl.internal.format.plot.Points;

/**
 * Starts a {@link Figure}: a picture of arrays, with axes, that is saved as a PNG. It needs no
 * display.
 *
 * <pre>{@code
 * Plot.line(t, x)
 *     .scatter(t.get(peaks), x.get(peaks))
 *     .labels("s", "mV")
 *     .title("ECG")
 *     .save(Path.of("ecg.png"));
 * }</pre>
 *
 * <p>The arrays may have any real dtype, and lie on different devices. A wrong shape or a complex
 * dtype throws {@link IllegalArgumentException}.
 */
public final class Plot {
  private Plot() {}

  /**
   * {@return a figure with a line through values, each above its index}
   *
   * @param y a vector
   */
  public static Figure line(NdArray y) {
    return new Figure(Points.of("Plot.line", null, y, true));
  }

  /**
   * {@return a figure with a line through points, in their order} It has a gap at each point that
   * is NaN or infinite, and keeps every spike however many points share a pixel.
   *
   * @param x a vector, which need not be sorted
   * @param y a vector of the same length
   */
  public static Figure line(NdArray x, NdArray y) {
    return new Figure(Points.of("Plot.line", Figure.required("Plot.line", x), y, true));
  }

  /**
   * {@return a figure with a dot at each finite point}
   *
   * @param x a vector
   * @param y a vector of the same length
   */
  public static Figure scatter(NdArray x, NdArray y) {
    return new Figure(Points.of("Plot.scatter", Figure.required("Plot.scatter", x), y, false));
  }

  /**
   * {@return a figure with bars that count the finite elements} Their number follows the array's
   * size, up to 80. For an integer dtype, each bar covers equally many integers.
   *
   * @param x an array of any shape
   */
  public static Figure histogram(NdArray x) {
    return new Figure(Histogram.of("Plot.histogram", x));
  }

  /**
   * {@return a figure with bars that count the finite elements, from the least to the greatest}
   *
   * @param x an array of any shape
   * @param bins the number of bars, from 1 to a million
   */
  public static Figure histogram(NdArray x, int bins) {
    return new Figure(Histogram.of("Plot.histogram", x, bins));
  }

  /**
   * {@return a figure that shows a matrix in colours, with a colour bar} The axes count columns and
   * rows, and row 0 is at the top. NaN has no colour, and an infinity has that of its end of the
   * bar. A pixel that covers several elements shows their mean.
   *
   * @param z a 2-D array
   */
  public static Figure heatmap(NdArray z) {
    return new Figure(Cells.of(z));
  }

  /**
   * {@return a {@linkplain #heatmap(NdArray) heatmap} over coordinates, with y growing upwards}
   *
   * @param x the middle of each column: a finite vector that only rises or only falls
   * @param y the same for each row
   * @param z a 2-D array
   */
  public static Figure heatmap(NdArray x, NdArray y, NdArray z) {
    return new Figure(Cells.of(x, y, z));
  }
}
