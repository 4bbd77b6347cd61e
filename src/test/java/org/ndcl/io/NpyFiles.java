package org.ndcl.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The bytes of test files: those that {@code npy_fixtures.py} wrote, and hand-made ones. */
public final class NpyFiles {
  private NpyFiles() {}

  public static byte[] fromNumPy(String name) throws IOException {
    try (InputStream file = NpyFiles.class.getResourceAsStream("/fixtures/npy/" + name + ".npy")) {
      return file.readAllBytes();
    }
  }

  /** Returns a version 1.0 file with exactly this header, and so with no alignment. */
  public static byte[] withHeader(String header, byte[] data) {
    return ByteBuffer.allocate(10 + header.length() + data.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put("\u0093NUMPY\1\0".getBytes(ISO_8859_1))
        .putShort((short) header.length())
        .put(header.getBytes(ISO_8859_1))
        .put(data)
        .array();
  }

  public static String header(String descr, String shape) {
    return "{'descr': '" + descr + "', 'fortran_order': False, 'shape': " + shape + ", }\n";
  }
}
