package org.ndcl.interop;

import java.nio.ByteBuffer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;

/** Maps dtypes to Arrow's types, and copies elements out of and into an Arrow buffer. */
final class ArrowElements {
  private final ArrowBuf buffer;
  private final boolean isBits;

  /** How far the copy has come, in ndcl's bytes: a boolean is a byte here and a bit in Arrow. */
  private long position;

  /** The bits of the byte that is being written. */
  private int pending;

  ArrowElements(ArrowBuf buffer, DType dtype) {
    this.buffer = buffer;
    this.isBits = dtype == DType.BOOL;
  }

  /** Null for a complex dtype. */
  static @Nullable ArrowType typeOf(DType dtype) {
    return switch (dtype) {
      case BOOL -> ArrowType.Bool.INSTANCE;
      case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64 ->
          new ArrowType.Int(dtype.itemSize() * Byte.SIZE, Kind.of(dtype) == Kind.SIGNED);
      case FLOAT16 -> new ArrowType.FloatingPoint(FloatingPointPrecision.HALF);
      case FLOAT32 -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case FLOAT64 -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case COMPLEX64, COMPLEX128 -> null;
    };
  }

  /** Null for a type that is no number or boolean. */
  static @Nullable DType dtypeOf(ArrowType type) {
    for (DType dtype : DType.values()) {
      if (type.equals(typeOf(dtype))) {
        return dtype;
      }
    }
    return null;
  }

  /** The size of a buffer that holds so many elements. */
  static long bytes(DType dtype, long count) {
    return dtype == DType.BOOL ? (count + Byte.SIZE - 1) / Byte.SIZE : count * dtype.itemSize();
  }

  /** Fills a chunk with the next elements. */
  void read(ByteBuffer chunk) {
    int length = chunk.limit();
    if (isBits) {
      for (int i = 0; i < length; i++) {
        long bit = position + i;
        chunk.put(i, (byte) ((buffer.getByte(bit >> 3) >> (int) (bit & 7)) & 1));
      }
    } else {
      buffer.getBytes(position, chunk.duplicate());
    }
    position += length;
  }

  /** Stores a chunk as the next elements. */
  void write(ByteBuffer chunk) {
    int length = chunk.limit();
    if (isBits) {
      pack(chunk);
    } else {
      buffer.setBytes(position, chunk.duplicate());
    }
    position += length;
  }

  private void pack(ByteBuffer chunk) {
    long bit = position;
    for (int i = 0; i < chunk.limit(); i++, bit++) {
      int place = (int) (bit & 7);
      // The sign of the negation tells whether the byte is 0, with no branch to mispredict.
      pending |= (-Byte.toUnsignedInt(chunk.get(i)) >>> 31) << place;
      if (place == 7) {
        buffer.setByte(bit >> 3, pending);
        pending = 0;
      }
    }
    if ((bit & 7) != 0) {
      buffer.setByte(bit >> 3, pending);
    }
  }
}
