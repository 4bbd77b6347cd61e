package org.ndcl.internal.format.plot;

import java.awt.Color;
import org.ndcl.NdArray;
import org.ndcl.internal.ir.Kind;

/** Bars that count values. They look equally wide, so the counts depend on the kind of x axis. */
public final class Histogram extends Series {
  private static final int MAX_BINS = 1_000_000;
  private static final int MAX_CHOSEN_BINS = 80;
  private static final double OPACITY = 0.75;
  private static final int MIN_WIDTH_WITH_GAP = 5;

  /** Keeps a value that lies on an edge in the bin above it, as a share of a bin. */
  private static final double ROUNDING = 1e-9;

  private final Values values;
  private final int bins;

  /** Whether each bin should hold equally many integers. */
  private final boolean alignsToIntegers;

  /** These two are empty until {@link #above} has counted. */
  private final Scale edges;

  private final long[] counts;

  private Histogram(Values values, int bins, boolean alignsToIntegers, Scale edges, long[] counts) {
    this.values = values;
    this.bins = bins;
    this.alignsToIntegers = alignsToIntegers;
    this.edges = edges;
    this.counts = counts;
  }

  public static Series of(String function, NdArray x) {
    int bins = (int) Math.min(MAX_CHOSEN_BINS, Math.max(10, Math.sqrt((double) x.size())));
    return uncounted(Values.of(function, x), bins, !Kind.isFloating(x.dtype()));
  }

  public static Series of(String function, NdArray x, int bins) {
    if (bins < 1 || bins > MAX_BINS) {
      throw new IllegalArgumentException(
          function + ": bins is " + bins + "; it must be from 1 to " + MAX_BINS);
    }
    return uncounted(Values.of(function, x), bins, false);
  }

  private static Series uncounted(Values values, int bins, boolean alignsToIntegers) {
    return new Histogram(values, bins, alignsToIntegers, Scale.over(new Range(false)), new long[0]);
  }

  @Override
  Series above(boolean log) {
    Range range = new Range(log);
    values.extend(range);
    if (range.isEmpty()) {
      return this;
    }
    Scale scale = Scale.over(range);
    // An odd count puts a lone value in the middle of its bin.
    int count = range.lowest == range.highest ? bins | 1 : bins;
    if (alignsToIntegers && !log && Math.max(-range.lowest, range.highest) < 0x1p51) {
      double integers = range.highest - range.lowest + 1;
      double width = Math.ceil(integers / bins);
      count = (int) Math.ceil(integers / width);
      scale = new Scale(range.lowest - 0.5, range.lowest - 0.5 + count * width, false, false);
    }
    long[] tally = new long[count];
    Values.Reader reader = values.reader();
    for (long i = 0; i < values.size; i++) {
      double place = scale.fraction(reader.at(i)) * count + ROUNDING;
      if (Double.isFinite(place)) {
        tally[Math.min(count - 1, (int) place)]++;
      }
    }
    return new Histogram(values, bins, alignsToIntegers, scale, tally);
  }

  @Override
  void extend(Range x, Range y) {
    y.floor = 0;
    y.whole = true;
    y.include(y.log ? 0.7 : 0);
    y.include(1);
    for (int bin = 0; bin < counts.length; bin++) {
      x.include(edge(bin));
      x.include(edge(bin + 1));
      y.include((double) counts[bin]);
    }
  }

  /** Where bins share a column of pixels, it shows the tallest. */
  @Override
  void draw(PlotArea area, Color colour) {
    int width = area.bounds().width;
    int height = area.bounds().height;
    int base = area.y().log() ? height : (int) Math.round(area.row(0));
    int[] bars = new int[width];
    for (int bin = 0; bin < counts.length; bin++) {
      int left = Math.min(width - 1, (int) Math.round(area.column(edge(bin))));
      int right = Math.max(left + 1, (int) Math.round(area.column(edge(bin + 1))));
      right -= right - left >= MIN_WIDTH_WITH_GAP ? 1 : 0;
      double length = Math.max(1, Math.abs(base - area.row((double) counts[bin])));
      for (int column = left; column < right && counts[bin] > 0; column++) {
        bars[column] = Math.max(bars[column], (int) Math.round(length));
      }
    }
    for (int column = 0; column < width; column++) {
      for (int step = 0; step < bars[column]; step++) {
        int row = area.y().reversed() ? base + step : base - 1 - step;
        area.blend(column, row, colour.getRGB(), OPACITY);
      }
    }
  }

  private double edge(int number) {
    return edges.valueAt((double) number / counts.length);
  }
}
