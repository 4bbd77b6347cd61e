package org.ndcl.io;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** The bytes of hand-made archives. */
public final class ZipFiles {
  private static final int END_BYTES = 22;

  private ZipFiles() {}

  /** Returns the contents deflated, as 0.npy, 1.npy and so on. */
  public static byte[] of(List<byte[]> contents) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (int i = 0; i < contents.size(); i++) {
        ZipEntry entry = new ZipEntry(i + ".npy");
        entry.setTime(0);
        entry.setComment("note");
        zip.putNextEntry(entry);
        zip.write(contents.get(i));
      }
    }
    return bytes.toByteArray();
  }

  /** Returns the archive with a ZIP64 end record that claims so many entries. */
  public static byte[] asZip64(byte[] zip, long entries) {
    int end = zip.length - END_BYTES;
    ByteBuffer old = ByteBuffer.wrap(zip).order(ByteOrder.LITTLE_ENDIAN);
    ByteBuffer out = ByteBuffer.allocate(zip.length + 76).order(ByteOrder.LITTLE_ENDIAN);
    out.put(zip, 0, end);
    out.putInt(0x06064b50).putLong(44).putShort((short) 45).putShort((short) 45).putLong(0);
    out.putLong(entries).putLong(entries).putLong(old.getInt(end + 12));
    out.putLong(old.getInt(end + 16));
    out.putInt(0x07064b50).putInt(0).putLong(end).putInt(1);
    out.putInt(0x06054b50).putInt(0).putInt(-1).putInt(-1).putInt(-1).putShort((short) 0);
    return out.array();
  }
}
