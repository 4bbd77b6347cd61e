package org.ndcl.internal.memory;

import org.jspecify.annotations.Nullable;

/**
 * Memory that Java can address: a {@link HeapArray}, or {@link BufferWindows} of any size. Offsets
 * and steps count bytes, and are multiples of the size of the values that they locate. Any memory
 * may be read or written as any type, though a heap array is quickest as its own.
 *
 * <p>A loop that can work in place asks for the array, as in {@code if (bytes.array() instanceof
 * double[] values)}, and otherwise copies runs of values with {@code read} and {@code write}. Those
 * move {@code count} values, {@code step} bytes apart, to or from a Java array at {@code index}.
 */
public abstract sealed class HostBytes permits HeapArray, BufferWindows {
  private final @Nullable Object array;

  HostBytes(@Nullable Object array) {
    this.array = array;
  }

  /** The primitive array that holds the memory from its first byte on, or null if none does. */
  public final @Nullable Object array() {
    return array;
  }

  /** The 1, 2, 4 or 8 bytes at an offset, extended as a signed integer. */
  public final long bitsAt(long offset, int size) {
    return switch (size) {
      case 1 -> getByte(offset);
      case 2 -> getShort(offset);
      case 4 -> getInt(offset);
      default -> getLong(offset);
    };
  }

  /** The reverse of {@link #bitsAt}. */
  public final void putBits(long offset, int size, long bits) {
    switch (size) {
      case 1 -> putByte(offset, (byte) bits);
      case 2 -> putShort(offset, (short) bits);
      case 4 -> putInt(offset, (int) bits);
      default -> putLong(offset, bits);
    }
  }

  /** The INT64 element with the given number. */
  public final long longAt(long element) {
    return getLong(element * Long.BYTES);
  }

  /** Copies bytes, at any offsets, to memory that they do not overlap. */
  public final void copyTo(long offset, HostBytes target, long targetOffset, long length) {
    long alignment = offset | targetOffset | length;
    if (target instanceof HeapArray heap && heap.isAligned(alignment)) {
      heap.copyIn(targetOffset, this, offset, length);
    } else if (this instanceof HeapArray heap && heap.isAligned(alignment)) {
      heap.copyOut(offset, target, targetOffset, length);
    } else if (this instanceof BufferWindows from && target instanceof BufferWindows to) {
      from.copyOut(offset, to, targetOffset, length);
    } else {
      for (long i = 0; i < length; i++) {
        target.putByte(targetOffset + i, getByte(offset + i));
      }
    }
  }

  /** As {@code read}, with a primitive array of any of the six types. */
  public final void readAny(long offset, long step, Object values, int index, int count) {
    if (values instanceof double[] doubles) {
      read(offset, step, doubles, index, count);
    } else if (values instanceof float[] floats) {
      read(offset, step, floats, index, count);
    } else if (values instanceof long[] longs) {
      read(offset, step, longs, index, count);
    } else if (values instanceof int[] ints) {
      read(offset, step, ints, index, count);
    } else if (values instanceof short[] shorts) {
      read(offset, step, shorts, index, count);
    } else {
      read(offset, step, (byte[]) values, index, count);
    }
  }

  /** As {@code write}, with a primitive array of any of the six types. */
  public final void writeAny(long offset, long step, Object values, int index, int count) {
    if (values instanceof double[] doubles) {
      write(offset, step, doubles, index, count);
    } else if (values instanceof float[] floats) {
      write(offset, step, floats, index, count);
    } else if (values instanceof long[] longs) {
      write(offset, step, longs, index, count);
    } else if (values instanceof int[] ints) {
      write(offset, step, ints, index, count);
    } else if (values instanceof short[] shorts) {
      write(offset, step, shorts, index, count);
    } else {
      write(offset, step, (byte[]) values, index, count);
    }
  }

  public abstract byte getByte(long offset);

  public abstract void putByte(long offset, byte value);

  public abstract void read(long offset, long step, byte[] values, int index, int count);

  public abstract void write(long offset, long step, byte[] values, int index, int count);

  public abstract short getShort(long offset);

  public abstract void putShort(long offset, short value);

  public abstract void read(long offset, long step, short[] values, int index, int count);

  public abstract void write(long offset, long step, short[] values, int index, int count);

  public abstract int getInt(long offset);

  public abstract void putInt(long offset, int value);

  public abstract void read(long offset, long step, int[] values, int index, int count);

  public abstract void write(long offset, long step, int[] values, int index, int count);

  public abstract long getLong(long offset);

  public abstract void putLong(long offset, long value);

  public abstract void read(long offset, long step, long[] values, int index, int count);

  public abstract void write(long offset, long step, long[] values, int index, int count);

  public abstract float getFloat(long offset);

  public abstract void putFloat(long offset, float value);

  public abstract void read(long offset, long step, float[] values, int index, int count);

  public abstract void write(long offset, long step, float[] values, int index, int count);

  public abstract double getDouble(long offset);

  public abstract void putDouble(long offset, double value);

  public abstract void read(long offset, long step, double[] values, int index, int count);

  public abstract void write(long offset, long step, double[] values, int index, int count);
}
