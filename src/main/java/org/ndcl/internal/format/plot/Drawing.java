package org.ndcl.internal.format.plot;

import java.awt.Color;
import java.awt.Rectangle;
import java.awt.geom.AffineTransform;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.knowm.xchart.style.markers.SeriesMarkers;
import org.ndcl.internal.ops.host.HeapLimit;

/**
 * All that a figure shows.
 *
 * @param names for each series, its entry in the legend; a blank one gets none
 */
public record Drawing(
    List<Series> series,
    List<String> names,
    String title,
    String xLabel,
    String yLabel,
    boolean logX,
    boolean logY,
    int width,
    int height) {
  public static final int DEFAULT_WIDTH = 800;
  public static final int DEFAULT_HEIGHT = 500;

  private static final int[] COLOURS = {
    0x2b6cc4, 0xe8702a, 0x2f9e6e, 0xd43f52, 0x30343f, 0x8660c4, 0xc9a21b, 0x22a7c4, 0xd662ad,
    0x8a5a3c,
  };
  private static final int BAR_WIDTH = 16;

  /** The height of an entry of the legend, and what the title and the x axis may take from it. */
  private static final int LEGEND_LINE = 20;

  private static final int LEGEND_MARGIN = 50;

  /** A pixel of the picture, and one of a series' coverage. */
  private static final int BYTES_PER_PIXEL = 5;

  public BufferedImage paint(String function) {
    HeapLimit.requireRoom(
        function, (double) width * height * BYTES_PER_PIXEL, "ask for a smaller size");
    Typeface.require(function);
    Range across = new Range(logX);
    Range up = new Range(logY);
    List<Series> shown = new ArrayList<>();
    for (Series each : series) {
      Series placed = each.above(logX);
      placed.extend(across, up);
      shown.add(placed);
    }
    Scale x = Scale.around(across);
    Scale y = Scale.around(up);

    // Text and marks grow with a large picture, so the layout is that of a smaller one.
    double zoom =
        Math.max(1, Math.min((double) width / DEFAULT_WIDTH, (double) height / DEFAULT_HEIGHT));
    int frameHeight = (int) (height / zoom);
    Canvas canvas = new Canvas(width, height);
    canvas.setColor(Color.WHITE);
    canvas.fill(new Rectangle(width, height));
    canvas.setTransform(AffineTransform.getScaleInstance(zoom, zoom));

    Ticks bar = shown.get(0) instanceof Cells cells ? new Ticks(cells.colours, false, 0) : null;
    int barRoom = bar == null ? 0 : BAR_WIDTH + Frame.PADDING + labelRoom(bar, frameHeight);
    Frame frame = frame(Math.max(1, (int) (width / zoom) - barRoom), frameHeight);
    frame.setX(new Ticks(x, across.whole, frame.getWidth()));
    frame.setY(new Ticks(y, up.whole, 2 * frameHeight));
    Rectangle2D inside = frame.paintOn(canvas);
    PlotArea area = new PlotArea(canvas, canvas.pixelsOf(inside), x, y, zoom);
    if (!area.bounds().isEmpty()) {
      for (int i = 0; i < shown.size(); i++) {
        shown.get(i).draw(area, new Color(COLOURS[i % COLOURS.length]));
      }
      frame.paintBorder(canvas);
      if (bar != null) {
        paintColourBar(canvas, bar, frame.getWidth(), barRoom, inside);
      }
    }
    return canvas.image;
  }

  private Frame frame(int frameWidth, int frameHeight) {
    Frame frame = new Frame(frameWidth, frameHeight);
    int[] named = IntStream.range(0, names.size()).filter(i -> !names.get(i).isBlank()).toArray();
    int lines = Math.max(1, (frameHeight - LEGEND_MARGIN) / LEGEND_LINE);
    int listed = named.length > lines ? lines - 1 : named.length;
    for (int i : Arrays.copyOf(named, listed)) {
      String name = Typeface.fit(names.get(i), Typeface.TICKS, 0.3 * frameWidth);
      if (!name.isEmpty()) {
        frame.addToLegend(name, series.get(i).symbol(), new Color(COLOURS[i % COLOURS.length]));
      }
    }
    if (listed < named.length) {
      frame.addToLegend(
          "and " + (named.length - listed) + " more", SeriesMarkers.NONE, Color.WHITE);
    }
    double room = (frame.getSeriesMap().isEmpty() ? 0.85 : 0.6) * frameWidth;
    frame.setTitle(Typeface.fit(title, Typeface.TITLE, room));
    frame.setXAxisTitle(Typeface.fit(xLabel, Typeface.LABELS, room));
    frame.setYAxisTitle(Typeface.fit(yLabel, Typeface.LABELS, 0.85 * frameHeight));
    return frame;
  }

  /** The width that a colour bar's ticks and labels take, from a trial on a picture of no size. */
  private static int labelRoom(Ticks ticks, int frameHeight) {
    Frame trial = Frame.forColourBar(DEFAULT_WIDTH, frameHeight, ticks);
    return (int) (DEFAULT_WIDTH - trial.paintOn(new Canvas(1, 1)).getMaxX());
  }

  /** A second, narrow chart to the right, whose plot area is as high as the first one's. */
  private static void paintColourBar(
      Canvas canvas, Ticks ticks, int left, int room, Rectangle2D beside) {
    Frame frame = Frame.forColourBar(room, (int) beside.getHeight() + 2 * Frame.PADDING, ticks);
    canvas.transform(AffineTransform.getTranslateInstance(left - 4, beside.getY() - Frame.PADDING));
    Rectangle bar = canvas.pixelsOf(frame.paintOn(canvas));
    for (int row = 0; row < bar.height; row++) {
      for (int column = 0; column < bar.width; column++) {
        canvas.blend(bar.x + column, bar.y + row, Cells.colour(1 - (row + 0.5) / bar.height), 1);
      }
    }
    frame.paintBorder(canvas);
  }
}
