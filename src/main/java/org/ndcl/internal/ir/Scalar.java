package org.ndcl.internal.ir;

import java.nio.ByteBuffer;
import org.ndcl.core.DType;

/**
 * One element on the host. Each part is an integer as {@link Integers} holds it, or the bits of a
 * floating-point number; {@code imag} is 0 unless the type is complex.
 */
public record Scalar(DType type, long real, long imag) {
  public static Scalar ofLong(long value) {
    return new Scalar(DType.INT64, value, 0);
  }

  /** Converts as {@code astype} does. */
  public static Scalar ofInteger(long value, boolean unsigned, DType type) {
    long real =
        switch (Kind.part(type)) {
          case BOOL -> value == 0 ? 0 : 1;
          case FLOAT16, FLOAT32 ->
              encode(unsigned ? Integers.unsignedToFloat(value) : (float) value, Kind.part(type));
          case FLOAT64 ->
              encode(unsigned ? Integers.unsignedToDouble(value) : (double) value, DType.FLOAT64);
          default -> Integers.wrap(value, type);
        };
    return new Scalar(type, real, 0);
  }

  /** Converts as {@code astype} does. */
  public static Scalar ofComplex(double real, double imag, DType type) {
    if (type == DType.BOOL) {
      return new Scalar(type, real != 0 || imag != 0 ? 1 : 0, 0);
    }
    DType part = Kind.part(type);
    return new Scalar(type, encode(real, part), part == type ? 0 : encode(imag, part));
  }

  /** Reads the element at a byte index of a buffer in native order. */
  public static Scalar read(ByteBuffer bytes, int index, DType type) {
    DType part = Kind.part(type);
    long imag = part == type ? 0 : readPart(bytes, index + part.itemSize(), part);
    return new Scalar(type, readPart(bytes, index, part), imag);
  }

  /** The element whose parts have these bytes in memory, which may be extended in any way. */
  public static Scalar ofStored(DType type, long real, long imag) {
    DType part = Kind.part(type);
    return new Scalar(type, normalise(real, part), normalise(imag, part));
  }

  /** Appends the element to a buffer in native order. */
  public void write(ByteBuffer bytes) {
    writePart(bytes, real);
    if (Kind.isComplex(type)) {
      writePart(bytes, imag);
    }
  }

  public Scalar as(DType target) {
    if (target == type) {
      return this;
    }
    return type == DType.BOOL || Kind.isInteger(type)
        ? ofInteger(real, type == DType.UINT64, target)
        : ofComplex(realValue(), imagValue(), target);
  }

  public double realValue() {
    return decode(real);
  }

  public double imagValue() {
    return decode(imag);
  }

  /** The same bytes as an element of {@link Kind#bitsType}. */
  public Scalar asBits() {
    DType bitsType = Kind.bitsType(type);
    if (bitsType == type) {
      return this;
    }
    // Supported hosts are little-endian, so the real part is the low half.
    long bits = type == DType.COMPLEX64 ? real | (imag << Integer.SIZE) : real;
    return new Scalar(bitsType, Integers.wrap(bits, bitsType), 0);
  }

  private double decode(long bits) {
    return switch (Kind.part(type)) {
      case FLOAT16 -> Half.toFloat((int) bits);
      case FLOAT32 -> Float.intBitsToFloat((int) bits);
      case FLOAT64 -> Double.longBitsToDouble(bits);
      case UINT64 -> Integers.unsignedToDouble(bits);
      default -> (double) bits;
    };
  }

  private static long encode(double value, DType part) {
    return switch (part) {
      case FLOAT16 -> Half.fromDouble(value);
      case FLOAT32 -> Integer.toUnsignedLong(Float.floatToRawIntBits((float) value));
      case FLOAT64 -> Double.doubleToRawLongBits(value);
      default -> Integers.saturate(value, part);
    };
  }

  private static long readPart(ByteBuffer bytes, int index, DType part) {
    long bits =
        switch (part.itemSize()) {
          case 1 -> bytes.get(index);
          case 2 -> bytes.getShort(index);
          case 4 -> bytes.getInt(index);
          default -> bytes.getLong(index);
        };
    return normalise(bits, part);
  }

  private static long normalise(long bits, DType part) {
    return part == DType.BOOL ? Math.abs(Long.signum(bits)) : Integers.wrap(bits, part);
  }

  private void writePart(ByteBuffer bytes, long bits) {
    switch (Kind.part(type).itemSize()) {
      case 1 -> bytes.put((byte) bits);
      case 2 -> bytes.putShort((short) bits);
      case 4 -> bytes.putInt((int) bits);
      default -> bytes.putLong(bits);
    }
  }
}
