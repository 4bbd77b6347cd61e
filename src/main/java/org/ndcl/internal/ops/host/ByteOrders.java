package org.ndcl.internal.ops.host;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;

/** Converts elements to the native byte order. */
public final class ByteOrders {
  private ByteOrders() {}

  /**
   * Swaps the elements up to the chunk's limit in place. Each part of a complex swaps by itself.
   */
  public static void toNative(ByteBuffer chunk, DType dtype, ByteOrder storedOrder) {
    int width = Kind.part(dtype).itemSize();
    if (width == 1 || storedOrder == ByteOrder.nativeOrder()) {
      return;
    }
    for (int at = 0; at < chunk.limit(); at += width) {
      switch (width) {
        case 2 -> chunk.putShort(at, Short.reverseBytes(chunk.getShort(at)));
        case 4 -> chunk.putInt(at, Integer.reverseBytes(chunk.getInt(at)));
        default -> chunk.putLong(at, Long.reverseBytes(chunk.getLong(at)));
      }
    }
  }
}
