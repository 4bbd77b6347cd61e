package org.ndcl.internal.ops.host;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.List;
import org.ndcl.internal.memory.ByteChunkHandler;

/**
 * A position in a list of Java rows, for copying them to or from chunks of bytes. A chunk may end
 * inside a row.
 */
final class RowCursor implements ByteChunkHandler<RuntimeException> {
  private final JavaElementType primitive;
  private final List<Object> rows;
  private final boolean filling;
  private int row;
  private int column;

  /** {@code filling} says that the rows are copied to the chunks. */
  RowCursor(JavaElementType primitive, List<Object> rows, boolean filling) {
    this.primitive = primitive;
    this.rows = rows;
    this.filling = filling;
  }

  static int length(Object row) {
    return row instanceof Buffer buffer ? buffer.remaining() : Array.getLength(row);
  }

  @Override
  public boolean acceptAll(Object array, int index) {
    for (Object current : rows) {
      if (current.getClass() != array.getClass()) {
        return false;
      }
    }
    int next = index;
    for (Object current : rows) {
      int length = Array.getLength(current);
      if (filling) {
        System.arraycopy(current, 0, array, next, length);
      } else {
        System.arraycopy(array, next, current, 0, length);
      }
      next += length;
    }
    return true;
  }

  @Override
  public void accept(ByteBuffer chunk) {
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
