package org.ndcl.internal.format.npy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipException;
import org.ndcl.internal.format.BoundedInput;
import org.ndcl.internal.format.HeapBudget;

/**
 * Checks the directory size and entry count in a zip archive's end record. {@code ZipFile}
 * allocates by them before it has read one entry.
 */
final class ZipEnd {
  private static final int SIGNATURE = 0x06054b50;
  private static final int BYTES = 22;
  private static final int DIRECTORY_BYTES_OFFSET = 12;
  private static final int COMMENT_BYTES_OFFSET = 20;

  /**
   * How far from the file's end {@code ZipFile} looks for the end record: the longest comment, and
   * one more of its read blocks.
   */
  private static final int SEARCHED_BYTES = BYTES + 0xffff + 128;

  private static final int LOCATOR_SIGNATURE = 0x07064b50;
  private static final int LOCATOR_BYTES = 20;
  private static final int LOCATOR_POSITION_OFFSET = 8;

  private static final int ZIP64_SIGNATURE = 0x06064b50;
  private static final int ZIP64_BYTES = 56;
  private static final int ZIP64_ENTRIES_OFFSET = 32;
  private static final int ZIP64_DIRECTORY_BYTES_OFFSET = 40;

  /** Marks a field whose value is in the ZIP64 record. */
  private static final int SEE_ZIP64 = -1;

  private static final int MIN_ENTRY_BYTES = 46;

  private ZipEnd() {}

  /** Bytes may follow the archive, so this checks every record that could be taken for its end. */
  static void checkDirectorySize(Path path) throws IOException {
    try (SeekableByteChannel file = Files.newByteChannel(path)) {
      long start = Math.max(0, file.size() - SEARCHED_BYTES);
      ByteBuffer tail = read(file, start, (int) (file.size() - start));
      for (int at = tail.limit() - BYTES; at >= 0; at--) {
        if (tail.getInt(at) == SIGNATURE) {
          checkZip64(file, start + at);
          int claim = tail.getInt(at + DIRECTORY_BYTES_OFFSET);
          // A directory longer than all that precedes it is damage, which ZipFile reports.
          if (claim != SEE_ZIP64 && Integer.toUnsignedLong(claim) <= start + at) {
            requireRoom(Integer.toUnsignedLong(claim));
          }
          if (at + BYTES + tail.getChar(at + COMMENT_BYTES_OFFSET) == tail.limit()) {
            return;
          }
        }
      }
    }
  }

  private static void checkZip64(SeekableByteChannel file, long end) throws IOException {
    if (end < LOCATOR_BYTES) {
      return;
    }
    ByteBuffer locator = read(file, end - LOCATOR_BYTES, LOCATOR_BYTES);
    long position = locator.getLong(LOCATOR_POSITION_OFFSET);
    if (locator.getInt(0) != LOCATOR_SIGNATURE
        || position < 0
        || position > file.size() - ZIP64_BYTES) {
      return;
    }
    ByteBuffer zip64 = read(file, position, ZIP64_BYTES);
    if (zip64.getInt(0) == ZIP64_SIGNATURE) {
      long entries = zip64.getLong(ZIP64_ENTRIES_OFFSET);
      long bytes = zip64.getLong(ZIP64_DIRECTORY_BYTES_OFFSET);
      if (bytes < 0 || bytes > position || entries < 0 || entries > bytes / MIN_ENTRY_BYTES) {
        throw new ZipException(
            ("its directory claims " + Long.toUnsignedString(entries) + " entries in ")
                + (Long.toUnsignedString(bytes) + " bytes"));
      }
      requireRoom(bytes);
    }
  }

  private static void requireRoom(long directoryBytes) throws IOException {
    HeapBudget.ARCHIVE_DIRECTORY.require(directoryBytes, "its directory of entries");
  }

  private static ByteBuffer read(SeekableByteChannel file, long position, int count)
      throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(count).order(ByteOrder.LITTLE_ENDIAN);
    new BoundedInput(file.position(position), count).fill(bytes);
    return bytes.flip();
  }
}
