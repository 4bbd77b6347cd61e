package org.ndcl.io;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Objects;
import org.ndcl.NdArray;
import org.ndcl.core.ArrayOption;
import org.ndcl.internal.format.FileCalls;
import org.ndcl.internal.format.LoadOptions;
import org.ndcl.internal.format.image.DecodedImage;
import org.ndcl.internal.format.image.Heatmap;
import org.ndcl.internal.format.image.ImageDecoder;
import org.ndcl.internal.format.image.ImageFormat;
import org.ndcl.internal.format.image.Pictures;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Options;

/**
 * PNG and JPEG files, as arrays of shape {@code (height, width, channels)}.
 *
 * <pre>{@code
 * NdArray photo = Images.load(Path.of("photo.jpg"), FLOAT32).divide(255);
 * Images.save(Path.of("mirrored.png"), photo.flip(1));
 * Images.saveHeatmap(Path.of("brightness.png"), photo.mean(2));
 * }</pre>
 *
 * <p>One channel is grey, two are grey and alpha, three are RGB and four are RGBA. Alpha is not
 * premultiplied, and row 0 is the top. The JDK's ImageIO does the coding. It needs no display, but
 * it holds the picture on the Java heap.
 */
public final class Images {
  private Images() {}

  /** The format of a picture that is saved to a stream, which has no name to show it. */
  public enum Format {
    /** Lossless, with 8 or 16 bits and 1 to 4 channels. */
    PNG,
    /** Of quality 95, with 8 bits and no alpha. */
    JPEG
  }

  /**
   * Reads a PNG or a JPEG file, whatever its name.
   *
   * <p>The array holds the samples as stored, in {@code UINT16} for a 16-bit PNG and otherwise in
   * {@code UINT8}. Nothing is scaled, not even by a {@code DType} option: a 2-bit grey PNG gives 0
   * to 3. A palette gives its colours as RGB, or as RGBA if one is not opaque. Gamma, colour
   * profiles and the one transparent colour that a grey or RGB PNG may name are ignored. So is EXIF
   * orientation: a photograph that a viewer would turn upright arrives as the camera stored it.
   *
   * @param path the file
   * @param options any of a {@code DType}, a {@code Device}, an {@code Order} and a {@code UsmType}
   * @return a new array of shape {@code (height, width, channels)}, also for a grey picture
   * @throws IOException if the file cannot be read, is neither PNG nor JPEG, is damaged or cut
   *     short, is a CMYK JPEG, or claims more pixels than it or the heap can hold
   * @throws IllegalArgumentException if an option is repeated or does not apply, or the device
   *     lacks the dtype
   */
  public static NdArray load(Path path, ArrayOption... options) throws IOException {
    Options wanted = LoadOptions.of("Images.load", options);
    return FileCalls.load("Images.load", path, input -> array(ImageDecoder.decode(input), wanted));
  }

  /**
   * Reads a stream to its end, as {@link #load(Path, ArrayOption...)} reads a file.
   *
   * @param stream the source, which is left open
   * @param options any of a {@code DType}, a {@code Device}, an {@code Order} and a {@code UsmType}
   * @return a new array of shape {@code (height, width, channels)}
   * @throws IOException as for a file, or if the stream is longer than 1 GiB
   */
  public static NdArray load(InputStream stream, ArrayOption... options) throws IOException {
    Options wanted = LoadOptions.of("Images.load", options);
    return FileCalls.load(
        "Images.load", stream, input -> array(ImageDecoder.decode(input), wanted));
  }

  /**
   * Copies a picture of any type.
   *
   * <p>Grey and RGB samples of 8 or 16 bits arrive as stored, in {@code UINT8} or {@code UINT16},
   * and in the order of this class whatever the picture's own. Any other picture, such as one with
   * a palette, 5-bit colours or premultiplied alpha, gives the colours of {@link
   * BufferedImage#getRGB(int, int)} as RGB or RGBA in {@code UINT8}.
   *
   * @param image the picture
   * @param options any of a {@code DType}, a {@code Device}, an {@code Order} and a {@code UsmType}
   * @return a new array of shape {@code (height, width, channels)}, also for a grey picture
   * @throws IllegalArgumentException if an option is repeated or does not apply, or the device
   *     lacks the dtype
   */
  public static NdArray from(BufferedImage image, ArrayOption... options) {
    Objects.requireNonNull(
        image, "Images.from: the image is null; ImageIO.read gives that for an unknown format");
    try {
      return array(DecodedImage.of(image), LoadOptions.of("Images.from", options));
    } catch (IOException onlyFromFiles) {
      throw new AssertionError(onlyFromFiles);
    }
  }

  /**
   * Copies an array to a picture with the samples that {@link #save(Path, NdArray)} would write.
   *
   * @param x an array of shape {@code (height, width)} or {@code (height, width, channels)}
   * @return a new picture: {@code TYPE_BYTE_GRAY} or {@code TYPE_USHORT_GRAY} for one channel,
   *     {@code TYPE_INT_RGB} or {@code TYPE_INT_ARGB} for 8-bit colour, and otherwise {@code
   *     TYPE_CUSTOM}
   * @throws IllegalArgumentException for an array that cannot be saved as a PNG
   */
  public static BufferedImage toBufferedImage(NdArray x) {
    return Pictures.forDrawing("Images.toBufferedImage", tensor(x));
  }

  /**
   * Writes a picture, replacing the file atomically as {@link Npy#save(Path, NdArray)} does.
   *
   * <table>
   *   <caption>The dtypes that can be saved</caption>
   *   <tr><th>dtype<th>from black to white<th>bits in the file
   *   <tr><td>{@code UINT8}<td>0 to 255<td>8
   *   <tr><td>{@code UINT16}, for PNG only<td>0 to 65535<td>16
   *   <tr><td>{@code BOOL}<td>false to true<td>8
   *   <tr><td>real floating-point<td>0 to 1<td>8, rounded to nearest
   * </table>
   *
   * @param path a name that ends in {@code .png}, or in {@code .jpg} or {@code .jpeg} for a JPEG of
   *     quality 95, in upper or lower case
   * @param x an array of shape {@code (height, width)} or {@code (height, width, channels)}, with 1
   *     to 4 channels for PNG, and 1 or 3 for JPEG
   * @throws IOException if the file cannot be written
   * @throws IllegalArgumentException for another name, shape or dtype, an empty array, or a
   *     floating-point value that is NaN, or outside 0 to 1 by more than half a step of 1/255
   */
  public static void save(Path path, NdArray x) throws IOException {
    String function = "Images.save";
    ImageFormat format = ImageFormat.named(function, path);
    write(function, path, format, Pictures.of(function, tensor(x), format));
  }

  /**
   * Writes a PNG to a stream, as {@link #save(Path, NdArray)} writes a file.
   *
   * @param stream the target, which is flushed and left open
   * @param x the picture
   * @throws IOException if the stream cannot be written
   */
  public static void save(OutputStream stream, NdArray x) throws IOException {
    save(stream, x, Format.PNG);
  }

  /**
   * Writes a PNG or a JPEG to a stream, as {@link #save(Path, NdArray)} writes a file.
   *
   * @param stream the target, which is flushed and left open
   * @param x the picture
   * @param format which of the two
   * @throws IOException if the stream cannot be written
   */
  public static void save(OutputStream stream, NdArray x, Format format) throws IOException {
    String function = "Images.save";
    ImageFormat codec = ImageFormat.valueOf(format.name());
    write(function, stream, codec, Pictures.of(function, tensor(x), codec));
  }

  /**
   * Draws a matrix as {@link #saveHeatmap(Path, NdArray, double, double)} does, over the range of
   * its finite values. If those are all equal, they take the middle colour.
   *
   * @param path a name that ends in {@code .png}
   * @param x a 2-D array that is neither empty nor complex
   * @throws IOException if the file cannot be written
   * @throws IllegalArgumentException for another name, shape or dtype
   */
  public static void saveHeatmap(Path path, NdArray x) throws IOException {
    ImageFormat.requirePng(Heatmap.FUNCTION, "heatmap", path);
    write(Heatmap.FUNCTION, path, ImageFormat.PNG, Heatmap.draw(tensor(x)));
  }

  /**
   * Draws a matrix with one pixel for each element, replacing the file atomically.
   *
   * <p>The 255 colours run from dark violet through blue and green to yellow, in steps that look
   * equal and grow steadily lighter. Values beyond the range take the colour of its nearer end. NaN
   * is transparent. Values are read as {@code double}s.
   *
   * @param path a name that ends in {@code .png}
   * @param x a 2-D array that is neither empty nor complex
   * @param min the value of the darkest colour
   * @param max the value of the lightest colour
   * @throws IOException if the file cannot be written
   * @throws IllegalArgumentException for another name, shape or dtype, or unless the bounds are
   *     finite and {@code min < max}
   */
  public static void saveHeatmap(Path path, NdArray x, double min, double max) throws IOException {
    ImageFormat.requirePng(Heatmap.FUNCTION, "heatmap", path);
    write(Heatmap.FUNCTION, path, ImageFormat.PNG, Heatmap.draw(tensor(x), min, max));
  }

  /**
   * Writes the PNG of {@link #saveHeatmap(Path, NdArray)} to a stream.
   *
   * @param stream the target, which is flushed and left open
   * @param x a 2-D array that is neither empty nor complex
   * @throws IOException if the stream cannot be written
   */
  public static void saveHeatmap(OutputStream stream, NdArray x) throws IOException {
    write(Heatmap.FUNCTION, stream, ImageFormat.PNG, Heatmap.draw(tensor(x)));
  }

  /**
   * Writes the PNG of {@link #saveHeatmap(Path, NdArray, double, double)} to a stream.
   *
   * @param stream the target, which is flushed and left open
   * @param x a 2-D array that is neither empty nor complex
   * @param min the value of the darkest colour
   * @param max the value of the lightest colour
   * @throws IOException if the stream cannot be written
   */
  public static void saveHeatmap(OutputStream stream, NdArray x, double min, double max)
      throws IOException {
    write(Heatmap.FUNCTION, stream, ImageFormat.PNG, Heatmap.draw(tensor(x), min, max));
  }

  private static void write(
      String function, OutputStream stream, ImageFormat format, BufferedImage picture)
      throws IOException {
    FileCalls.save(function, stream, file -> format.write(picture, file));
  }

  private static void write(String function, Path path, ImageFormat format, BufferedImage picture)
      throws IOException {
    FileCalls.save(function, path, file -> format.write(picture, file));
  }

  private static NdArray array(DecodedImage image, Options options) throws IOException {
    return ArrayAccess.get().wrap(image.toTensor(options), NdArray.class);
  }

  private static Tensor tensor(NdArray x) {
    return ArrayAccess.get().tensorOf(x);
  }
}
