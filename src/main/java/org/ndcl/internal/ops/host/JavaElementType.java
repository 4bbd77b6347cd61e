package org.ndcl.internal.ops.host;

import java.lang.invoke.MethodType;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;

/** Java's element types, and bulk copies between their arrays or buffers and bytes. */
enum JavaElementType {
  BOOLEAN(boolean.class, DType.BOOL),
  BYTE(byte.class, DType.INT8),
  SHORT(short.class, DType.INT16),
  CHAR(char.class, DType.UINT16),
  INT(int.class, DType.INT32),
  LONG(long.class, DType.INT64),
  FLOAT(float.class, DType.FLOAT32),
  DOUBLE(double.class, DType.FLOAT64),
  COMPLEX(Complex.class, DType.COMPLEX128);

  private static final JavaElementType[] ALL = values();

  final Class<?> javaType;
  final DType dtype;

  JavaElementType(Class<?> javaType, DType dtype) {
    this.javaType = javaType;
    this.dtype = dtype;
  }

  static @Nullable JavaElementType of(Class<?> javaType) {
    for (JavaElementType primitive : ALL) {
      if (primitive.javaType == javaType) {
        return primitive;
      }
    }
    return null;
  }

  /** The primitive type of a wrapper class; any other class as it is. */
  static Class<?> unboxed(Class<?> type) {
    return MethodType.methodType(type).unwrap().returnType();
  }

  /** The element type of a primitive array or an NIO buffer, or null for anything else. */
  static @Nullable JavaElementType ofRow(Object row) {
    Class<?> component = row.getClass().getComponentType();
    if (component != null) {
      return component.isPrimitive() ? of(component) : null;
    }
    if (!(row instanceof Buffer)) {
      return null;
    } else if (row instanceof DoubleBuffer) {
      return DOUBLE;
    } else if (row instanceof FloatBuffer) {
      return FLOAT;
    } else if (row instanceof LongBuffer) {
      return LONG;
    } else if (row instanceof IntBuffer) {
      return INT;
    } else if (row instanceof ShortBuffer) {
      return SHORT;
    }
    return row instanceof CharBuffer ? CHAR : BYTE;
  }

  /** Appends {@code count} elements of a row that {@link #ofRow} accepts to {@code bytes}. */
  void put(Object row, int from, int count, ByteBuffer bytes) {
    if (row instanceof Buffer buffer) {
      putBuffer(buffer.slice(buffer.position() + from, count), bytes);
    } else {
      switch (this) {
        case BYTE -> bytes.slice().put((byte[]) row, from, count);
        case SHORT -> bytes.asShortBuffer().put((short[]) row, from, count);
        case CHAR -> bytes.asCharBuffer().put((char[]) row, from, count);
        case INT -> bytes.asIntBuffer().put((int[]) row, from, count);
        case LONG -> bytes.asLongBuffer().put((long[]) row, from, count);
        case FLOAT -> bytes.asFloatBuffer().put((float[]) row, from, count);
        case DOUBLE -> bytes.asDoubleBuffer().put((double[]) row, from, count);
        default -> {
          for (int i = 0; i < count; i++) {
            bytes.put(bytes.position() + i, (byte) (((boolean[]) row)[from + i] ? 1 : 0));
          }
        }
      }
    }
    bytes.position(bytes.position() + count * dtype.itemSize());
  }

  /** Takes the next {@code count} elements of {@code bytes} into an array of this type. */
  void get(ByteBuffer bytes, Object row, int from, int count) {
    int start = bytes.position();
    switch (this) {
      case BYTE -> bytes.get(start, (byte[]) row, from, count);
      case SHORT -> bytes.asShortBuffer().get((short[]) row, from, count);
      case CHAR -> bytes.asCharBuffer().get((char[]) row, from, count);
      case INT -> bytes.asIntBuffer().get((int[]) row, from, count);
      case LONG -> bytes.asLongBuffer().get((long[]) row, from, count);
      case FLOAT -> bytes.asFloatBuffer().get((float[]) row, from, count);
      case DOUBLE -> bytes.asDoubleBuffer().get((double[]) row, from, count);
      case BOOLEAN -> {
        for (int i = 0; i < count; i++) {
          ((boolean[]) row)[from + i] = bytes.get(start + i) != 0;
        }
      }
      case COMPLEX -> {
        DoubleBuffer parts = bytes.asDoubleBuffer();
        for (int i = 0; i < count; i++) {
          ((Complex[]) row)[from + i] = new Complex(parts.get(), parts.get());
        }
      }
    }
    bytes.position(start + count * dtype.itemSize());
  }

  private void putBuffer(Buffer source, ByteBuffer bytes) {
    switch (this) {
      case SHORT -> bytes.asShortBuffer().put((ShortBuffer) source);
      case CHAR -> bytes.asCharBuffer().put((CharBuffer) source);
      case INT -> bytes.asIntBuffer().put((IntBuffer) source);
      case LONG -> bytes.asLongBuffer().put((LongBuffer) source);
      case FLOAT -> bytes.asFloatBuffer().put((FloatBuffer) source);
      case DOUBLE -> bytes.asDoubleBuffer().put((DoubleBuffer) source);
      default -> bytes.slice().put((ByteBuffer) source);
    }
  }
}
