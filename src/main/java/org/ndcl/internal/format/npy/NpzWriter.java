package org.ndcl.internal.format.npy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.ndcl.NdArray;
import org.ndcl.internal.format.AtomicFile;
import org.ndcl.internal.format.NamedArrays;
import org.ndcl.internal.format.NonClosingOutput;
import org.ndcl.internal.text.Quoted;

/** Writes the entries of an {@code .npz} file. */
public final class NpzWriter {
  static final String SUFFIX = ".npy";

  private static final int MAX_NAME_BYTES = 0xffff - SUFFIX.length();

  /**
   * The timestamp of every entry, fixed so that equal arrays give equal files. For a date one day
   * earlier, the JDK would add the local time zone.
   */
  private static final LocalDateTime FIXED_TIME = LocalDateTime.of(1980, 1, 2, 0, 0);

  private NpzWriter() {}

  public static void requireStorable(String function, String name, NdArray x) {
    NamedArrays.requireSavable(function, name, x);
    // Python cuts a name at its first NUL.
    if (name.indexOf('\0') >= 0
        || !UTF_8.newEncoder().canEncode(name)
        || name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
      throw new IllegalArgumentException(
          (function + ": a zip archive cannot hold the name " + Quoted.text(name))
              + ("; use at most " + MAX_NAME_BYTES + " bytes of valid Unicode, without NUL"));
    }
  }

  public static void write(WritableByteChannel file, Map<String, NdArray> arrays, int method)
      throws IOException {
    Map<String, AtomicFile.Contents> entries = new LinkedHashMap<>();
    arrays.forEach((name, x) -> entries.put(name, contentsOf(x)));
    writeEntries(file, entries, method);
  }

  static AtomicFile.Contents contentsOf(NdArray x) {
    return entry -> NpyStream.write(entry, x);
  }

  static void writeEntries(
      WritableByteChannel file, Map<String, AtomicFile.Contents> entries, int method)
      throws IOException {
    // Only success closes the zip. That writes its directory, which would make a part look whole.
    ZipOutputStream zip = new ZipOutputStream(new NonClosingOutput(file));
    WritableByteChannel content = Channels.newChannel(zip);
    for (Map.Entry<String, AtomicFile.Contents> named : entries.entrySet()) {
      ZipEntry entry = new ZipEntry(named.getKey() + SUFFIX);
      entry.setMethod(method);
      entry.setTimeLocal(FIXED_TIME);
      if (method == ZipEntry.STORED) {
        // A stored entry's size and CRC come before its bytes.
        Measure measure = new Measure();
        named.getValue().writeTo(measure);
        entry.setSize(measure.size);
        entry.setCrc(measure.crc.getValue());
      }
      zip.putNextEntry(entry);
      named.getValue().writeTo(content);
      zip.closeEntry();
    }
    zip.close();
  }

  /** A channel that discards its bytes, and keeps their count and CRC. */
  private static final class Measure implements WritableByteChannel {
    private final CRC32 crc = new CRC32();
    private long size;

    @Override
    public int write(ByteBuffer bytes) {
      int count = bytes.remaining();
      crc.update(bytes);
      size += count;
      return count;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {}
  }
}
