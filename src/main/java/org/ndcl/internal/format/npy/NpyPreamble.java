package org.ndcl.internal.format.npy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import org.ndcl.internal.format.BoundedInput;
import org.ndcl.internal.format.EmptyInputException;

/** The bytes around a {@code .npy} header's text: signature, version, length and padding. */
final class NpyPreamble {
  private static final String SIGNATURE = "\u0093NUMPY";
  private static final int VERSION_BYTES = 2;
  private static final int DATA_ALIGNMENT = 64;

  /** NumPy's own limit. No array of plain numbers needs a fifth of it. */
  private static final int MAX_HEADER_LENGTH = 10_000;

  private NpyPreamble() {}

  /** Returns the header's text, and leaves the input at the first element. */
  static String read(BoundedInput input) throws IOException {
    readSignature(input);
    ByteBuffer version = input.next(VERSION_BYTES, "the format version");
    int major = Byte.toUnsignedInt(version.get());
    int minor = Byte.toUnsignedInt(version.get());
    if (major < 1 || major > 3 || minor != 0) {
      throw new IOException(
          "format version " + major + "." + minor + " is unknown; save it as 1.0, 2.0 or 3.0");
    }
    ByteBuffer field = input.next(major == 1 ? Short.BYTES : Integer.BYTES, "the header's length");
    long length = major == 1 ? field.getChar() : Integer.toUnsignedLong(field.getInt());
    if (length > MAX_HEADER_LENGTH) {
      throw new UnsupportedContentException(
          ("the header claims " + length + " bytes, more than the limit of " + MAX_HEADER_LENGTH)
              + "; the file is damaged, or holds records, whose fields must be saved one by one");
    }
    byte[] text = input.next((int) length, "the header").array();
    return new String(text, major == 3 ? UTF_8 : ISO_8859_1);
  }

  /** Returns everything before the first element, in version 1.0, which fits any of our headers. */
  static ByteBuffer around(String headerText) {
    int prefixBytes = SIGNATURE.length() + VERSION_BYTES + Short.BYTES;
    int unpadded = prefixBytes + headerText.length() + 1;
    String line = headerText + " ".repeat(DATA_ALIGNMENT - unpadded % DATA_ALIGNMENT) + "\n";
    return ByteBuffer.allocate(prefixBytes + line.length())
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(SIGNATURE.getBytes(ISO_8859_1))
        .put(new byte[] {1, 0})
        .putShort((short) line.length())
        .put(line.getBytes(ISO_8859_1))
        .flip();
  }

  /** Reads the start of a stream, to tell whether it has the signature. */
  static boolean hasSignature(InputStream stream) throws IOException {
    return new String(stream.readNBytes(SIGNATURE.length()), ISO_8859_1).equals(SIGNATURE);
  }

  /** Checks the signature. A file that ends inside it is accepted here, and fails as truncated. */
  private static void readSignature(BoundedInput input) throws IOException {
    int count = (int) input.remainingUpTo(SIGNATURE.length());
    if (count == 0) {
      throw new EmptyInputException();
    }
    byte[] bytes = input.next(count, "the signature").array();
    String start = new String(bytes, ISO_8859_1);
    if (SIGNATURE.startsWith(start)) {
      return;
    }
    if (start.startsWith("PK\3\4") || start.startsWith("PK\5\6")) {
      throw new IOException("it is a zip archive, as an .npz file is; load it with Npz.load");
    }
    String found =
        start.matches("[\\p{Print}\\s]+")
            ? "the text \"" + start.lines().findFirst().orElse("") + "\""
            : "the bytes " + HexFormat.ofDelimiter(" ").formatHex(bytes);
    throw new IOException(
        ("it is not a .npy file: it starts with " + found)
            + " in place of \\x93NUMPY; convert it with numpy.save");
  }
}
