package org.ndcl.internal.format.plot;

import java.awt.Color;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.knowm.xchart.style.markers.Marker;
import org.knowm.xchart.style.markers.SeriesMarkers;
import org.ndcl.NdArray;
import org.ndcl.internal.format.plot.Values.Blocks;

/** A line through points, or a dot at each. */
public final class Points extends Series {
  private static final double LINE_RADIUS = 0.8;
  private static final double DOT_OPACITY = 0.85;

  private final Values x;
  private final Values y;
  private final boolean joined;

  private Points(Values x, Values y, boolean joined) {
    this.x = x;
    this.y = y;
    this.joined = joined;
  }

  /** With no {@code x}, each point lies above its index. */
  public static Series of(String function, @Nullable NdArray x, NdArray y, boolean joined) {
    if (y.ndim() > 1 || (x != null && (x.ndim() > 1 || x.size() != y.size()))) {
      throw new IllegalArgumentException(
          "%s: %sy has the shape %s; give vectors of one length, and add a matrix column by column"
              .formatted(
                  function, x == null ? "" : "x has the shape " + x.shape() + " and ", y.shape()));
    }
    Values across = x == null ? null : Values.of(function, x);
    Values up = Values.of(function, y);
    return new Points(across == null ? up.indices() : across, up, joined);
  }

  @Override
  Marker symbol() {
    return joined ? SeriesMarkers.NONE : SeriesMarkers.CIRCLE;
  }

  /** A point that one axis leaves out needs no room on the other. */
  @Override
  void extend(Range across, Range up) {
    Values.Reader xs = x.reader();
    Values.Reader ys = y.reader();
    for (int block = 0; block <= x.blocks.count(); block++) {
      boolean isRest = block == x.blocks.count();
      if (!isRest && x.blocks.isVisible(block, across.log) && y.blocks.isVisible(block, up.log)) {
        x.blocks.extend(block, across);
        y.blocks.extend(block, up);
        continue;
      }
      long stop = isRest ? x.size : (block + 1) * x.blocks.length();
      for (long i = block * x.blocks.length(); i < stop; i++) {
        if (Range.isVisible(ys.at(i), up.log) && Range.isVisible(xs.at(i), across.log)) {
          across.include(xs.at(i));
          up.include(ys.at(i));
        }
      }
    }
  }

  @Override
  void draw(PlotArea area, Color colour) {
    Coverage coverage = new Coverage(area.bounds().width, area.bounds().height);
    if (joined) {
      drawLine(area, new Polyline(coverage, LINE_RADIUS * area.zoom()));
    } else {
      drawDots(area, coverage);
    }
    coverage.paint(area, colour.getRGB(), joined ? 1 : DOT_OPACITY);
  }

  /** A block with no gap that is narrower than a pixel looks like four of its points. */
  private void drawLine(PlotArea area, Polyline line) {
    Values.Reader across = x.reader();
    Values.Reader up = y.reader();
    Blocks xs = x.blocks;
    Blocks ys = y.blocks;
    for (int block = 0; block <= xs.count(); block++) {
      boolean isRest = block == xs.count();
      if (!isRest
          && ys.isVisible(block, area.y().log())
          && area.column(xs.highest()[block]) - area.column(xs.lowest()[block])
              <= Polyline.MAX_RUN_WIDTH) {
        double first = area.column(xs.first()[block]);
        line.add(first, area.row(ys.first()[block]));
        line.add(first, area.row(ys.lowest()[block]));
        line.add(first, area.row(ys.highest()[block]));
        line.add(area.column(xs.last()[block]), area.row(ys.last()[block]));
      } else {
        long stop = isRest ? x.size : (block + 1) * xs.length();
        for (long i = block * xs.length(); i < stop; i++) {
          double row = area.row(up.at(i));
          line.add(Double.isFinite(row) ? area.column(across.at(i)) : row, row);
        }
      }
    }
    line.end();
  }

  /** Dots shrink as they grow in number, and each pixel gets only the first that lies in it. */
  private void drawDots(PlotArea area, Coverage coverage) {
    double radius =
        area.zoom() * Math.max(1.25, Math.min(4, 7 - 1.3 * Math.log10((double) x.size)));
    int columns = area.bounds().width + 1;
    BitSet taken = new BitSet();
    Values.Reader across = x.reader();
    Values.Reader up = y.reader();
    for (long i = 0; i < x.size; i++) {
      double column = area.column(across.at(i));
      double row = area.row(up.at(i));
      int pixel = ((int) row) * columns + (int) column;
      if (Double.isFinite(column + row) && !taken.get(pixel)) {
        taken.set(pixel);
        coverage.segment(column, row, column, row, radius);
      }
    }
  }
}
