package org.ndcl.support;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;

/**
 * Elements by their definitions, in exact arithmetic and sharing no code with the library. Booleans
 * and integers are {@code BigInteger}s, and all others are {@code Complex} values.
 */
public final class NaiveElements {
  private NaiveElements() {}

  public static boolean isExact(DType type) {
    return type == DType.BOOL || type.name().contains("INT");
  }

  static boolean isComplex(DType type) {
    return type.name().startsWith("COMPLEX");
  }

  public static Object cast(Object value, DType type) {
    if (type == DType.BOOL) {
      boolean zero =
          value instanceof Complex z
              ? z.real() == 0 && z.imag() == 0
              : value.equals(BigInteger.ZERO);
      return zero ? BigInteger.ZERO : BigInteger.ONE;
    }
    if (isExact(type)) {
      return value instanceof Complex z ? saturate(z.real(), type) : wrap((BigInteger) value, type);
    }
    int bytes = isComplex(type) ? type.itemSize() / 2 : type.itemSize();
    if (value instanceof Complex z) {
      return new Complex(round(z.real(), bytes), isComplex(type) ? round(z.imag(), bytes) : 0);
    }
    return new Complex(round(new BigDecimal((BigInteger) value), bytes), 0);
  }

  /** Values around every limit and rounding boundary of every type. */
  public static List<Object> edgeCases(DType type) {
    List<Object> values = new ArrayList<>();
    for (int bit : new int[] {0, 7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64}) {
      for (int step = -1; step <= 1; step++) {
        BigInteger near = BigInteger.ONE.shiftLeft(bit).add(BigInteger.valueOf(step));
        values.addAll(List.of(near, near.negate()));
      }
      // Just above a tie of FLOAT32, which a detour through FLOAT64 would turn into a tie.
      values.add(BigInteger.ONE.shiftLeft(bit).setBit(Math.max(bit - 24, 0)).setBit(0));
      for (double real : new double[] {Math.nextDown(Math.pow(2, bit)), Math.pow(2, bit) - 0.5}) {
        values.addAll(List.of(new Complex(real, 0), new Complex(-real, real)));
      }
    }
    double[] reals = {
      Double.NaN,
      Double.POSITIVE_INFINITY,
      0,
      0.1,
      65519.99,
      65520,
      0x1p-25,
      0x1.0000001p-25,
      0x1.8p-24,
      0x1.ffcp-15,
      0x1.0020000001p0,
      Float.MIN_VALUE,
      Double.MIN_VALUE,
      Double.MAX_VALUE
    };
    for (double real : reals) {
      values.addAll(List.of(new Complex(real, 0), new Complex(-real, 1), new Complex(0, real)));
    }
    return values.stream().map(value -> cast(value, type)).toList();
  }

  public static Object random(Random random, DType type) {
    if (isExact(type)) {
      return cast(BigInteger.valueOf(random.nextLong() >> random.nextInt(Long.SIZE + 1)), type);
    }
    return cast(new Complex(random.nextGaussian() * 300, random.nextGaussian()), type);
  }

  /** The boxed value that stands for the element in a call. */
  public static Object boxed(Object element, DType type) {
    return element instanceof Complex z && !isComplex(type) ? (Object) z.real() : element;
  }

  /** The elements of an array in C order, read one by one on the host. */
  public static List<Object> read(NdArray array) {
    NdArray flat = array.toDevice("jvm").reshape(-1);
    List<Object> elements = new ArrayList<>();
    for (long i = 0; i < flat.size(); i++) {
      elements.add(
          isExact(flat.dtype())
              ? cast(BigInteger.valueOf(flat.getLong(i)), flat.dtype())
              : flat.getComplex(i));
    }
    return elements;
  }

  private static BigInteger lowest(DType type) {
    return type.name().startsWith("U") ? BigInteger.ZERO : count(type).shiftRight(1).negate();
  }

  private static BigInteger count(DType type) {
    return BigInteger.ONE.shiftLeft(Byte.SIZE * type.itemSize());
  }

  private static BigInteger wrap(BigInteger value, DType type) {
    return value.subtract(lowest(type)).mod(count(type)).add(lowest(type));
  }

  private static BigInteger saturate(double value, DType type) {
    if (Double.isNaN(value)) {
      return BigInteger.ZERO;
    }
    BigInteger truncated = new BigDecimal(Math.max(-1e30, Math.min(value, 1e30))).toBigInteger();
    return truncated.max(lowest(type)).min(lowest(type).add(count(type)).subtract(BigInteger.ONE));
  }

  private static double round(double value, int bytes) {
    return Double.isFinite(value) && bytes < Double.BYTES
        ? Math.copySign(round(new BigDecimal(value), bytes), value)
        : value;
  }

  /** The nearest multiple of the format's spacing at this magnitude, ties to even. */
  private static double round(BigDecimal value, int bytes) {
    int fractionBits = bytes == 2 ? 10 : bytes == 4 ? 23 : 52;
    int maxExponent = bytes == 2 ? 15 : bytes == 4 ? 127 : 1023;
    int exponent = Math.getExponent(value.doubleValue());
    if (value.abs().compareTo(new BigDecimal(Math.scalb(1.0, exponent))) < 0) {
      exponent--;
    }
    double spacing = Math.scalb(1.0, Math.max(exponent, 1 - maxExponent) - fractionBits);
    double rounded =
        value.divide(new BigDecimal(spacing), 0, RoundingMode.HALF_EVEN).longValueExact() * spacing;
    return Math.getExponent(rounded) > maxExponent ? rounded * Double.POSITIVE_INFINITY : rounded;
  }
}
