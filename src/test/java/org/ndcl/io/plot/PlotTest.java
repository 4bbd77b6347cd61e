package org.ndcl.io.plot;

import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import javax.imageio.ImageIO;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.io.Figure;
import org.ndcl.io.Plot;
import org.ndcl.support.ForkedJvm;

@Tag("host")
class PlotTest {
  /** More points than a figure keeps on the heap. */
  private static final int MANY = 200_003;

  /** The share of an axis that lies before the least value. */
  private static final double MARGIN = 0.04 / 1.08;

  private static final IntPredicate BLUE = rgb -> (rgb & 0xff) - (rgb >> 16 & 0xff) > 60;
  private static final IntPredicate ORANGE = rgb -> (rgb >> 16 & 0xff) - (rgb & 0xff) > 90;

  @Test
  void aLongLineKeepsEachSpikeInItsPlace() {
    NdArray y = Nd.ones(MANY, DType.FLOAT32);
    y.setDouble(50_001, 100).setDouble(150_001, 0.01);
    Picture linear = Picture.of(Plot.line(y));
    assertThat(linear.across(linear.marks(BLUE, 0.5, 1))).isCloseTo(0.25, within(0.005));

    Picture log = Picture.of(Plot.line(Nd.arange(1, MANY + 1), y).logX().logY());
    assertThat(log.across(log.marks(BLUE, 0.9, 1)))
        .isCloseTo(Math.log(50_002) / Math.log(MANY), within(0.005));
    assertThat(log.across(log.marks(BLUE, 0, 0.1)))
        .isCloseTo(Math.log(150_002) / Math.log(MANY), within(0.005));
  }

  @Test
  void aLineInRandomOrderAndAScatterKeepALateOutlier() {
    Generator rng = Generator.of(1);
    NdArray x = rng.random(Shape.of(MANY)).setDouble(MANY - 500, 0.75);
    NdArray y = rng.random(Shape.of(MANY)).setDouble(MANY - 500, 3);
    for (Figure figure : List.of(Plot.line(x, y), Plot.scatter(x, y))) {
      Picture picture = Picture.of(figure.size(400, 300));
      assertThat(picture.across(picture.marks(BLUE, 0.99, 1.01))).isCloseTo(0.75, within(0.01));
      assertThat(BLUE.test(picture.at(0.5, 0.2))).isTrue();
    }
  }

  @Test
  void valuesWithNoPlaceLeaveAGap() {
    for (int size : new int[] {100, MANY}) {
      for (double missing : new double[] {NaN, POSITIVE_INFINITY, 0, -1}) {
        NdArray y = Nd.ones(size);
        y.at(size * 4 / 10 + ":" + size * 6 / 10).set(missing);
        Picture picture = Picture.of(Plot.line(y).logY().size(300, 200));
        assertThat(picture.hasMarkAbove(0.38)).isTrue();
        assertThat(picture.hasMarkAbove(0.5)).isFalse();
        assertThat(picture.hasMarkAbove(0.62)).isTrue();
      }
    }
    assertThat(Picture.of(Plot.line(vector(NaN, 1, NaN))).hasMarkAbove(0.5)).isTrue();
  }

  @Test
  void aPointThatIsLeftOutTakesNoRoom() {
    for (int size : new int[] {100, MANY}) {
      NdArray x = Nd.linspace(0, 1, size).setDouble(size / 2, 1e6);
      NdArray y = Nd.linspace(0, 1, size).setDouble(size / 2, NaN);
      for (Figure figure : List.of(Plot.scatter(x, y), Plot.line(y, x))) {
        assertThat(BLUE.test(Picture.of(figure.size(300, 200)).at(1, 1))).isTrue();
      }
    }
  }

  @Test
  void aPointBesideAHeatmapGetsAMargin() {
    Picture picture = Picture.of(Plot.heatmap(Nd.zeros(2, 2)).scatter(vector(5), vector(1)));
    assertThat(picture.area.getMaxX() - picture.marks(ORANGE, 0, 0.4).getMaxX())
        .isBetween(10.0, 40.0);
  }

  @Test
  void aLoneValueGetsANarrowBar() {
    Picture picture = Picture.of(Plot.histogram(vector(2, 2, 2)));
    assertThat(picture.hasMarkAbove(0.5)).isTrue();
    assertThat(picture.hasMarkAbove(0.4)).isFalse();
  }

  @Test
  void aLongLegendStaysInThePicture() {
    Figure figure = Plot.line(vector()).named("first");
    for (int i = 0; i < 40; i++) {
      figure.line(vector()).named("(series " + i + ")");
    }
    BufferedImage image = figure.toBufferedImage();
    assertThat(image.getRGB(0, 0, 800, 12, null, 0, 800)).containsOnly(0xffffffff);
    assertThat(image.getRGB(0, 488, 800, 12, null, 0, 800)).containsOnly(0xffffffff);
    assertThat(Picture.of(image).marks(BLUE, 0.9, 2).isEmpty()).isFalse();
  }

  @Test
  void anyRangeFillsThePlotArea() {
    double[][] ends = {{-1.7e308, 1.7e308}, {1e-310, 3e-310}, {1, 1 + 1e-13}, {1e-300, 1e300}};
    for (double[] pair : ends) {
      Picture picture = Picture.of(Plot.line(vector(pair), vector(pair)));
      Rectangle line = picture.marks(BLUE, -1, 2);
      assertThat(line.width).isGreaterThan((int) (0.9 * picture.area.width));
      assertThat(line.height).isGreaterThan((int) (0.9 * picture.area.height));
    }
  }

  @Test
  void seriesWithNothingToShowGiveEmptyAxes() {
    for (NdArray x : List.of(vector(), vector(NaN, NaN), vector(0, -1))) {
      for (Figure figure : List.of(Plot.line(x), Plot.scatter(x, x), Plot.histogram(x))) {
        assertThat(Picture.of(figure.logX().logY().size(300, 200)).marks(BLUE, -1, 2).isEmpty())
            .isTrue();
      }
    }
    assertThat(Picture.of(Plot.heatmap(Nd.zeros(0, 3))).at(0.4, 0.4)).isEqualTo(0xffffff);
    assertThat(Plot.heatmap(Nd.eye(2)).named("z").size(32, 32).toBufferedImage().getWidth())
        .isEqualTo(32);
  }

  @Test
  void everyRealDtypeAndViewDrawsAsItsValues() {
    for (int size : new int[] {10, 70_000}) {
      NdArray bits = Nd.arange(2 * size).floorDivide(size / 2).remainder(2);
      int[] expected = Picture.of(Plot.line(bits.get("::-2").copy()).size(200, 150)).pixels;
      for (DType dtype : DType.values()) {
        if (dtype != DType.COMPLEX64 && dtype != DType.COMPLEX128) {
          Figure figure = Plot.line(bits.astype(dtype).get("::-2")).size(200, 150);
          assertThat(Arrays.equals(Picture.of(figure).pixels, expected)).as("%s", dtype).isTrue();
        }
      }
    }
  }

  @Test
  void aFigureOutlivesItsArraysAndIgnoresLaterWrites() {
    Figure figure;
    int[] before;
    try (Scope scope = Nd.scope()) {
      NdArray z = Generator.of(2).random(Shape.of(300, 300));
      figure = Plot.heatmap(z).scatter(z.get(0), z.get(1)).size(300, 200);
      before = Picture.of(figure).pixels;
      z.fill(0);
    }
    assertThat(Arrays.equals(Picture.of(figure).pixels, before)).isTrue();
  }

  @Test
  void barsAreAsTallAsTheirCounts() {
    NdArray x = vector(0, 0, 0, 0, 1, NaN, 2, 3, POSITIVE_INFINITY);
    assertBars(Plot.histogram(x, 3), 4, 1, 2);
    assertBars(Plot.histogram(Nd.asarray(new int[] {5, 6, 6, 6, 8, 8})), 1, 3, 0, 2);
    assertBars(Plot.histogram(vector(-1, 1, 2, 9, 10, 100), 2).logX(), 3, 2);
  }

  @Test
  void aHeatmapHasRowZeroOnTopUnlessItHasCoordinates() {
    NdArray z = Nd.asarray(new double[][] {{0, NaN}, {POSITIVE_INFINITY, 1}});
    Picture matrix = Picture.of(Plot.heatmap(z));
    int darkest = matrix.at(0.2, 0.8);
    int lightest = matrix.at(0.8, 0.2);
    assertThat(darkest >> 8 & 0xff).isLessThan(40);
    assertThat(lightest >> 8 & 0xff).isGreaterThan(200);
    assertThat(matrix.at(0.2, 0.2)).isEqualTo(lightest);
    assertThat(matrix.at(0.9, 0.9)).isEqualTo(0xffffff);
    assertThat(matrix.marks(rgb -> rgb == darkest, -1, 2).getMaxX())
        .as("the colour bar")
        .isGreaterThan(matrix.area.getMaxX());

    Picture field = Picture.of(Plot.heatmap(vector(5, 1), vector(1, 2), z));
    assertThat(field.at(0.8, 0.2)).isEqualTo(darkest);
    assertThat(field.at(0.2, 0.8)).isEqualTo(lightest);

    // The columns end at 0.5, 5.5 and 14.5, and the first lies partly below 0.
    NdArray row = Nd.asarray(new int[][] {{5, 0, 9}});
    Picture log = Picture.of(Plot.heatmap(vector(0, 1, 10), vector(1), row).logX());
    assertThat(log.at(0.65, 0.5)).isEqualTo(darkest);
    assertThat(log.at(0.8, 0.5)).isEqualTo(lightest);
  }

  @Test
  void aPixelOfALargeHeatmapShowsTheMeanOfItsCells() {
    NdArray stripes = Nd.arange(100_000).remainder(2).broadcastTo(Shape.of(3, 100_000));
    int middle = Picture.of(Plot.heatmap(Nd.ones(1, 1))).at(0.5, 0.5);
    assertThat(Picture.of(Plot.heatmap(stripes)).at(0.3, 0.5) >> 8 & 0xff)
        .isCloseTo(middle >> 8 & 0xff, within(3));
  }

  @Test
  void theLegendListsOnlyNamedSeriesWhateverTheirText() {
    Supplier<Figure> two = () -> Plot.line(vector(1, 2)).line(vector(2, 1));
    Picture plain = Picture.of(two.get().named(" ", "\n").title("\n").labels("", "\t"));
    assertThat(Arrays.equals(plain.pixels, Picture.of(two.get()).pixels)).isTrue();
    for (String text : List.of("a", "<html><b>%s $x^2$", "a\n\nb", "\ud83d", "שלום".repeat(9999))) {
      Picture second = Picture.of(two.get().named(text).title(text).labels(text, text));
      assertThat(second.area.width).isGreaterThan(400);
      assertThat(second.marks(ORANGE, -1, 2).getMaxX()).isGreaterThan(second.area.getMaxX());
      assertThat(second.marks(BLUE, -1, 2).getMaxX()).isLessThan(second.area.getMaxX());
    }
    Picture both = Picture.of(two.get().named("same", "same"));
    assertThat(both.marks(BLUE, -1, 2).getMaxX()).isGreaterThan(both.area.getMaxX());
    assertThat(both.marks(ORANGE, -1, 2).getMaxX()).isGreaterThan(both.area.getMaxX());
  }

  @Test
  void aFileAndAStreamGetTheSamePicture(@TempDir Path folder) throws IOException {
    Figure figure = Plot.scatter(vector(1, 2), vector(3, 4)).size(321, 123);
    Path file = folder.resolve("a.PNG");
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    figure.save(file);
    figure.save(stream);
    assertThat(file).hasBinaryContent(stream.toByteArray());
    assertThat(
            Arrays.equals(
                Picture.of(ImageIO.read(file.toFile())).pixels, Picture.of(figure).pixels))
        .isTrue();
    assertThatIOException()
        .isThrownBy(() -> figure.save(folder.resolve("absent/a.png")))
        .withMessageContaining("Figure.save");
    assertThat(folder.toFile().list()).containsExactly("a.PNG");
  }

  @Test
  void mistakesAreNamedAtTheCall(@TempDir Path folder) {
    NdArray x = vector(1, 2);
    Map.<String, ThrowingCallable>of(
            "Plot.line: x has the shape (2,) and y has the shape (3,)",
                () -> Plot.line(x, Nd.ones(3)),
            "Figure.line: y has the shape (2, 2)", () -> Plot.line(x).line(Nd.eye(2)),
            "Plot.scatter: COMPLEX64 has no order",
                () -> Plot.scatter(x, x.astype(DType.COMPLEX64)),
            "Plot.histogram: bins is 0", () -> Plot.histogram(x, 0),
            "Plot.heatmap: the shape is (2,)", () -> Plot.heatmap(x),
            "Plot.heatmap: the shapes are", () -> Plot.heatmap(x, x, Nd.eye(3)),
            "Plot.heatmap: y[1] is 1.0", () -> Plot.heatmap(x, vector(1, 1), Nd.eye(2)),
            "Figure.size: the size is 0 by 500", () -> Plot.line(x).size(0, 500),
            "Figure.named: there are 2 names for 1 series", () -> Plot.line(x).named("a", "b"),
            "Figure.save: a figure is a PNG", () -> Plot.line(x).save(folder.resolve("a.pdf")))
        .forEach(
            (start, call) ->
                assertThatIllegalArgumentException()
                    .isThrownBy(call)
                    .withMessageStartingWith(start));
  }

  /** A display name that is no address, so that nothing could answer. */
  @Test
  void drawsWithABrokenDisplayAndLeavesAwtAlone() {
    assertThat(ForkedJvm.run(Draw.class, Map.of("DISPLAY", "broken"), List.of()))
        .contains("drawn, headless=null");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void withoutFontsEachCallSaysWhatToInstall(@TempDir Path home) throws IOException {
    Path config = Files.writeString(home.resolve("fonts.conf"), "<fontconfig/>");
    String output =
        ForkedJvm.run(
            Draw.class,
            Map.of("FONTCONFIG_FILE", config.toString()),
            List.of("-Duser.home=" + home));
    assertThat(output.lines().filter(line -> line.contains("apt-get install fontconfig")))
        .as(output)
        .hasSize(2);
  }

  static final class Draw {
    public static void main(String[] args) throws IOException {
      for (int call = 0; call < 2; call++) {
        try {
          Plot.heatmap(Nd.eye(2)).line(Nd.ones(2)).named("漢").save(new ByteArrayOutputStream());
          System.out.println("drawn, headless=" + System.getProperty("java.awt.headless"));
        } catch (UnsupportedOperationException e) {
          System.out.println(e.getMessage());
        }
      }
    }
  }

  private static void assertBars(Figure figure, int... counts) {
    Picture picture = Picture.of(figure);
    double top = 1.04 * Arrays.stream(counts).max().orElseThrow();
    for (int bin = 0; bin < counts.length; bin++) {
      int height = picture.marksAbove((bin + 0.5) / counts.length);
      assertThat(top * height / picture.area.height).isCloseTo(counts[bin], within(0.03));
    }
  }

  private static NdArray vector(double... values) {
    return Nd.asarray(values);
  }

  /** Reads a picture back. Places run from 0 at the least value to 1 at the greatest. */
  private record Picture(int[] pixels, int width, Rectangle area) {
    private static final int AXES = 0x8a919c;

    static Picture of(Figure figure) {
      return of(figure.toBufferedImage());
    }

    /** The plot area's top border is the first long line in the colour of the axes. */
    static Picture of(BufferedImage image) {
      int width = image.getWidth();
      int[] pixels = image.getRGB(0, 0, width, image.getHeight(), null, 0, width);
      Arrays.setAll(pixels, i -> pixels[i] & 0xffffff);
      int end = 0;
      for (int run = 0; run < 30 || pixels[end] == AXES; end++) {
        run = pixels[end] == AXES ? run + 1 : 0;
      }
      int right = (end - 1) % width;
      int top = end / width;
      int left = right - 1;
      while (pixels[(top + 2) * width + left] != AXES) {
        left--;
      }
      int bottom = top + 1;
      while (pixels[bottom * width + right - 2] != AXES) {
        bottom++;
      }
      return new Picture(pixels, width, new Rectangle(left, top, right - left, bottom - top));
    }

    int at(double across, double up) {
      return pixels[row(up) * width + column(across)];
    }

    boolean hasMarkAbove(double across) {
      return marksAbove(across) > 0;
    }

    int marksAbove(double across) {
      int count = 0;
      for (int row = area.y; row <= area.getMaxY(); row++) {
        count += BLUE.test(pixels[row * width + column(across)]) ? 1 : 0;
      }
      return count;
    }

    /** The bounds of the pixels of a colour between two heights. */
    Rectangle marks(IntPredicate colour, double from, double to) {
      Rectangle bounds = new Rectangle(0, 0, -1, -1);
      int stop = Math.min(pixels.length, (row(from) + 1) * width);
      for (int i = Math.max(0, row(to) * width); i < stop; i++) {
        if (colour.test(pixels[i])) {
          bounds.add(new Rectangle(i % width, i / width, 1, 1));
        }
      }
      return bounds;
    }

    double across(Rectangle marks) {
      return ((marks.getCenterX() - area.x) / area.width - MARGIN) * 1.08;
    }

    private int column(double across) {
      return (int) (area.x + (MARGIN + across / 1.08) * area.width);
    }

    private int row(double up) {
      return (int) (area.getMaxY() - (MARGIN + up / 1.08) * area.height);
    }
  }
}
