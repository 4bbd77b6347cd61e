package org.ndcl.internal.format;

import java.io.IOException;
import java.util.Locale;

/**
 * How much of the Java heap a load may fill with each part of a file. A fixed limit would be either
 * too high for a small heap or too low for valid files.
 */
public enum HeapBudget {
  /** One row of a text table. A dozen are held while the delimiter is detected. */
  TABLE_ROW(16),
  /** The cells of a table that keeps its text. */
  TABLE_TEXT(2),
  /** A zip directory. An entry takes some 50 bytes in the file, and about 20 times that loaded. */
  ARCHIVE_DIRECTORY(64),
  /** A safetensors header. Parsed JSON takes up to 50 times the bytes of its text. */
  JSON_HEADER(128),
  ARCHIVE_SMALL_ARRAYS(2),
  PICTURE(2),
  /** The start of a stream, beyond which it is kept on the disk. */
  STREAM(32);

  private final int divisor;
  private final long bytes;

  HeapBudget(int divisor) {
    this.divisor = divisor;
    this.bytes = Runtime.getRuntime().maxMemory() / divisor;
  }

  public long bytes() {
    return bytes;
  }

  /** Throws unless the named part fits. */
  public void require(long needed, String part) throws IOException {
    if (needed > bytes) {
      throw new IOException(refusal(part));
    }
  }

  public String refusal(String part) {
    return String.format(
        Locale.ROOT,
        "%s would take more than the limit of %,d bytes, which is 1/%d of the Java heap; raise -Xmx",
        part,
        bytes,
        divisor);
  }
}
