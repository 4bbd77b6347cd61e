package org.ndcl.internal.jvm;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.HostBytes;

/**
 * One value for each element of a tile. The lanes are {@code floats} for FLOAT32, {@code doubles}
 * for FLOAT64, and otherwise {@code longs}: booleans, integers and the bits of halves. Loops index
 * these arrays from zero, which the JIT compiler vectorises and {@code a[offset + i]} it does not.
 */
final class Register {
  private static final long[] NO_LONGS = {};
  private static final float[] NO_FLOATS = {};
  private static final double[] NO_DOUBLES = {};

  /** From this length on, a bulk copy repays making its view of the buffer. */
  private static final int BULK = 32;

  final DType type;
  final long[] longs;
  final float[] floats;
  final double[] doubles;

  Register(DType type, int lanes) {
    this.type = type;
    this.floats = type == DType.FLOAT32 ? new float[lanes] : NO_FLOATS;
    this.doubles = type == DType.FLOAT64 ? new double[lanes] : NO_DOUBLES;
    this.longs = type == DType.FLOAT32 || type == DType.FLOAT64 ? NO_LONGS : new long[lanes];
  }

  void fill(long bits) {
    fill(bits, longs.length + floats.length + doubles.length);
  }

  void fill(long bits, int count) {
    switch (type) {
      case FLOAT32 -> Arrays.fill(floats, 0, count, Float.intBitsToFloat((int) bits));
      case FLOAT64 -> Arrays.fill(doubles, 0, count, Double.longBitsToDouble(bits));
      default -> Arrays.fill(longs, 0, count, bits);
    }
  }

  /** Sets the first {@code count} lanes to another register's, from its lane {@code from} on. */
  void copyFrom(Register source, int from, int count) {
    switch (type) {
      case FLOAT32 -> System.arraycopy(source.floats, from, floats, 0, count);
      case FLOAT64 -> System.arraycopy(source.doubles, from, doubles, 0, count);
      default -> System.arraycopy(source.longs, from, longs, 0, count);
    }
  }

  /** Loads or stores {@code count} values, {@code step} bytes apart, from {@code lane} on. */
  void move(HostBytes bytes, long first, long step, int lane, int count, boolean loading) {
    int run = HostBytes.inOneWindow(first, first + (count - 1) * step) ? count : 1;
    for (int done = 0; done < count; done += run) {
      long start = first + done * step;
      if (loading) {
        load(bytes.window(start), HostBytes.index(start), (int) step, lane + done, run);
      } else {
        store(bytes.window(start), HostBytes.index(start), (int) step, lane + done, run);
      }
    }
  }

  /** Reads into each lane the value that lies its own number of steps from the first. */
  void gather(HostBytes bytes, long first, int step, long[] distances, int count) {
    int size = type.itemSize();
    switch (type) {
      case FLOAT32 -> {
        for (int i = 0; i < count; i++) {
          floats[i] = Float.intBitsToFloat((int) bytes.bitsAt(first + distances[i] * step, size));
        }
      }
      case FLOAT64 -> {
        for (int i = 0; i < count; i++) {
          doubles[i] = Double.longBitsToDouble(bytes.bitsAt(first + distances[i] * step, size));
        }
      }
      case BOOL -> {
        for (int i = 0; i < count; i++) {
          longs[i] = bytes.bitsAt(first + distances[i] * step, size) == 0 ? 0 : 1;
        }
      }
      default -> {
        long mask = integerMask();
        for (int i = 0; i < count; i++) {
          longs[i] = bytes.bitsAt(first + distances[i] * step, size) & mask;
        }
      }
    }
  }

  private void load(ByteBuffer bytes, int start, int step, int lane, int count) {
    if (isBulk(step, count)) {
      ByteBuffer run = run(bytes, start, step * count);
      switch (type) {
        case FLOAT32 -> run.asFloatBuffer().get(floats, lane, count);
        case FLOAT64 -> run.asDoubleBuffer().get(doubles, lane, count);
        default -> run.asLongBuffer().get(longs, lane, count);
      }
      return;
    }
    int end = lane + count;
    switch (type) {
      case FLOAT32 -> {
        for (int i = lane, at = start; i < end; i++, at += step) {
          floats[i] = bytes.getFloat(at);
        }
      }
      case FLOAT64 -> {
        for (int i = lane, at = start; i < end; i++, at += step) {
          doubles[i] = bytes.getDouble(at);
        }
      }
      case BOOL -> {
        for (int i = lane, at = start; i < end; i++, at += step) {
          longs[i] = ((bytes.get(at) & 0xffL) + 0xff) >> Byte.SIZE;
        }
      }
      default -> loadIntegers(bytes, start, step, lane, end);
    }
  }

  private void store(ByteBuffer bytes, int start, int step, int lane, int count) {
    if (isBulk(step, count)) {
      ByteBuffer run = run(bytes, start, step * count);
      switch (type) {
        case FLOAT32 -> run.asFloatBuffer().put(floats, lane, count);
        case FLOAT64 -> run.asDoubleBuffer().put(doubles, lane, count);
        default -> run.asLongBuffer().put(longs, lane, count);
      }
      return;
    }
    int end = lane + count;
    switch (type) {
      case FLOAT32 -> {
        for (int i = lane, at = start; i < end; i++, at += step) {
          bytes.putFloat(at, floats[i]);
        }
      }
      case FLOAT64 -> {
        for (int i = lane, at = start; i < end; i++, at += step) {
          bytes.putDouble(at, doubles[i]);
        }
      }
      default -> storeIntegers(bytes, start, step, lane, end);
    }
  }

  private void loadIntegers(ByteBuffer bytes, int start, int step, int lane, int end) {
    long mask = integerMask();
    switch (type.itemSize()) {
      case 1 -> {
        for (int i = lane, at = start; i < end; i++, at += step) {
          longs[i] = bytes.get(at) & mask;
        }
      }
      case 2 -> {
        for (int i = lane, at = start; i < end; i++, at += step) {
          longs[i] = bytes.getShort(at) & mask;
        }
      }
      case 4 -> {
        for (int i = lane, at = start; i < end; i++, at += step) {
          longs[i] = bytes.getInt(at) & mask;
        }
      }
      default -> {
        for (int i = lane, at = start; i < end; i++, at += step) {
          longs[i] = bytes.getLong(at);
        }
      }
    }
  }

  private void storeIntegers(ByteBuffer bytes, int start, int step, int lane, int end) {
    switch (type.itemSize()) {
      case 1 -> {
        for (int i = lane, at = start; i < end; i++, at += step) {
          bytes.put(at, (byte) longs[i]);
        }
      }
      case 2 -> {
        for (int i = lane, at = start; i < end; i++, at += step) {
          bytes.putShort(at, (short) longs[i]);
        }
      }
      case 4 -> {
        for (int i = lane, at = start; i < end; i++, at += step) {
          bytes.putInt(at, (int) longs[i]);
        }
      }
      default -> {
        for (int i = lane, at = start; i < end; i++, at += step) {
          bytes.putLong(at, longs[i]);
        }
      }
    }
  }

  /** Undoes the extension of the sign for the types that have none. */
  private long integerMask() {
    boolean signed = type == DType.INT8 || type == DType.INT16 || type == DType.INT32;
    return signed ? -1 : -1L >>> (Long.SIZE - Byte.SIZE * type.itemSize());
  }

  /** Whether the run has the same bytes in memory as in the lanes. */
  private boolean isBulk(int step, int count) {
    return count >= BULK && step == type.itemSize() && (step == 8 || type == DType.FLOAT32);
  }

  private static ByteBuffer run(ByteBuffer bytes, int start, int length) {
    return bytes.slice(start, length).order(ByteOrder.nativeOrder());
  }
}
