package org.ndcl.io;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.UINT16;
import static org.ndcl.core.DType.UINT8;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.awt.color.ColorSpace;
import java.awt.color.ICC_Profile;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Copy;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;

@Tag("host")
class ImagesLoadTest {
  private static final int APP1 = 0xe1;
  private static final int APP2 = 0xe2;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "0,1,1", "0,2,1", "0,4,1", "0,8,1", "0,16,1", "4,8,2", "4,16,2", "2,8,3", "2,16,3", "6,8,4",
    "6,16,4"
  })
  void aPngGivesItsStoredSamplesWhateverItsGamma(int colourType, int depth, int channels)
      throws IOException {
    int width = 4099;
    Random random = new Random(depth);
    int[][] rows = new int[3][];
    Arrays.setAll(rows, row -> random.ints(width * channels, 0, 1 << depth).toArray());
    PngFile png = new PngFile(3, width, depth, colourType).chunk("gAMA", "000186a0");
    assertThat(Images.load(png.rows(rows).writeIn(folder)))
        .hasDType(depth == 16 ? UINT16 : UINT8)
        .isEqualTo(Nd.asarray(rows).reshape(3, width, channels));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 8})
  void aPaletteGivesItsColours(int depth) throws IOException {
    int[] indices = {1, 0, 1};
    PngFile opaque = new PngFile(1, 3, depth, PngFile.PALETTE).chunk("PLTE", "010203fafbfc");
    assertThat(Images.load(opaque.rows(indices).writeIn(folder)))
        .hasDType(UINT8)
        .isEqualTo(new int[][][] {{{250, 251, 252}, {1, 2, 3}, {250, 251, 252}}});
    PngFile veiled = new PngFile(1, 3, depth, PngFile.PALETTE).chunk("PLTE", "010203fafbfc");
    assertThat(Images.load(veiled.chunk("tRNS", "80").rows(indices).writeIn(folder)))
        .isEqualTo(new int[][][] {{{250, 251, 252, 255}, {1, 2, 3, 128}, {250, 251, 252, 255}}});
  }

  @Test
  void aTransparentColourChangesNoSample() throws IOException {
    PngFile grey = new PngFile(1, 2, 2, PngFile.GREY).chunk("tRNS", "0001");
    assertThat(Images.load(grey.rows(new int[] {1, 3}).writeIn(folder)))
        .isEqualTo(new int[][][] {{{1}, {3}}});
    PngFile rgb = new PngFile(1, 1, 8, PngFile.RGB).chunk("tRNS", "000100020003");
    assertThat(Images.load(rgb.rows(new int[] {1, 2, 3}).writeIn(folder)))
        .isEqualTo(new int[][][] {{{1, 2, 3}}});
  }

  @Test
  void optionsConvertWithoutScaling() throws IOException {
    Path file =
        new PngFile(1, 2, 8, PngFile.GREY_ALPHA).rows(new int[] {9, 255, 0, 7}).writeIn(folder);
    NdArray x = Images.load(file, FLOAT32, Order.F);
    assertThat(x).hasDType(FLOAT32).isEqualTo(new int[][][] {{{9, 255}, {0, 7}}});
    assertThat(x.isContiguous(Order.F)).isTrue();
    assertThatIllegalArgumentException().isThrownBy(() -> Images.load(file, Copy.NEVER));
  }

  @Test
  void aJpegIgnoresItsOrientationAndItsProfile() throws IOException {
    Path file = noise("photo.jpg");
    NdArray plain = Images.load(file);
    byte[] original = Files.readAllBytes(file);
    String turnRight = "4578696600004d4d002a00000008000101120003000000010006000000000000";
    Files.write(file, withSegment(original, APP1, HexFormat.of().parseHex(turnRight)));
    assertThat(Images.load(file)).isEqualTo(plain);
    byte[] linear = ICC_Profile.getInstance(ColorSpace.CS_LINEAR_RGB).getData();
    for (byte[] profile : new byte[][] {linear, new byte[200]}) {
      ByteBuffer segment = ByteBuffer.allocate(14 + profile.length);
      segment.put("ICC_PROFILE\0\1\1".getBytes(US_ASCII)).put(profile);
      Files.write(file, withSegment(original, APP2, segment.array()));
      assertThat(Images.load(file)).isEqualTo(plain);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"cut.png", "cut.jpg"})
  void everyTruncationIsRefused(String name) throws IOException {
    Path file = noise(name);
    byte[] whole = Files.readAllBytes(file);
    for (int length = whole.length - 1; length >= 0; length -= length % 7 + 1) {
      assertRefused(Files.write(file, Arrays.copyOf(whole, length)), "");
    }
  }

  @Test
  void aJpegThatEndsEarlyIsRefusedEvenWithItsEndMarker() throws IOException {
    Path file = noise("short.jpg");
    byte[] whole = Files.readAllBytes(file);
    ByteBuffer cut = ByteBuffer.wrap(Arrays.copyOf(whole, whole.length - 100));
    cut.putShort(cut.limit() - 2, (short) 0xffd9);
    assertRefused(Files.write(file, cut.array()), "damaged or cut short");
  }

  @Test
  void aDamagedPngIsRefused() throws IOException {
    Path file = noise("flipped.png");
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    assertRefused(Files.write(file, bytes), "checksum");
    PngFile oneColour = new PngFile(1, 1, 2, PngFile.PALETTE).chunk("PLTE", "010203");
    assertRefused(oneColour.rows(new int[] {1}).writeIn(folder), "index 1 in a palette of 1");
    assertRefused(new PngFile(2, 1, 8, PngFile.GREY).rows(new int[1]).writeIn(folder), "decoded");
    assertRefused(new PngFile(1, 1, 3, PngFile.GREY).rows(new int[1]).writeIn(folder), "decoded");
  }

  @Test
  void aCmykJpegIsRefused() throws IOException {
    Path file = folder.resolve("print.jpg");
    ImageWriter writer = ImageIO.getImageWritersByFormatName("jpeg").next();
    try (ImageOutputStream output = ImageIO.createImageOutputStream(file.toFile())) {
      writer.setOutput(output);
      Raster inks = Raster.createInterleavedRaster(DataBuffer.TYPE_BYTE, 8, 8, 4, null);
      writer.write(new IIOImage(inks, null, null));
    } finally {
      writer.dispose();
    }
    assertRefused(file, "CMYK");
  }

  @Test
  void absurdDimensionsAreRefusedFromTheHeader() throws IOException {
    PngFile empty = new PngFile(9000, 9000, 8, PngFile.RGBA).rows(new int[4]);
    assertRefused(empty.writeIn(folder), "9,000 rows of 9,000 pixels, more than its data");
    PngFile vast = new PngFile(50_000, 50_000, 1, PngFile.GREY).chunk("IDAT", new byte[400_000]);
    assertRefused(vast.writeIn(folder), "more than ImageIO can hold");

    Path file = noise("vast.jpg");
    String hex = HexFormat.of().formatHex(Files.readAllBytes(file));
    Files.write(
        file, HexFormat.of().parseHex(hex.replace("ffc000110800100018", "ffc000110823282328")));
    assertRefused(file, "9,000 rows of 9,000 pixels, more than its data");
  }

  @Test
  void otherFilesAreRefused() throws IOException {
    assertRefused(Files.writeString(folder.resolve("text.png"), "GIF89a, or not"), "neither a PNG");
    assertRefused(folder, "directory");
    assertThatExceptionOfType(NoSuchFileException.class)
        .isThrownBy(() -> Images.load(folder.resolve("missing.png")));
  }

  private Path noise(String name) throws IOException {
    Path file = folder.resolve(name);
    Images.save(file, Generator.of(1).integers(0, 256, Shape.of(16, 24, 3), UINT8));
    return file;
  }

  private static byte[] withSegment(byte[] jpeg, int marker, byte[] data) {
    return ByteBuffer.allocate(jpeg.length + 4 + data.length)
        .put(jpeg, 0, 2)
        .putShort((short) (0xff00 | marker))
        .putShort((short) (2 + data.length))
        .put(data)
        .put(jpeg, 2, jpeg.length - 2)
        .array();
  }

  private static void assertRefused(Path file, String reason) {
    assertThatIOException()
        .isThrownBy(() -> Images.load(file))
        .withMessageStartingWith("Images.load: " + file)
        .withMessageContaining(reason);
  }
}
