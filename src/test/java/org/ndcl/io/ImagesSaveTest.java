package org.ndcl.io;

import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.UINT16;
import static org.ndcl.core.DType.UINT8;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ndcl.Device;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.testing.OnEachDevice;

class ImagesSaveTest {
  @TempDir Path folder;

  @OnEachDevice
  void picturesComeFromAndGoToAnyDevice(Device device) throws IOException {
    NdArray x = Nd.asarray(new char[][][] {{{1, 2, 3}}, {{4, 5, 65535}}});
    assertThat(saved("x.png", x)).hasDevice(device).hasDType(UINT16).isEqualTo(x);
    assertThat(heatmap(Nd.asarray(new int[][] {{1, 2}}))).hasShape(1, 2, 4);
  }

  @ParameterizedTest
  @Tag("host")
  @CsvSource({
    "UINT8,1",
    "UINT8,2",
    "UINT8,3",
    "UINT8,4",
    "UINT16,1",
    "UINT16,2",
    "UINT16,3",
    "UINT16,4"
  })
  void aPngKeepsEverySampleOfAView(DType dtype, int channels) throws IOException {
    long limit = 1L << (8 * dtype.itemSize());
    NdArray x = Generator.of(1).integers(0, limit, Shape.of(channels, 9, 5), dtype).transpose();
    assertThat(saved("x.PNG", x)).hasDType(dtype).isEqualTo(x);
  }

  @Test
  @Tag("host")
  void aPixelMayStraddleTwoTransfers() throws IOException {
    NdArray x = Nd.arange(900 * 900 * 3).remainder(251).astype(UINT8).reshape(900, 900, 3);
    assertThat(saved("x.png", x)).isEqualTo(x);
  }

  @Test
  @Tag("host")
  void floatsAndBooleansRunFromBlackToWhite() throws IOException {
    assertThat(saved("x.png", Nd.asarray(new double[][] {{0, 0.25, 0.999, 1}}, FLOAT16)))
        .hasDType(UINT8)
        .isEqualTo(new int[][][] {{{0}, {64}, {255}, {255}}});
    assertThat(saved("x.png", Nd.asarray(new boolean[][] {{true, false}})))
        .isEqualTo(new int[][][] {{{255}, {0}}});
  }

  @Test
  @Tag("host")
  void aJpegIsCloseAndKeepsTheOrderOfChannels() throws IOException {
    NdArray ramp = Nd.arange(40).reshape(40, 1, 1).add(Nd.arange(30).reshape(30, 1));
    NdArray colour = ramp.add(Nd.asarray(new int[] {180, 90, 0})).astype(UINT8);
    assertThat(saved("x.jpeg", colour)).isCloseTo(colour, 0, 4);
    int corner = ImageIO.read(folder.resolve("x.jpeg").toFile()).getRGB(0, 0);
    assertThat((corner >> 16) & 0xff).isBetween(176, 184);
    NdArray grey = colour.get("..., 1:2");
    assertThat(saved("x.jpg", grey)).isCloseTo(grey, 0, 1);
  }

  @Test
  @Tag("host")
  void aRefusedSaveLeavesTheOldFile() throws IOException {
    Path png = Files.writeString(folder.resolve("x.png"), "old");
    Path jpeg = folder.resolve("x.jpg");
    NdArray good = Nd.zeros(2, 2);
    assertRefused(() -> Images.save(folder.resolve("x.gif"), good), "shows no format");
    assertRefused(() -> Images.save(png, Nd.zeros(3)), "(3,)");
    assertRefused(() -> Images.save(png, Nd.zeros(3, 2, 5)), "1 to 4 channels");
    assertRefused(() -> Images.save(png, Nd.zeros(2, 2, 0)), "from 1 to");
    assertRefused(() -> Images.save(png, Nd.ones(1).broadcastTo(Shape.of(1L << 32, 1))), "2^31");
    assertRefused(() -> Images.save(png, Nd.arange(4).reshape(2, 2)), "INT64");
    for (double bad : new double[] {-0.01, 1.01, NaN}) {
      assertRefused(() -> Images.save(png, good.add(bad)), "one is " + bad);
    }
    assertRefused(() -> Images.save(jpeg, Nd.zeros(2, 2, 4)), "save a PNG");
    assertRefused(() -> Images.save(jpeg, good.astype(UINT16)), "save a PNG");
    assertRefused(() -> Images.save(jpeg, Nd.zeros(1, 65_501)), "save a PNG");
    assertRefused(() -> Images.saveHeatmap(jpeg, good), "end it in .png");
    assertRefused(() -> Images.saveHeatmap(png, Nd.zeros(2, 2, 1)), "2-D");
    assertRefused(() -> Images.saveHeatmap(png, Nd.zeros(0, 2)), "from 1 to");
    assertRefused(() -> Images.saveHeatmap(png, good.astype(COMPLEX64)), "abs()");
    assertRefused(() -> Images.saveHeatmap(png, good, 1, 1), "1.0 to 1.0");
    assertRefused(() -> Images.saveHeatmap(png, good, 0, POSITIVE_INFINITY), "finite");
    assertThatIOException()
        .isThrownBy(() -> Images.save(folder.resolve("missing/x.png"), good))
        .withMessageContaining("Images.save: there is no folder");
    assertThat(png).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("x.png");
  }

  @Test
  @Tag("host")
  void aHeatmapSpansTheFiniteValues() throws IOException {
    NdArray colours = colourMap();
    NdArray low = colours.get(0);
    NdArray middle = colours.get(127);
    NdArray high = colours.get(254);
    assertThat(heatmapOfRow(-3, 1, 5, NEGATIVE_INFINITY, POSITIVE_INFINITY, NaN))
        .isEqualTo(List.of(low, middle, high, low, high, new int[4]));
    assertThat(heatmapOfRow(7, POSITIVE_INFINITY)).isEqualTo(List.of(middle, high));
    assertThat(heatmapOfRow(NaN, NEGATIVE_INFINITY)).isEqualTo(List.of(new int[4], low));
    assertThat(heatmapOfRow(-1.7e308, 0, 1.7e308)).isEqualTo(List.of(low, middle, high));
    assertThat(heatmapOfRow(0, Double.MIN_VALUE)).isEqualTo(List.of(low, high));

    Path file = folder.resolve("range.png");
    Images.saveHeatmap(file, Nd.asarray(new int[][] {{-9}, {2}, {99}}), 0, 4);
    assertThat(Images.load(file).get(":, 0")).isEqualTo(List.of(low, middle, high));
  }

  /** CIELAB is another model than the one that the map is built in, so the two agree roughly. */
  @Test
  @Tag("host")
  void theColourMapGrowsLighterAtASteadyRate() throws IOException {
    NdArray colours = colourMap();
    assertThat(colours.get(":, 3").min()).isEqualTo(255);
    double[] lightness =
        Arrays.stream(colours.to(int[][].class)).mapToDouble(ImagesSaveTest::lightness).toArray();
    double meanStep = (lightness[254] - lightness[0]) / 254;
    assertThat(meanStep).isGreaterThan(0.25);
    for (int i = 0; i + 16 < lightness.length; i++) {
      assertThat(lightness[i + 2]).isGreaterThan(lightness[i]);
      assertThat(lightness[i + 16] - lightness[i]).isCloseTo(16 * meanStep, withinPercentage(25));
    }
  }

  private static double lightness(int[] rgb) {
    double luminance = 0.2126 * linear(rgb[0]) + 0.7152 * linear(rgb[1]) + 0.0722 * linear(rgb[2]);
    return 116 * Math.cbrt(luminance) - 16;
  }

  private static double linear(int sample) {
    double encoded = sample / 255.0;
    return encoded <= 0.04045 ? encoded / 12.92 : Math.pow((encoded + 0.055) / 1.055, 2.4);
  }

  private NdArray colourMap() throws IOException {
    return heatmap(Nd.arange(255).reshape(1, 255)).get(0);
  }

  private NdArray heatmapOfRow(double... values) throws IOException {
    return heatmap(Nd.asarray(new double[][] {values})).get(0);
  }

  private NdArray heatmap(NdArray x) throws IOException {
    Images.saveHeatmap(folder.resolve("heat.png"), x);
    return Images.load(folder.resolve("heat.png"));
  }

  private NdArray saved(String name, NdArray x) throws IOException {
    Images.save(folder.resolve(name), x);
    return Images.load(folder.resolve(name));
  }

  private static void assertRefused(ThrowingCallable save, String reason) {
    assertThatIllegalArgumentException()
        .isThrownBy(save)
        .withMessageStartingWith("Images.save")
        .withMessageContaining(reason);
  }
}
