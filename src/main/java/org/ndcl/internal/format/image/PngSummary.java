package org.ndcl.internal.format.image;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.ndcl.internal.format.Input;

/**
 * Sizes read from a PNG file's chunks while their checksums are verified. ImageIO verifies no
 * checksum, and would decode some damaged files to wrong pixels.
 *
 * @param paletteSize the colours in the palette, which ImageIO pads to a power of two
 * @param compressedBytes the size of the pixel data
 */
record PngSummary(int paletteSize, long compressedBytes) {
  private static final int BUFFER_BYTES = 1 << 16;

  static PngSummary verify(Input file) throws IOException {
    CRC32 checksum = new CRC32();
    try (DataInputStream input =
        new DataInputStream(
            new CheckedInputStream(
                new BufferedInputStream(file.openUninterruptibly()), checksum))) {
      input.skipNBytes(ImageFormat.PNG_SIGNATURE_BYTES);
      return walk(input, checksum);
    } catch (EOFException e) {
      throw new IOException("the PNG data is cut short; get a complete copy of the file", e);
    }
  }

  private static PngSummary walk(DataInputStream input, CRC32 checksum) throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    int paletteSize = 0;
    long compressedBytes = 0;
    String type;
    do {
      long length = Integer.toUnsignedLong(input.readInt());
      checksum.reset();
      type = new String(input.readNBytes(Integer.BYTES), StandardCharsets.US_ASCII);
      for (long left = length; left > 0; left -= BUFFER_BYTES) {
        input.readFully(buffer, 0, (int) Math.min(left, BUFFER_BYTES));
      }
      int computed = (int) checksum.getValue();
      if (input.readInt() != computed && decidesPixels(type)) {
        throw new IOException(
            "the PNG data is damaged: the checksum of a " + type + " chunk is wrong");
      }
      if (type.equals("PLTE")) {
        paletteSize = (int) (length / 3);
      } else if (type.equals("IDAT")) {
        compressedBytes += length;
      }
    } while (!type.equals("IEND"));
    return new PngSummary(paletteSize, compressedBytes);
  }

  /**
   * Whether a chunk affects the pixels. Other chunks are not checked, because editors often leave a
   * stale checksum on a comment or a colour profile.
   */
  private static boolean decidesPixels(String type) {
    return switch (type) {
      case "IHDR", "PLTE", "tRNS", "IDAT" -> true;
      default -> false;
    };
  }
}
