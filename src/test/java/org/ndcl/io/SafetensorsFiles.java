package org.ndcl.io;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Builds safetensors files from their parts, sound or not. */
public final class SafetensorsFiles {
  private SafetensorsFiles() {}

  public static byte[] of(byte[] header, byte[] data) {
    return ByteBuffer.allocate(Long.BYTES + header.length + data.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(header.length)
        .put(header)
        .put(data)
        .array();
  }

  /** One array's part of a header. */
  public static String entry(String name, String dtype, String shape, String offsets) {
    return "\"%s\":{\"dtype\":\"%s\",\"shape\":[%s],\"data_offsets\":[%s]}"
        .formatted(name, dtype, shape, offsets);
  }
}
