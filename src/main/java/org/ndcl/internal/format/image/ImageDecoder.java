package org.ndcl.internal.format.image;

import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import javax.imageio.IIOException;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;
import org.ndcl.internal.format.HeapBudget;
import org.ndcl.internal.format.Input;

/**
 * Decodes a PNG or JPEG file to the samples that it stores, or fails. By default ImageIO converts
 * colours and paints missing data grey. Messages give the fault alone; the caller adds the function
 * and the file.
 */
public final class ImageDecoder {
  /** Deflate spends at least two bits on 258 bytes. */
  private static final long MAX_PNG_COMPRESSION = 1032;

  /** Each block of 64 samples takes at least a bit, and subsampling may halve their number. */
  private static final long MAX_JPEG_PIXELS_PER_BYTE = 2 * 64 * Byte.SIZE;

  private static final int COLOUR_TYPE_OFFSET = 25;
  private static final int PALETTE_COLOUR_TYPE = 3;

  /** The PNG reader works in this many rows beside the picture. */
  private static final int WORKING_ROWS = 3;

  private ImageDecoder() {}

  public static DecodedImage decode(Input file) throws IOException {
    ImageFormat format = ImageFormat.of(file);
    long fileBytes = file.sizeUpTo(HeapBudget.PICTURE.bytes() + 1);
    // ImageIO caches every byte that it reads, even of the parts that it skips.
    HeapBudget.PICTURE.require(fileBytes, "the file");
    ImageReader reader = format.newReader();
    try (InputStream bytes = file.openUninterruptibly();
        ImageInputStream input = new MemoryCacheImageInputStream(bytes)) {
      return format == ImageFormat.PNG
          ? decodePng(reader, input, PngSummary.verify(file), fileBytes)
          : decodeJpeg(reader, input, fileBytes);
    } catch (IIOException | RuntimeException e) {
      // The codecs answer some malformed files with unchecked exceptions.
      throw new IOException("the " + format + " data cannot be decoded: " + reason(e), e);
    } finally {
      reader.dispose();
    }
  }

  private static DecodedImage decodePng(
      ImageReader reader, ImageInputStream input, PngSummary png, long fileBytes)
      throws IOException {
    // ImageIO shows grey of fewer than 8 bits as a palette too.
    input.seek(COLOUR_TYPE_OFFSET);
    boolean hasPalette = input.read() == PALETTE_COLOUR_TYPE;
    input.seek(0);
    reader.setInput(input, true, true);
    ImageTypeSpecifier stored = reader.getRawImageType(0);
    long bitsPerPixel = (long) stored.getNumBands() * stored.getBitsPerBand(0);
    requireRoom(
        reader,
        stored,
        png.compressedBytes() * MAX_PNG_COMPRESSION * Byte.SIZE / bitsPerPixel,
        fileBytes);
    ImageReadParam settings = reader.getDefaultReadParam();
    settings.setDestinationType(stored);
    BufferedImage image = reader.read(0, settings);
    return hasPalette
        ? DecodedImage.indexed(
            image.getRaster(), (IndexColorModel) image.getColorModel(), png.paletteSize())
        : DecodedImage.direct(image.getRaster());
  }

  private static DecodedImage decodeJpeg(ImageReader reader, ImageInputStream input, long fileBytes)
      throws IOException {
    List<String> warnings = new ArrayList<>();
    reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
    reader.setInput(input, true, true);
    Iterator<ImageTypeSpecifier> types = reader.getImageTypes(0);
    ImageTypeSpecifier type = types.hasNext() ? types.next() : null;
    if (type == null || (type.getNumBands() != 1 && type.getNumBands() != 3)) {
      throw new IOException(
          "the JPEG is in CMYK, or in another form that is neither grey nor RGB; convert it to RGB");
    }
    requireRoom(reader, type, fileBytes * MAX_JPEG_PIXELS_PER_BYTE, fileBytes);
    ImageReadParam settings = reader.getDefaultReadParam();
    // Naming the bands keeps the reader from converting an embedded colour profile to sRGB.
    settings.setSourceBands(IntStream.range(0, type.getNumBands()).toArray());
    BufferedImage image = reader.read(0, settings);
    // The decoder reports only its first warning, so even a mild one may hide lost pixels.
    for (String warning : warnings) {
      if (!warning.contains("color profile")) {
        throw new IOException("the JPEG data is damaged or cut short: " + warning);
      }
    }
    return DecodedImage.direct(image.getRaster());
  }

  /** Checks the size that the header claims against the data and the heap, before allocating. */
  private static void requireRoom(
      ImageReader reader, ImageTypeSpecifier type, long maxPixels, long fileBytes)
      throws IOException {
    int height = reader.getHeight(0);
    int width = reader.getWidth(0);
    long pixels = (long) height * width;
    String claim = String.format(Locale.ROOT, "it claims %,d rows of %,d pixels", height, width);
    if (pixels > maxPixels) {
      throw new IOException(claim + ", more than its data can hold; it is damaged or cut short");
    }
    if (pixels > Pictures.MAX_SAMPLES / type.getNumBands()) {
      throw new IOException(claim + ", more than ImageIO can hold; cut it into tiles");
    }
    long bitsPerPixel = Arrays.stream(type.getSampleModel().getSampleSize()).sum();
    long rowBytes = (width * bitsPerPixel + Byte.SIZE - 1) / Byte.SIZE;
    HeapBudget.PICTURE.require(
        fileBytes + rowBytes * ((long) height + WORKING_ROWS), claim + ", which");
  }

  /** The message of the root cause, which ImageIO wraps in vaguer exceptions. */
  private static String reason(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause != null
        ? reason(cause)
        : Objects.requireNonNullElse(failure.getMessage(), failure.toString());
  }
}
