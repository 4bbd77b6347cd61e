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
import org.ndcl.internal.ir.Integers;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;

/** Turns boxed Java values into elements. An integer never passes through {@code double}. */
public final class JavaScalars {
  private JavaScalars() {}

  /** The dtype that the value has as data, or null if it is no scalar. */
  public static @Nullable DType typeOf(@Nullable Object value) {
    if (value instanceof Double) {
      return DType.FLOAT64;
    } else if (value instanceof Integer) {
      return DType.INT32;
    } else if (value instanceof Long) {
      return DType.INT64;
    } else if (value instanceof Float) {
      return DType.FLOAT32;
    } else if (value instanceof Number number) {
      return typeOfOtherNumber(number);
    } else if (value instanceof Boolean) {
      return DType.BOOL;
    } else if (value instanceof Character) {
      return DType.UINT16;
    }
    return value instanceof Complex ? DType.COMPLEX128 : null;
  }

  private static DType typeOfOtherNumber(Number value) {
    if (value instanceof Byte) {
      return DType.INT8;
    } else if (value instanceof Short) {
      return DType.INT16;
    } else if (value instanceof AtomicInteger) {
      return DType.INT32;
    } else if (value instanceof AtomicLong
        || value instanceof LongAdder
        || value instanceof LongAccumulator) {
      return DType.INT64;
    }
    if (value instanceof BigInteger big) {
      return big.signum() > 0 && big.bitLength() >= Long.SIZE ? DType.UINT64 : DType.INT64;
    }
    return DType.FLOAT64;
  }

  public static DType requireType(String function, @Nullable Object value) {
    DType type = typeOf(value);
    if (type == null) {
      boolean isArray = value != null && ArrayAccess.get().isArray(value);
      throw new IllegalArgumentException(
          function
              + ": "
              + (isArray
                  ? "an NdArray stands where a scalar must; read it with getDouble or getLong"
                  : value + " is not a number"));
    }
    return type;
  }

  /** Converts as {@code astype} does, but refuses to wrap an integer or drop an imaginary part. */
  public static Scalar convert(String function, Object value, DType type) {
    if (value instanceof Double real) {
      return Scalar.ofComplex(real, 0, type);
    }
    return value instanceof Integer integer
        ? convertInteger(function, integer, type)
        : convertOther(function, value, type);
  }

  private static Scalar convertOther(String function, Object value, DType type) {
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
      return convert(function, truncate(function, decimal, type), type);
    }
    if (value instanceof BigInteger big && big.bitLength() >= Long.SIZE) {
      return convertHuge(function, big, type);
    }
    if (!Kind.isInteger(requireType(function, value))) {
      return Scalar.ofComplex(((Number) value).doubleValue(), 0, type);
    }
    return convertInteger(function, longValue(value), type);
  }

  /** As {@link #convert}, with no box. */
  public static Scalar convertInteger(String function, long integer, DType type) {
    if (Kind.isInteger(type) && !fits(integer, type)) {
      throw doesNotFit(function, integer, type);
    }
    return Scalar.ofInteger(integer, false, type);
  }

  /** -1 or 1 for an integer below or above the range of an integer type, and otherwise 0. */
  public static int overflow(Object value, DType type) {
    if (!Kind.isInteger(type) || !(value instanceof Number || value instanceof Character)) {
      return 0;
    }
    if (value instanceof BigInteger big && big.bitLength() >= Long.SIZE) {
      return isUnsignedLong(big) && type == DType.UINT64 ? 0 : big.signum();
    }
    long integer = longValue(value);
    return fits(integer, type) ? 0 : Long.signum(integer);
  }

  private static long longValue(Object integer) {
    return integer instanceof Character character ? character : ((Number) integer).longValue();
  }

  private static boolean isUnsignedLong(BigInteger value) {
    return value.signum() > 0 && value.bitLength() == Long.SIZE;
  }

  /**
   * Drops the fraction. More than 20 digits are rejected first: they fit no integer type, and
   * expanding the exponent could take forever.
   */
  private static BigInteger truncate(String function, BigDecimal value, DType type) {
    if (value.abs().compareTo(BigDecimal.ONE) < 0) {
      return BigInteger.ZERO;
    }
    if (value.precision() - (long) value.scale() > 20) {
      throw doesNotFit(function, value, type);
    }
    return value.toBigInteger();
  }

  private static boolean fits(long value, DType integerType) {
    return integerType == DType.UINT64 ? value >= 0 : Integers.wrap(value, integerType) == value;
  }

  private static Scalar convertHuge(String function, BigInteger value, DType type) {
    if (type == DType.UINT64 && isUnsignedLong(value)) {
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
