package org.ndcl.internal.ops;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.DTypeKind;
import org.ndcl.core.FloatInfo;
import org.ndcl.core.IntegerInfo;
import org.ndcl.internal.ir.Integers;
import org.ndcl.internal.ir.Kind;

/**
 * The dtype queries: {@code resultType}, {@code canCast}, {@code isdtype}, {@code finfo} and {@code
 * iinfo}.
 */
public final class DataTypes {
  private DataTypes() {}

  public static DType resultType(Object... operands) {
    List<DType> strong = new ArrayList<>();
    List<DType> weak = new ArrayList<>();
    for (Object operand : operands) {
      DType ofScalar = JavaScalars.typeOf(operand);
      if (ofScalar != null) {
        weak.add(ofScalar);
      } else if (operand instanceof DType type) {
        strong.add(type);
      } else if (ArrayAccess.get().isArray(operand)) {
        strong.add(ArrayAccess.get().tensorOf(operand).dtype());
      } else {
        throw new IllegalArgumentException(
            "resultType: " + operand + " is not an NdArray, a DType or a scalar");
      }
    }
    if (strong.isEmpty()) {
      throw new IllegalArgumentException("resultType: give at least one NdArray or DType");
    }
    DType result = Promotion.promote(strong);
    for (DType scalar : weak) {
      result = Promotion.withScalar(result, scalar);
    }
    return result;
  }

  public static boolean canCast(DType from, DType to) {
    return Promotion.isSafe(from, to);
  }

  public static boolean isdtype(DType type, DTypeKind first, DTypeKind... others) {
    return isOfKind(type, first) || Arrays.stream(others).anyMatch(kind -> isOfKind(type, kind));
  }

  public static boolean isdtype(DType type, DType first, DType... others) {
    return EnumSet.of(first, others).contains(type);
  }

  public static FloatInfo finfo(DType type) {
    DType part = Kind.part(type);
    return switch (part) {
      case FLOAT16 -> floatInfo(part, 0x1p-10, 0x1.ffcp15, 0x1p-14);
      case FLOAT32 -> floatInfo(part, Math.ulp(1f), Float.MAX_VALUE, Float.MIN_NORMAL);
      case FLOAT64 -> floatInfo(part, Math.ulp(1d), Double.MAX_VALUE, Double.MIN_NORMAL);
      default ->
          throw new IllegalArgumentException(
              "finfo: " + type + " is not a floating-point type; iinfo describes integers");
    };
  }

  public static IntegerInfo iinfo(DType type) {
    if (!Kind.isInteger(type)) {
      throw new IllegalArgumentException(
          "iinfo: " + type + " is not an integer type; finfo describes floating-point types");
    }
    BigInteger max = new BigInteger(Long.toUnsignedString(Integers.max(type)));
    BigInteger min = BigInteger.valueOf(Integers.min(type));
    return new IntegerInfo(Byte.SIZE * type.itemSize(), max, min, type);
  }

  private static FloatInfo floatInfo(DType type, double eps, double max, double smallestNormal) {
    return new FloatInfo(Byte.SIZE * type.itemSize(), eps, max, -max, smallestNormal, type);
  }

  private static boolean isOfKind(DType type, DTypeKind kind) {
    return switch (kind) {
      case BOOLEAN -> type == DType.BOOL;
      case SIGNED_INTEGER -> Kind.of(type) == Kind.SIGNED;
      case UNSIGNED_INTEGER -> Kind.of(type) == Kind.UNSIGNED;
      case INTEGRAL -> Kind.isInteger(type);
      case REAL_FLOATING -> Kind.of(type) == Kind.FLOAT;
      case COMPLEX_FLOATING -> Kind.isComplex(type);
      case NUMERIC -> type != DType.BOOL;
    };
  }
}
