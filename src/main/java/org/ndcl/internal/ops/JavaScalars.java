package org.ndcl.internal.ops;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.Integers;
import org.ndcl.internal.backend.Kind;
import org.ndcl.internal.backend.Scalar;

/** Turns boxed Java values into elements. An integer never passes through {@code double}. */
final class JavaScalars {
  private JavaScalars() {}

  /** The dtype that the value has as data, or null if it is no scalar. */
  static @Nullable DType typeOf(@Nullable Object value) {
    if (value instanceof Double || value instanceof BigDecimal) {
      return DType.FLOAT64;
    } else if (value instanceof Integer || value instanceof AtomicInteger) {
      return DType.INT32;
    } else if (value instanceof Long
        || value instanceof AtomicLong
        || value instanceof LongAdder
        || value instanceof LongAccumulator) {
      return DType.INT64;
    } else if (value instanceof Float) {
      return DType.FLOAT32;
    } else if (value instanceof Boolean) {
      return DType.BOOL;
    } else if (value instanceof Complex) {
      return DType.COMPLEX128;
    } else if (value instanceof Short) {
      return DType.INT16;
    } else if (value instanceof Byte) {
      return DType.INT8;
    } else if (value instanceof Character) {
      return DType.UINT16;
    } else if (value instanceof BigInteger big) {
      return big.signum() > 0 && big.bitLength() >= Long.SIZE ? DType.UINT64 : DType.INT64;
    }
    return value instanceof Number ? DType.FLOAT64 : null;
  }

  static DType requireType(String function, @Nullable Object value) {
    DType type = typeOf(value);
    if (type == null) {
      throw new IllegalArgumentException(function + ": " + value + " is not a number");
    }
    return type;
  }

  /** Converts as {@code astype} does, but refuses to wrap an integer or drop an imaginary part. */
  static Scalar convert(String function, Object value, DType type) {
    if (value instanceof Boolean truth) {
      return Scalar.ofInteger(truth ? 1 : 0, false, type);
    }
    if (value instanceof Complex complex) {
      if (!Kind.isComplex(type) && type != DType.BOOL) {
        throw doesNotFit(function, value, type);
      }
      return Scalar.ofComplex(complex.real(), complex.imag(), type);
    }
    if (value instanceof BigDecimal decimal && Kind.isInteger(type)) {
      // Beyond 20 digits it fits no integer type, and expanding its exponent could take forever.
      boolean small = decimal.abs().compareTo(BigDecimal.ONE) < 0;
      if (!small && decimal.precision() - (long) decimal.scale() > 20) {
        throw doesNotFit(function, value, type);
      }
      return convert(function, small ? BigInteger.ZERO : decimal.toBigInteger(), type);
    }
    if (value instanceof BigInteger big && big.bitLength() >= Long.SIZE) {
      return convertHuge(function, big, type);
    }
    if (!Kind.isInteger(requireType(function, value))) {
      return Scalar.ofComplex(((Number) value).doubleValue(), 0, type);
    }
    long integer = value instanceof Character character ? character : ((Number) value).longValue();
    if (Kind.isInteger(type) && !fits(integer, type)) {
      throw doesNotFit(function, integer, type);
    }
    return Scalar.ofInteger(integer, false, type);
  }

  private static boolean fits(long value, DType integerType) {
    return integerType == DType.UINT64 ? value >= 0 : Integers.wrap(value, integerType) == value;
  }

  private static Scalar convertHuge(String function, BigInteger value, DType type) {
    if (type == DType.UINT64 && value.signum() > 0 && value.bitLength() == Long.SIZE) {
      return Scalar.ofInteger(value.longValue(), true, type);
    }
    if (Kind.isInteger(type)) {
      throw doesNotFit(function, value, type);
    }
    boolean wide = Kind.part(type) == DType.FLOAT64;
    return Scalar.ofComplex(wide ? value.doubleValue() : value.floatValue(), 0, type);
  }

  private static IllegalArgumentException doesNotFit(String function, Object value, DType type) {
    return new IllegalArgumentException(
        function + ": " + value + " does not fit " + type + "; use a type that holds it");
  }
}
