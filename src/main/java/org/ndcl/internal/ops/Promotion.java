package org.ndcl.internal.ops;

import org.ndcl.core.DType;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Kind;

/** NumPy's rules for the type that holds two others. */
final class Promotion {
  /** The order in which NumPy tries candidates. */
  private static final DType[] CANDIDATES = {
    DType.BOOL,
    DType.INT8,
    DType.UINT8,
    DType.INT16,
    DType.UINT16,
    DType.INT32,
    DType.UINT32,
    DType.INT64,
    DType.UINT64,
    DType.FLOAT16,
    DType.FLOAT32,
    DType.FLOAT64,
    DType.COMPLEX64
  };

  private Promotion() {}

  static DType promote(DType one, DType other) {
    if (one == other) {
      return one;
    }
    for (DType candidate : CANDIDATES) {
      if (isSafe(one, candidate) && isSafe(other, candidate)) {
        return candidate;
      }
    }
    return DType.COMPLEX128;
  }

  /** DEVICE over SHARED over HOST. */
  static UsmType promote(UsmType one, UsmType other) {
    return one.compareTo(other) <= 0 ? one : other;
  }

  /** Whether every value survives; as in NumPy, 64-bit integers count as surviving FLOAT64. */
  static boolean isSafe(DType from, DType to) {
    Kind source = Kind.of(from);
    Kind target = Kind.of(to);
    if (source == Kind.BOOL || source.compareTo(target) > 0) {
      return source == Kind.BOOL;
    }
    int fromSize = Kind.part(from).itemSize();
    int toSize = Kind.part(to).itemSize();
    if (source == target || source == Kind.FLOAT) {
      return toSize >= fromSize;
    }
    return toSize > fromSize || Kind.part(to) == DType.FLOAT64;
  }
}
