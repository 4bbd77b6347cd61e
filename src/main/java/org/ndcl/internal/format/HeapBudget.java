package org.ndcl.internal.format;

import java.io.IOException;
import java.util.Locale;

/**
 * How much of the Java heap a load may fill with each part of a file. A fixed limit would be either
 * too high for a small heap or too low for honest files.
 */
public enum HeapBudget {
  /** A dozen rows are held while the delimiter is sought. */
  TABLE_ROW(16),
  /** An entry takes some 50 bytes there, and about twenty times that once it is loaded. */
  ARCHIVE_DIRECTORY(64),
  ARCHIVE_SMALL_ARRAYS(2),
  PICTURE(2);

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
