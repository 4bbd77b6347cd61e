package org.ndcl.internal.format.plot;

import java.awt.Color;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.ndcl.NdArray;
import org.ndcl.internal.format.image.ColourMap;

/** A heatmap. A pixel has the colour of the mean of its cells, and none if they are all NaN. */
public final class Cells extends Series {
  private static final String FUNCTION = "Plot.heatmap";
  private static final int[] COLOURS = new int[256];

  static {
    for (int i = 0; i < COLOURS.length; i++) {
      COLOURS[i] = ColourMap.rgb(i / (COLOURS.length - 1.0));
    }
  }

  /** The range of the finite values. */
  final Scale colours;

  private final Edges columns;
  private final Edges rows;
  private final Values values;

  private Cells(Edges columns, Edges rows, NdArray z) {
    this.columns = columns;
    this.rows = rows;
    values = Values.of(FUNCTION, z);
    Range range = new Range(false);
    values.extend(range);
    colours = Scale.over(range);
  }

  public static Series of(NdArray z) {
    requireMatrix(z);
    return new Cells(new Edges(z.shape(1), null), new Edges(z.shape(0), null), z);
  }

  public static Series of(NdArray x, NdArray y, NdArray z) {
    requireMatrix(z);
    if (x.ndim() != 1 || y.ndim() != 1 || x.size() != z.shape(1) || y.size() != z.shape(0)) {
      throw new IllegalArgumentException(
          "%s: the shapes are %s, %s and %s; give an x for each column of z, and a y for each row"
              .formatted(FUNCTION, x.shape(), y.shape(), z.shape()));
    }
    return new Cells(Edges.around("x", x), Edges.around("y", y), z);
  }

  private static void requireMatrix(NdArray z) {
    if (z.ndim() != 2) {
      throw new IllegalArgumentException(
          FUNCTION + ": the shape is " + z.shape() + "; give a 2-D array");
    }
  }

  /** The colour at a fraction of the way from the darkest to the lightest. */
  static int colour(double fraction) {
    return COLOURS[(int) (fraction * (COLOURS.length - 1) + 0.5)];
  }

  @Override
  void extend(Range x, Range y) {
    columns.extend(x);
    rows.extend(y);
    y.reversed = rows.centres == null;
  }

  @Override
  void draw(PlotArea area, Color unused) {
    int width = area.bounds().width;
    long[][] across = columns.cellsOfPixels(width, area::column);
    long[][] down = rows.cellsOfPixels(area.bounds().height, area::row);
    Values.Reader reader = values.reader();
    double[] sums = new double[width];
    long[] counts = new long[width];
    for (int pixel = 0; pixel < down.length; pixel++) {
      if (pixel == 0 || !Arrays.equals(down[pixel], down[pixel - 1])) {
        Arrays.fill(sums, 0);
        Arrays.fill(counts, 0);
        for (long row = down[pixel][0]; row < down[pixel][1]; row++) {
          addRow(reader, row * columns.count, across, sums, counts);
        }
      }
      for (int column = 0; column < width; column++) {
        if (counts[column] > 0) {
          area.blend(column, pixel, colour(sums[column] / (double) counts[column]), 1);
        }
      }
    }
  }

  private void addRow(
      Values.Reader reader, long start, long[][] across, double[] sums, long[] counts) {
    for (int pixel = 0; pixel < across.length; pixel++) {
      for (long column = across[pixel][0]; column < across[pixel][1]; column++) {
        double fraction = colours.fraction(reader.at(start + column));
        if (!Double.isNaN(fraction)) {
          sums[pixel] += fraction < 0 ? 0 : fraction > 1 ? 1 : fraction;
          counts[pixel]++;
        }
      }
    }
  }

  /** The borders of the cells along one axis. With no centres, each cell lies at its index. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
  private record Edges(long count, double @Nullable [] centres) {
    static Edges around(String name, NdArray vector) {
      Values.Reader reader = Values.of(FUNCTION, vector).reader();
      double[] centres = new double[Math.toIntExact(vector.size())];
      for (int i = 0; i < centres.length; i++) {
        centres[i] = reader.at(i);
        if (!Double.isFinite(centres[i])
            || (i > 0
                && !((centres[i] - centres[i - 1]) * Math.signum(centres[1] - centres[0]) > 0))) {
          throw new IllegalArgumentException(
              "%s: %s[%s] is %s; the coordinates must be finite, and only rise or only fall"
                  .formatted(FUNCTION, name, i, centres[i]));
        }
      }
      return new Edges(centres.length, centres);
    }

    /** The border before a cell: halfway from the last centre, or at an end as far outside. */
    double before(long cell) {
      if (centres == null || count == 1) {
        double centre = centres == null ? 0 : centres[0];
        return centre + ((double) cell - 0.5) * Math.max(1, Math.abs(centre) / 1e6);
      }
      int after = (int) Math.max(1, Math.min(count - 1, cell));
      double half = centres[after] / 2 - centres[after - 1] / 2;
      return Scale.finite(cell == 0 ? centres[0] - half : centres[(int) cell - 1] + half);
    }

    void extend(Range range) {
      range.whole = centres == null;
      for (long cell = 0; cell <= count && count > 0; cell += range.log ? 1 : count) {
        range.include(before(cell));
      }
      range.floor = range.lowest;
      range.ceiling = range.highest;
    }

    /** For each pixel, the first of its cells and the one after the last. */
    long[][] cellsOfPixels(int pixels, DoubleUnaryOperator place) {
      long[][] cells = new long[pixels][2];
      if (count == 0) {
        return cells;
      }
      int sign = place.applyAsDouble(before(0)) < place.applyAsDouble(before(count)) ? 1 : -1;
      for (int pixel = 0; pixel < pixels; pixel++) {
        long middle = cellAt(pixel + 0.5, place, sign);
        long start = Math.max(0, cellAt(pixel + 0.5 - 0.5 * sign, place, sign));
        long stop = cellAt(pixel + 0.5 + 0.5 * sign, place, sign);
        // A pixel takes the cells that end in it, or if a cell is wider, the one at its middle.
        boolean wide = stop - start < 2 && count < pixels;
        cells[pixel][0] = wide ? Math.max(0, middle) : start;
        cells[pixel][1] = Math.min(count, wide ? middle + 1 : Math.max(stop, start + 1));
        cells[pixel][1] = stop < 0 ? 0 : cells[pixel][1];
      }
      return cells;
    }

    /** The cell at a position: -1 before the first, and the count after the last. */
    private long cellAt(double position, DoubleUnaryOperator place, int sign) {
      long low = -1;
      for (long high = count; low < high; ) {
        long middle = (low + high + 1) >> 1;
        if (sign * place.applyAsDouble(before(middle)) <= sign * position) {
          low = middle;
        } else {
          high = middle - 1;
        }
      }
      return low;
    }
  }
}
