package org.ndcl.internal.jvm.interpreter;

import org.ndcl.core.DType;
import org.ndcl.internal.memory.HostBytes;

/**
 * A vector register of the interpreter, with one lane for each element of a tile. The lanes are as
 * wide as the type, and are the one array that is not empty. A boolean is a byte of 0 or 1, and an
 * unsigned integer or a half is its bits. Loops index these arrays from zero, because the JIT
 * compiler vectorises {@code a[i]} but not {@code a[offset + i]}.
 *
 * <p>A uniform register has one value for all elements, and holds it in the first lane alone until
 * it is {@linkplain #spread spread}.
 */
public abstract class Register {
  /** From this length on, a bulk copy is quicker than a loop. */
  public static final int BULK = 16;

  // The kinds of lanes.
  static final int BYTES = 0;
  static final int SHORTS = 1;
  static final int INTS = 2;
  static final int LONGS = 3;
  static final int FLOATS = 4;
  static final int DOUBLES = 5;
  static final int KINDS = 6;

  private static final byte[] NO_BYTES = {};
  private static final short[] NO_SHORTS = {};
  private static final int[] NO_INTS = {};
  private static final long[] NO_LONGS = {};
  private static final float[] NO_FLOATS = {};
  private static final double[] NO_DOUBLES = {};

  public DType type;
  public final byte[] bytes;
  public final short[] shorts;
  public final int[] ints;
  public final long[] longs;
  public final float[] floats;
  public final double[] doubles;
  final int kind;

  /** How many lanes hold the value of a uniform register; 0 for any other. */
  private int uniformLanes;

  Register(DType type, int lanes) {
    this.type = type;
    this.kind = kindOf(type);
    this.bytes = kind == BYTES ? new byte[lanes] : NO_BYTES;
    this.shorts = kind == SHORTS ? new short[lanes] : NO_SHORTS;
    this.ints = kind == INTS ? new int[lanes] : NO_INTS;
    this.longs = kind == LONGS ? new long[lanes] : NO_LONGS;
    this.floats = kind == FLOATS ? new float[lanes] : NO_FLOATS;
    this.doubles = kind == DOUBLES ? new double[lanes] : NO_DOUBLES;
  }

  public static Register of(DType type, int lanes) {
    return switch (kindOf(type)) {
      case BYTES -> ByteRegister.create(type, lanes);
      case SHORTS -> ShortRegister.create(type, lanes);
      case INTS -> IntRegister.create(type, lanes);
      case LONGS -> LongRegister.create(type, lanes);
      case FLOATS -> FloatRegister.create(type, lanes);
      default -> DoubleRegister.create(type, lanes);
    };
  }

  static int kindOf(DType type) {
    if (type == DType.FLOAT32 || type == DType.FLOAT64) {
      return type == DType.FLOAT32 ? FLOATS : DOUBLES;
    }
    return Integer.numberOfTrailingZeros(type.itemSize());
  }

  /** The signed integer type that has a given number of bytes. */
  public static DType integerOfSize(int size) {
    return switch (size) {
      case 1 -> DType.INT8;
      case 2 -> DType.INT16;
      case 4 -> DType.INT32;
      default -> DType.INT64;
    };
  }

  /** Resets this register for a type that has the same kind of lanes. */
  final Register reusedAs(DType next) {
    if (type != next) {
      type = next;
    }
    uniformLanes = 0;
    return this;
  }

  final boolean isUniform() {
    return uniformLanes > 0;
  }

  /**
   * 1 if the register is uniform, and otherwise 0. It has no branch for the JIT to speculate on.
   */
  final int uniformBit() {
    return -uniformLanes >>> (Integer.SIZE - 1);
  }

  /** Records, after a write, whether the first lane holds the value of all elements. */
  final void markUniform(boolean uniform) {
    uniformLanes = uniform ? 1 : 0;
  }

  final void setUniform(long bits) {
    setFirst(bits);
    uniformLanes = 1;
  }

  /** Copies a uniform register's value into its first {@code count} lanes. Others are unchanged. */
  final Register spread(int count) {
    if (uniformLanes > 0 && uniformLanes < count) {
      repeatLane(0, count);
      uniformLanes = count;
    }
    return this;
  }

  /** Sets the first {@code count} lanes to another register's, from its lane {@code from} on. */
  public final void copyFrom(Register source, int from, int count) {
    copyFrom(source, from, 0, count);
  }

  /** Copies {@code count} lanes, from the source's lane {@code from} to lane {@code to}. */
  public final void copyFrom(Register source, int from, int to, int count) {
    uniformLanes = 0;
    copyLanes(source, from, to, count);
  }

  /** Repeats the first {@code period} lanes until they fill {@code count}. */
  public final void repeatLanes(int period, int count) {
    for (int filled = period; filled < count; filled *= 2) {
      copyFrom(this, 0, filled, Math.min(filled, count - filled));
    }
  }

  /** Takes the values of a register with the same kind of lanes, which may be uniform. */
  final void assign(Register source, int count) {
    boolean uniform = source.isUniform();
    if (source != this) {
      copyLanes(source, 0, 0, uniform ? 1 : count);
    }
    markUniform(uniform);
  }

  /** Loads or stores {@code count} values, {@code step} bytes apart, from {@code lane} on. */
  public final void move(
      HostBytes memory, long first, long step, int lane, int count, boolean loading) {
    if (loading) {
      uniformLanes = 0;
      load(memory, first, step, lane, count);
    } else {
      spread(lane + count).store(memory, first, step, lane, count);
    }
  }

  /** Reads into lane {@code i} the value at byte {@code first + distances[i] * step}. */
  abstract void gather(HostBytes memory, long first, int step, long[] distances, int count);

  /** Sets the lanes, row by row, from a source whose columns start {@code pitch} lanes apart. */
  abstract void transpose(Register source, int pitch, int rows, int columns);

  /** Whether the first {@code count} lanes have no bit set. */
  abstract boolean isZero(int count);

  abstract int capacity();

  abstract long firstBits();

  abstract void setFirst(long bits);

  abstract void repeatLane(int lane, int count);

  abstract void copyLanes(Register source, int from, int to, int count);

  abstract void load(HostBytes memory, long first, long step, int lane, int count);

  abstract void store(HostBytes memory, long first, long step, int lane, int count);
}
