package org.ndcl.internal.ir;

import org.ndcl.core.DType;

/** The families of dtypes, and facts about a dtype that follow from its family. */
public enum Kind {
  BOOL,
  UNSIGNED,
  SIGNED,
  FLOAT,
  COMPLEX;

  public static Kind of(DType type) {
    return switch (type) {
      case BOOL -> BOOL;
      case UINT8, UINT16, UINT32, UINT64 -> UNSIGNED;
      case INT8, INT16, INT32, INT64 -> SIGNED;
      case FLOAT16, FLOAT32, FLOAT64 -> FLOAT;
      case COMPLEX64, COMPLEX128 -> COMPLEX;
    };
  }

  public static boolean isInteger(DType type) {
    Kind kind = of(type);
    return kind == UNSIGNED || kind == SIGNED;
  }

  /** Real or complex floating point. */
  public static boolean isFloating(DType type) {
    return of(type) == FLOAT || of(type) == COMPLEX;
  }

  public static boolean isComplex(DType type) {
    return type == DType.COMPLEX64 || type == DType.COMPLEX128;
  }

  /** The type of a complex type's parts; any other type is its own part. */
  public static DType part(DType type) {
    return switch (type) {
      case COMPLEX64 -> DType.FLOAT32;
      case COMPLEX128 -> DType.FLOAT64;
      default -> type;
    };
  }

  public static int parts(DType type) {
    return isComplex(type) ? 2 : 1;
  }

  /**
   * The unsigned integer type of the same size, or COMPLEX128 itself. Copies move elements as this
   * type, so that one kernel serves all dtypes of a size.
   */
  public static DType bitsType(DType type) {
    return switch (type.itemSize()) {
      case 1 -> DType.UINT8;
      case 2 -> DType.UINT16;
      case 4 -> DType.UINT32;
      case 8 -> DType.UINT64;
      default -> type;
    };
  }
}
