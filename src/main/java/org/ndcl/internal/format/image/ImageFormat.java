package org.ndcl.internal.format.image;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.Locale;
import javax.imageio.IIOException;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.ndcl.internal.format.Input;

/** The formats of pictures, and their codecs. */
public enum ImageFormat {
  PNG("89504e470d0a1a0a"),
  JPEG("ffd8ff");

  static final int PNG_SIGNATURE_BYTES = 8;

  private static final float JPEG_QUALITY = 0.95f;

  /** How a file starts, in hexadecimal. */
  private final String signature;

  ImageFormat(String signature) {
    this.signature = signature;
  }

  /** The format that a file's first bytes show. */
  static ImageFormat of(Input file) throws IOException {
    String start;
    try (InputStream input = file.openUninterruptibly()) {
      start = HexFormat.of().formatHex(input.readNBytes(PNG_SIGNATURE_BYTES));
    }
    for (ImageFormat format : values()) {
      if (start.startsWith(format.signature)) {
        return format;
      }
    }
    throw new IOException("it is neither a PNG nor a JPEG file; convert it to one of these");
  }

  /** The format that a file's name asks for. */
  public static ImageFormat named(String function, Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    if (name.endsWith(".png")) {
      return PNG;
    }
    if (name.endsWith(".jpg") || name.endsWith(".jpeg")) {
      return JPEG;
    }
    throw new IllegalArgumentException(
        function + ": the name " + file + " shows no format; end it in .png, .jpg or .jpeg");
  }

  /** Checks the name of a kind of picture that is always a PNG. */
  public static void requirePng(String function, String kind, Path file) {
    if (!file.toString().toLowerCase(Locale.ROOT).endsWith(".png")) {
      throw new IllegalArgumentException(
          function + ": a " + kind + " is a PNG, but the name is " + file + "; end it in .png");
    }
  }

  /** A new reader, which the caller must dispose of. */
  ImageReader newReader() throws IOException {
    return builtIn(ImageIO.getImageReadersByFormatName(name()));
  }

  public void write(BufferedImage picture, WritableByteChannel file) throws IOException {
    ImageWriter writer = builtIn(ImageIO.getImageWritersByFormatName(name()));
    // This stream needs no temporary file, and leaves the channel open.
    try (ImageOutputStream output =
        new MemoryCacheImageOutputStream(Channels.newOutputStream(file))) {
      ImageWriteParam settings = writer.getDefaultWriteParam();
      if (this == JPEG) {
        settings.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
        settings.setCompressionQuality(JPEG_QUALITY);
      }
      writer.setOutput(output);
      writer.write(null, new IIOImage(picture, null, null), settings);
    } catch (IIOException vague) {
      throw vague.getCause() instanceof IOException telling ? telling : vague;
    } finally {
      writer.dispose();
    }
  }

  /**
   * Picks the JDK's own codec. Plug-ins on the class path come first, and may treat colours and
   * damaged data differently.
   */
  private <T> T builtIn(Iterator<T> codecs) throws IOException {
    while (codecs.hasNext()) {
      T codec = codecs.next();
      if (codec.getClass().getModule().equals(ImageIO.class.getModule())) {
        return codec;
      }
    }
    throw new IOException("the JDK's own " + this + " codec is not registered with ImageIO");
  }
}
