package org.ndcl.io;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.ndcl.NdArray;
import org.ndcl.internal.format.FileCalls;
import org.ndcl.internal.format.image.ImageFormat;
import org.ndcl.internal.format.plot.Drawing;
import org.ndcl.internal.format.plot.Histogram;
import org.ndcl.internal.format.plot.Points;
import org.ndcl.internal.format.plot.Series;

/**
 * Series on one pair of axes, started by {@link Plot}. Each setting changes this figure and returns
 * it. Threads may share a figure.
 *
 * <p>A figure copies its arrays, so writing to them or releasing them later does not change it. The
 * copy of a large array stays on its device until the figure is unreachable.
 *
 * <p>Text is drawn as it is, with no markup, on one line, and cut short if it does not fit. Drawing
 * throws {@link UnsupportedOperationException} on a Java runtime that has no fonts.
 */
public final class Figure {
  private static final int MIN_SIDE = 32;
  private static final int MAX_SIDE = 10_000;
  private static final String SAVE = "Figure.save";

  private final List<Series> series = new ArrayList<>();
  private final List<String> names = new ArrayList<>();
  private String title = "";
  private String xLabel = "";
  private String yLabel = "";
  private boolean logX;
  private boolean logY;
  private int width = Drawing.DEFAULT_WIDTH;
  private int height = Drawing.DEFAULT_HEIGHT;

  Figure(Series first) {
    add(first);
  }

  /**
   * Adds a series as {@link Plot#line(NdArray)} draws it, in the next colour.
   *
   * @param y a vector
   * @return this figure
   */
  public Figure line(NdArray y) {
    return add(Points.of("Figure.line", null, y, true));
  }

  /**
   * Adds a series as {@link Plot#line(NdArray, NdArray)} draws it, in the next colour.
   *
   * @param x a vector, which need not be sorted
   * @param y a vector of the same length
   * @return this figure
   */
  public Figure line(NdArray x, NdArray y) {
    return add(Points.of("Figure.line", required("Figure.line", x), y, true));
  }

  /**
   * Adds a series as {@link Plot#scatter} draws it, in the next colour.
   *
   * @param x a vector
   * @param y a vector of the same length
   * @return this figure
   */
  public Figure scatter(NdArray x, NdArray y) {
    return add(Points.of("Figure.scatter", required("Figure.scatter", x), y, false));
  }

  /**
   * Adds a series as {@link Plot#histogram(NdArray)} draws it, in the next colour.
   *
   * @param x an array of any shape
   * @return this figure
   */
  public Figure histogram(NdArray x) {
    return add(Histogram.of("Figure.histogram", x));
  }

  /**
   * Adds a series as {@link Plot#histogram(NdArray, int)} draws it, in the next colour.
   *
   * @param x an array of any shape
   * @param bins the number of bars, from 1 to a million
   * @return this figure
   */
  public Figure histogram(NdArray x, int bins) {
    return add(Histogram.of("Figure.histogram", x, bins));
  }

  /**
   * Lists the latest series in the legend, which shows only those that have a name.
   *
   * @param latest the name of the last series, or those of the last few in their order
   * @return this figure
   * @throws IllegalArgumentException for no name, or more names than series
   */
  public synchronized Figure named(String... latest) {
    if (latest.length == 0 || latest.length > names.size()) {
      throw new IllegalArgumentException(
          "Figure.named: there are %s names for %s series; give one after adding each series"
              .formatted(latest.length, names.size()));
    }
    for (String name : latest) {
      required("Figure.named", name);
    }
    names.subList(names.size() - latest.length, names.size()).clear();
    names.addAll(List.of(latest));
    return this;
  }

  /**
   * Labels the axes.
   *
   * @param x the text under the x axis, which may be empty
   * @param y the text beside the y axis, which may be empty
   * @return this figure
   */
  public synchronized Figure labels(String x, String y) {
    required("Figure.labels", y);
    xLabel = required("Figure.labels", x);
    yLabel = y;
    return this;
  }

  /**
   * Sets the text above the figure.
   *
   * @param text the title
   * @return this figure
   */
  public synchronized Figure title(String text) {
    title = required("Figure.title", text);
    return this;
  }

  /**
   * Makes the x axis logarithmic, for all series. Values that are not positive are then left out as
   * NaN is, and a histogram's bins grow by a constant factor.
   *
   * @return this figure
   */
  public synchronized Figure logX() {
    logX = true;
    return this;
  }

  /**
   * Makes the y axis logarithmic, for all series. Values that are not positive are then left out as
   * NaN is.
   *
   * @return this figure
   */
  public synchronized Figure logY() {
    logY = true;
    return this;
  }

  /**
   * Sets the picture's size, which is 800 by 500 at first. Beyond that, text and marks grow with
   * it.
   *
   * @param width in pixels, from 32 to 10,000
   * @param height in pixels, from 32 to 10,000
   * @return this figure
   */
  public synchronized Figure size(int width, int height) {
    if (Math.min(width, height) < MIN_SIDE || Math.max(width, height) > MAX_SIDE) {
      throw new IllegalArgumentException(
          "Figure.size: the size is %s by %s; each side must be from %s to %s pixels"
              .formatted(width, height, MIN_SIDE, MAX_SIDE));
    }
    this.width = width;
    this.height = height;
    return this;
  }

  /** {@return a new picture of this figure, of type {@code TYPE_INT_RGB}} */
  public BufferedImage toBufferedImage() {
    return drawing().paint("Figure.toBufferedImage");
  }

  /**
   * Writes a PNG, replacing the file atomically as {@link Npy#save} does.
   *
   * @param path a name that ends in {@code .png}, in upper or lower case
   * @throws IOException if the file cannot be written
   * @throws IllegalArgumentException for another name
   */
  public void save(Path path) throws IOException {
    ImageFormat.requirePng(SAVE, "figure", path);
    BufferedImage picture = drawing().paint(SAVE);
    FileCalls.save(SAVE, path, file -> ImageFormat.PNG.write(picture, file));
  }

  /**
   * Writes a PNG to a stream.
   *
   * @param stream the target, which is flushed and left open
   * @throws IOException if the stream cannot be written
   */
  public void save(OutputStream stream) throws IOException {
    BufferedImage picture = drawing().paint(SAVE);
    FileCalls.save(SAVE, stream, file -> ImageFormat.PNG.write(picture, file));
  }

  static <T> T required(String function, T argument) {
    return Objects.requireNonNull(argument, function.concat(": an argument is null"));
  }

  private synchronized Figure add(Series next) {
    series.add(next);
    names.add("");
    return this;
  }

  private synchronized Drawing drawing() {
    return new Drawing(
        List.copyOf(series), List.copyOf(names), title, xLabel, yLabel, logX, logY, width, height);
  }
}
