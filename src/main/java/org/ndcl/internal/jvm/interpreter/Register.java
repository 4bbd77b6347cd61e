package org.ndcl.internal.jvm.interpreter;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.memory.HostBytes;

/**
 * A vector register of the interpreter, with one lane for each element of a tile. The lanes are
 * {@code floats} for FLOAT32, {@code doubles} for FLOAT64, and otherwise {@code longs}: booleans,
 * integers and the bits of halves. Loops index these arrays from zero, because the JIT compiler
 * vectorises {@code a[i]} but not {@code a[offset + i]}.
 *
 * <p>A uniform register has one value for all elements, and holds it in the first lane alone until
 * it is {@linkplain #spread spread}.
 */
public final class Register {
  private static final long[] NO_LONGS = {};
  private static final float[] NO_FLOATS = {};
  private static final double[] NO_DOUBLES = {};

  /** A placeholder until a register is assigned. */
  static final Register NONE = new Register(DType.BOOL, 0);

  /** From this length on, a bulk copy is worth creating a typed view of the buffer. */
  public static final int BULK = 16;

  public DType type;
  public final long[] longs;
  public final float[] floats;
  public final double[] doubles;

  /** How many lanes hold the value of a uniform register; 0 for any other. */
  private int uniformLanes;

  private @Nullable NarrowIntegers narrow;

  public Register(DType type, int lanes) {
    this.type = type;
    this.floats = type == DType.FLOAT32 ? new float[lanes] : NO_FLOATS;
    this.doubles = type == DType.FLOAT64 ? new double[lanes] : NO_DOUBLES;
    this.longs = type == DType.FLOAT32 || type == DType.FLOAT64 ? NO_LONGS : new long[lanes];
  }

  /** Resets this register for a type that uses the same array of lanes. */
  Register reusedAs(DType next) {
    if (type != next) {
      type = next;
    }
    uniformLanes = 0;
    return this;
  }

  boolean isUniform() {
    return uniformLanes > 0;
  }

  /** Records, after a write, whether the first lane holds the value of all elements. */
  void markUniform(boolean uniform) {
    uniformLanes = uniform ? 1 : 0;
  }

  void setUniform(long bits) {
    switch (type) {
      case FLOAT32 -> floats[0] = Float.intBitsToFloat((int) bits);
      case FLOAT64 -> doubles[0] = Double.longBitsToDouble(bits);
      default -> longs[0] = bits;
    }
    uniformLanes = 1;
  }

  /** Copies a uniform register's value into its first {@code count} lanes. Others are unchanged. */
  Register spread(int count) {
    if (uniformLanes > 0 && uniformLanes < count) {
      repeatLane(0, count);
      uniformLanes = count;
    }
    return this;
  }

  /** Sets the first {@code count} lanes to another register's, from its lane {@code from} on. */
  public void copyFrom(Register source, int from, int count) {
    uniformLanes = 0;
    switch (type) {
      case FLOAT32 -> System.arraycopy(source.floats, from, floats, 0, count);
      case FLOAT64 -> System.arraycopy(source.doubles, from, doubles, 0, count);
      default -> System.arraycopy(source.longs, from, longs, 0, count);
    }
  }

  /** Loads or stores {@code count} values, {@code step} bytes apart, from {@code lane} on. */
  public void move(HostBytes bytes, long first, long step, int lane, int count, boolean loading) {
    if (loading) {
      uniformLanes = 0;
    } else {
      spread(lane + count);
    }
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

  /** Reads into lane {@code i} the value at byte {@code first + distances[i] * step}. */
  void gather(HostBytes bytes, long first, int step, long[] distances, int count) {
    int size = type.itemSize();
    uniformLanes = 0;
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

  private void repeatLane(int lane, int count) {
    switch (type) {
      case FLOAT32 -> Arrays.fill(floats, lane, lane + count, floats[lane]);
      case FLOAT64 -> Arrays.fill(doubles, lane, lane + count, doubles[lane]);
      default -> Arrays.fill(longs, lane, lane + count, longs[lane]);
    }
  }

  private void load(ByteBuffer bytes, int start, int step, int lane, int count) {
    if (isBulk(step, count)) {
      switch (type) {
        case FLOAT32 -> bytes.asFloatBuffer().get(start / Float.BYTES, floats, lane, count);
        case FLOAT64 -> bytes.asDoubleBuffer().get(start / Double.BYTES, doubles, lane, count);
        case INT64, UINT64 -> bytes.asLongBuffer().get(start / Long.BYTES, longs, lane, count);
        case BOOL -> narrow().loadTruths(bytes, start, longs, lane, count);
        default -> narrow().load(bytes, start, step, integerMask(), longs, lane, count);
      }
    } else if (step == 0) {
      loadEach(bytes, start, step, lane, 1);
      repeatLane(lane, count);
    } else {
      loadEach(bytes, start, step, lane, count);
    }
  }

  private void loadEach(ByteBuffer bytes, int start, int step, int lane, int count) {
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
      switch (type) {
        case FLOAT32 -> bytes.asFloatBuffer().put(start / Float.BYTES, floats, lane, count);
        case FLOAT64 -> bytes.asDoubleBuffer().put(start / Double.BYTES, doubles, lane, count);
        case INT64, UINT64 -> bytes.asLongBuffer().put(start / Long.BYTES, longs, lane, count);
        default -> narrow().store(bytes, start, step, longs, lane, count);
      }
    } else {
      storeEach(bytes, start, step, lane, count);
    }
  }

  private void storeEach(ByteBuffer bytes, int start, int step, int lane, int count) {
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

  /** The mask that undoes sign extension for the unsigned types. */
  private long integerMask() {
    boolean signed = type == DType.INT8 || type == DType.INT16 || type == DType.INT32;
    return signed ? -1 : -1L >>> (Long.SIZE - Byte.SIZE * type.itemSize());
  }

  private boolean isBulk(int step, int count) {
    return count >= BULK && step == type.itemSize();
  }

  private NarrowIntegers narrow() {
    if (narrow == null) {
      narrow = new NarrowIntegers();
    }
    return narrow;
  }
}
