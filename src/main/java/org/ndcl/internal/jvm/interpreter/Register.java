package org.ndcl.internal.jvm.interpreter;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.memory.HostBytes;

/**
 * A vector register of the interpreter, with one lane for each element of a tile. The lanes are as
 * wide as the type, and are the one array that is not empty. A boolean is a byte of 0 or 1, and an
 * unsigned integer or a half is its bits. A loop has one index for all its registers, because the
 * JIT compiler vectorises {@code a[i]} but not {@code a[offset + i]}.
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
  final byte kind;

  /** Whether the lanes are an operand's own array. Such a register is never uniform. */
  final boolean isOperand;

  /** How many lanes hold the value of a uniform register; 0 for any other. */
  private int uniformLanes;

  Register(DType type, int kind, Object lanes, boolean isOperand) {
    this.type = type;
    this.kind = (byte) kind;
    this.isOperand = isOperand;
    this.bytes = kind == BYTES ? (byte[]) lanes : NO_BYTES;
    this.shorts = kind == SHORTS ? (short[]) lanes : NO_SHORTS;
    this.ints = kind == INTS ? (int[]) lanes : NO_INTS;
    this.longs = kind == LONGS ? (long[]) lanes : NO_LONGS;
    this.floats = kind == FLOATS ? (float[]) lanes : NO_FLOATS;
    this.doubles = kind == DOUBLES ? (double[]) lanes : NO_DOUBLES;
  }

  /** A register whose lanes are an operand's array, which {@link #canBe} accepts. */
  static Register over(DType type, Object array) {
    return switch (kindOf(type)) {
      case BYTES -> ByteRegister.wrap(type, array);
      case SHORTS -> ShortRegister.wrap(type, array);
      case INTS -> IntRegister.wrap(type, array);
      case LONGS -> LongRegister.wrap(type, array);
      case FLOATS -> FloatRegister.wrap(type, array);
      default -> DoubleRegister.wrap(type, array);
    };
  }

  /** Whether an array has the lanes of a type. None has those of a complex type. */
  static boolean canBe(@Nullable Object array, DType type) {
    return switch (type) {
      case FLOAT64 -> array instanceof double[];
      case FLOAT32 -> array instanceof float[];
      case INT64, UINT64 -> array instanceof long[];
      case INT32, UINT32 -> array instanceof int[];
      case INT16, UINT16, FLOAT16 -> array instanceof short[];
      case BOOL, INT8, UINT8 -> array instanceof byte[];
      case COMPLEX64, COMPLEX128 -> false;
    };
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

  /** The kind of lanes that hold a type, or its parts. */
  static int kindOf(DType type) {
    if (type == DType.FLOAT64 || type == DType.COMPLEX128) {
      return DOUBLES;
    }
    return type == DType.FLOAT32 || type == DType.COMPLEX64
        ? FLOATS
        : Integer.numberOfTrailingZeros(type.itemSize());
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
      fill(firstBits(), 0, count);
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
    repeatLanes(0, period, count);
  }

  /** The same, from a lane on. */
  final void repeatLanes(int lane, int period, int count) {
    for (int filled = period; filled < count; filled *= 2) {
      copyFrom(this, lane, lane + filled, Math.min(filled, count - filled));
    }
  }

  /** Takes a range of lanes from a register of the same kind, which may be uniform. */
  final void assign(Register source, int from, int to) {
    if (source.isUniform()) {
      fill(source.firstBits(), from, to);
    } else if (source != this) {
      copyLanes(source, from, from, to - from);
    }
    uniformLanes = 0;
  }

  /** Loads or stores {@code count} values, {@code step} bytes apart, from {@code lane} on. */
  public final void move(
      HostBytes memory, long first, long step, int lane, int count, boolean loading) {
    if (loading) {
      load(memory, first, step, lane, count);
    } else {
      spread(lane + count).store(memory, first, step, lane, count);
    }
  }

  /** Reads into lane {@code i} the value at byte {@code first + distances[i] * step}. */
  abstract void gather(HostBytes memory, long first, int step, long[] distances, int from, int to);

  /** Sets the lanes, row by row, from a source whose columns start {@code pitch} lanes apart. */
  abstract void transpose(Register source, int pitch, int rows, int columns);

  /** Whether a range of lanes has no bit set. */
  abstract boolean isZero(int from, int to);

  /** Finishes a copy from memory into a range of lanes. */
  abstract void markLoaded(int from, int to);

  /** The array that is not empty. */
  abstract Object lanes();

  abstract int capacity();

  abstract long firstBits();

  abstract void setFirst(long bits);

  abstract void fill(long bits, int from, int to);

  abstract void copyLanes(Register source, int from, int to, int count);

  abstract void load(HostBytes memory, long first, long step, int lane, int count);

  abstract void store(HostBytes memory, long first, long step, int lane, int count);
}
