package org.ndcl.internal.ops.host;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * A position in a list of Java rows, for copying them to or from chunks of bytes. A chunk may end
 * inside a row.
 */
final class RowCursor {
  private final JavaElementType primitive;
  private final List<Object> rows;
  private int row;
  private int column;

  RowCursor(JavaElementType primitive, List<Object> rows) {
    this.primitive = primitive;
    this.rows = rows;
  }

  static int length(Object row) {
    return row instanceof Buffer buffer ? buffer.remaining() : Array.getLength(row);
  }

  void fill(ByteBuffer chunk) {
    move(chunk, true);
  }

  void drain(ByteBuffer chunk) {
    move(chunk, false);
  }

  private void move(ByteBuffer chunk, boolean filling) {
    while (chunk.hasRemaining()) {
      Object current = rows.get(row);
      int length = length(current);
      int count = Math.min(length - column, chunk.remaining() / primitive.dtype.itemSize());
      if (filling) {
        primitive.put(current, column, count, chunk);
      } else {
        primitive.get(chunk, current, column, count);
      }
      column += count;
      if (column == length) {
        row++;
        column = 0;
      }
    }
  }
}
