package org.ndcl.io;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.DeflaterOutputStream;

/** Writes a PNG file chunk by chunk, so that no test of reading depends on ImageIO's writer. */
final class PngFile {
  static final int GREY = 0;
  static final int RGB = 2;
  static final int PALETTE = 3;
  static final int GREY_ALPHA = 4;
  static final int RGBA = 6;

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final int depth;

  PngFile(int height, int width, int depth, int colourType) {
    this.depth = depth;
    bytes.writeBytes(HexFormat.of().parseHex("89504e470d0a1a0a"));
    ByteBuffer header = ByteBuffer.allocate(13).putInt(width).putInt(height);
    chunk("IHDR", header.put((byte) depth).put((byte) colourType).array());
  }

  PngFile chunk(String type, String hex) {
    return chunk(type, HexFormat.of().parseHex(hex));
  }

  PngFile chunk(String type, byte[] data) {
    ByteBuffer chunk = ByteBuffer.allocate(12 + data.length);
    chunk.putInt(data.length).put(type.getBytes(US_ASCII)).put(data);
    CRC32 checksum = new CRC32();
    checksum.update(chunk.array(), 4, 4 + data.length);
    bytes.writeBytes(chunk.putInt((int) checksum.getValue()).array());
    return this;
  }

  /** Packs the samples of each row behind a byte that asks for no filter. */
  PngFile rows(int[]... rows) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (DeflaterOutputStream deflater = new DeflaterOutputStream(compressed)) {
      for (int[] row : rows) {
        byte[] packed = new byte[1 + (row.length * depth + 7) / 8];
        for (int bit = 0; bit < row.length * depth; bit++) {
          int value = (row[bit / depth] >> (depth - 1 - bit % depth)) & 1;
          packed[1 + bit / 8] |= (byte) (value << (7 - bit % 8));
        }
        deflater.write(packed);
      }
    }
    return chunk("IDAT", compressed.toByteArray());
  }

  Path writeIn(Path folder) throws IOException {
    chunk("IEND", "");
    return Files.write(folder.resolve("made.png"), bytes.toByteArray());
  }
}
