package org.ndcl.internal.jvm.index;

import org.ndcl.core.DType;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.HostBytes;

/**
 * The elements of an array of any integer type and layout, as indices on one axis. A UINT64 beyond
 * INT64 reads as {@link Long#MAX_VALUE}.
 */
public final class IntegerIndices extends Indices {
  private final HostBytes memory;
  private final DType type;
  private final long offset;
  private final Lines lines;

  /** The axis has the given length, or {@link #UNCHECKED}, and stride. */
  public IntegerIndices(HostBytes memory, DType type, Layout layout, long length, long stride) {
    super(layout.shape(), length, stride);
    this.memory = memory;
    this.type = type;
    this.offset = layout.offset();
    this.lines = new Lines(layout);
  }

  @Override
  void read(long first, int count, Batch batch) {
    if (lines.isOne()) {
      readLine(offset + first * lines.step, 0, count, batch);
      return;
    }
    long line = first / lines.length;
    long column = first - line * lines.length;
    for (int done = 0; done < count; line++, column = 0) {
      int taken = (int) Math.min(count - done, lines.length - column);
      readLine(offset + lines.start(line) + column * lines.step, done, taken, batch);
      done += taken;
    }
  }

  private void readLine(long position, int at, int count, Batch batch) {
    long[] indices = batch.indices;
    int size = type.itemSize();
    long step = lines.step * size;
    if (size == Long.BYTES) {
      memory.read(position * size, step, indices, at, count);
      if (type == DType.UINT64) {
        saturate(indices, at, count);
      }
    } else if (size == Integer.BYTES) {
      memory.read(position * size, step, batch.ints, at, count);
      widen(batch.ints, indices, at, at + count, type == DType.UINT32 ? 0xffff_ffffL : -1);
    } else if (size == Short.BYTES) {
      memory.read(position * size, step, batch.shorts, at, count);
      widen(batch.shorts, indices, at, at + count, type == DType.UINT16 ? 0xffff : -1);
    } else {
      memory.read(position, step, batch.bytes, at, count);
      widen(batch.bytes, indices, at, at + count, type == DType.INT8 ? -1 : 0xff);
      if (type == DType.BOOL) {
        normalise(indices, at, count);
      }
    }
  }

  private static void saturate(long[] indices, int at, int count) {
    for (int i = at; i < at + count; i++) {
      indices[i] = indices[i] < 0 ? Long.MAX_VALUE : indices[i];
    }
  }

  private static void normalise(long[] flags, int at, int count) {
    for (int i = at; i < at + count; i++) {
      flags[i] = -flags[i] >>> (Long.SIZE - 1);
    }
  }

  private static void widen(int[] narrow, long[] wide, int from, int to, long kept) {
    for (int i = from; i < to; i++) {
      wide[i] = narrow[i] & kept;
    }
  }

  private static void widen(short[] narrow, long[] wide, int from, int to, long kept) {
    for (int i = from; i < to; i++) {
      wide[i] = narrow[i] & kept;
    }
  }

  private static void widen(byte[] narrow, long[] wide, int from, int to, long kept) {
    for (int i = from; i < to; i++) {
      wide[i] = narrow[i] & kept;
    }
  }
}
