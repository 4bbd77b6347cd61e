package org.ndcl.internal.format.plot;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Shape;
import java.awt.geom.Rectangle2D;
import java.util.Locale;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.AxesChartStyler.TextAlignment;
import org.knowm.xchart.style.Styler.YAxisPosition;
import org.knowm.xchart.style.lines.SeriesLines;
import org.knowm.xchart.style.markers.Marker;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** A chart with no data: the axes, ticks, grid, title and legend around an empty plot area. */
final class Frame extends XYChart {
  static final int PADDING = 14;

  private static final Color INK = new Color(0x262b33);
  private static final Color AXES = new Color(0x8a919c);
  private static final Color GRID = new Color(0xe9ebef);
  private static final BasicStroke THIN = new ThinStroke();

  Frame(int width, int height) {
    super(width, height);
    styler.setLocale(Locale.ROOT);
    styler.setChartBackgroundColor(Color.WHITE).setChartFontColor(INK).setChartPadding(PADDING);
    styler.setChartTitleFont(Typeface.TITLE).setChartTitlePadding(10);
    styler.setPlotBorderColor(AXES).setPlotContentSize(1);
    styler.setPlotGridLinesColor(GRID).setPlotGridLinesStroke(THIN).setPlotMargin(0);
    styler.setAxisTitleFont(Typeface.LABELS).setAxisTickLabelsFont(Typeface.TICKS);
    styler.setAxisTickLabelsColor(INK).setAxisTickMarksColor(AXES).setAxisTickMarksStroke(THIN);
    styler.setAxisTicksLineVisible(false).setAxisTickMarkLength(4).setAxisTickPadding(5);
    styler.setYAxisLabelAlignment(TextAlignment.Right);
    styler.setXAxisTickMarkSpacingHint(80).setYAxisTickMarkSpacingHint(55);
    styler.setLegendVisible(false).setLegendFont(Typeface.TICKS).setLegendBorderColor(Color.WHITE);
    styler.setLegendPadding(8).setLegendSeriesLineLength(20).setMarkerSize(9);
  }

  /** A frame with only a y axis, on the right. */
  static Frame forColourBar(int width, int height, Ticks ticks) {
    Frame bar = new Frame(width, height);
    bar.setY(ticks);
    bar.styler.setXAxisTicksVisible(false).setYAxisLabelAlignment(TextAlignment.Left);
    bar.styler.setYAxisGroupPosition(0, YAxisPosition.Right);
    bar.setX(ticks);
    return bar;
  }

  void setX(Ticks ticks) {
    styler.setXAxisMin(ticks.min).setXAxisMax(ticks.max).setXAxisLogarithmic(ticks.logarithmic);
    styler.setXAxisLogarithmicDecadeOnly(ticks.decadesOnly);
    setCustomXAxisTickLabelsFormatter(ticks.logarithmic ? null : ticks);
  }

  void setY(Ticks ticks) {
    styler.setYAxisMin(ticks.min).setYAxisMax(ticks.max).setYAxisLogarithmic(ticks.logarithmic);
    styler.setYAxisLogarithmicDecadeOnly(ticks.decadesOnly);
    setCustomYAxisTickLabelsFormatter(ticks.logarithmic ? null : ticks);
  }

  /** XChart lists only its own series, so each entry is one whose only point is a gap. */
  void addToLegend(String name, Marker symbol, Color colour) {
    double[] gap = {Double.NaN};
    XYSeries entry = addSeries(String.valueOf(seriesMap.size()), gap, gap);
    entry.setMarker(symbol).setMarkerColor(colour).setLineColor(colour).setLabel(name);
    entry.setLineStyle(symbol.equals(SeriesMarkers.NONE) ? new BasicStroke(2) : SeriesLines.NONE);
    styler.setLegendVisible(true);
  }

  /** Paints the frame, and returns the plot area in the chart's own coordinates. */
  Rectangle2D paintOn(Canvas canvas) {
    paint(canvas, getWidth(), getHeight());
    return plot.getBounds();
  }

  /** Paints the plot area's border again, over marks that reach it. */
  void paintBorder(Canvas canvas) {
    canvas.setColor(AXES);
    canvas.setStroke(THIN);
    canvas.draw(plot.getBounds());
  }

  /** A pen for level and upright lines. Its rectangles stay sharp, and need no Java 2D renderer. */
  private static final class ThinStroke extends BasicStroke {
    @Override
    public Shape createStrokedShape(Shape line) {
      Rectangle2D box = line.getBounds2D();
      return new Rectangle2D.Double(
          box.getX() - 0.5, box.getY() - 0.5, box.getWidth() + 1, box.getHeight() + 1);
    }
  }
}
