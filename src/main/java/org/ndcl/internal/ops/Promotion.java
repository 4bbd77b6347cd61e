package org.ndcl.internal.ops;

import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Tensor;

/** NumPy's type promotion and casting rules, and the promotion of USM types. */
public final class Promotion {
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

  /** For each candidate, the set of the types that it holds. */
  private static final int[] HELD = new int[CANDIDATES.length];

  private static final DType[] ALL = DType.values();

  static {
    for (int i = 0; i < HELD.length; i++) {
      HELD[i] = heldBy(CANDIDATES[i]);
    }
  }

  private Promotion() {}

  public static DType promote(DType one, DType other) {
    return one == other ? one : promoteSet(bit(one) | bit(other));
  }

  /** The first type that holds them all. Promoting pair by pair can overshoot it. */
  public static DType promote(List<DType> types) {
    int set = 0;
    for (DType type : types) {
      set |= bit(type);
    }
    return promoteSet(set);
  }

  /** The same for a set, which has a {@link #bit} for each type. */
  public static DType promoteSet(int types) {
    if (types != 0 && (types & (types - 1)) == 0) {
      return ALL[Integer.numberOfTrailingZeros(types)];
    }
    for (int i = 0; i < HELD.length; i++) {
      if ((types & ~HELD[i]) == 0) {
        return CANDIDATES[i];
      }
    }
    return DType.COMPLEX128;
  }

  public @SuppressWarnings("EnumOrdinal") // A set never outlives a call.
  static int bit(DType type) {
    return 1 << type.ordinal();
  }

  /** Promotes with a weak scalar, as in NEP 50: its kind counts, and its size does not. */
  public static DType withScalar(DType strong, DType scalar) {
    Kind kind = Kind.of(scalar);
    if (Kind.isInteger(scalar)) {
      return strong == DType.BOOL ? DType.INT64 : strong;
    }
    if (kind.compareTo(Kind.of(strong)) <= 0) {
      return strong;
    }
    if (kind == Kind.FLOAT) {
      return DType.FLOAT64;
    }
    return Kind.of(strong) == Kind.FLOAT ? promote(strong, DType.COMPLEX64) : DType.COMPLEX128;
  }

  /** NumPy's {@code same_kind} rule: a type may narrow, but not move to an earlier kind. */
  public static boolean isSameKind(DType from, DType to) {
    return Kind.of(from).compareTo(Kind.of(to)) <= 0;
  }

  /** DEVICE over SHARED over HOST. */
  public static UsmType promote(UsmType one, UsmType other) {
    return one.compareTo(other) <= 0 ? one : other;
  }

  /** NumPy's {@code safe} rule: no value is lost, but 64-bit integers may go to FLOAT64. */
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

  /** The type in which NumPy computes what it always computes in double precision. */
  public static DType widest(DType input) {
    return promote(input, DType.FLOAT64);
  }

  /** As {@link #widest}, but in single precision on a device without double precision. */
  public static DType widestOn(Backend device, DType input) {
    if (device.supports(DType.FLOAT64)) {
      return widest(input);
    }
    return Kind.isComplex(input) ? DType.COMPLEX64 : DType.FLOAT32;
  }

  /** The operand whose USM type the result takes. */
  public static Tensor resultPrototype(Tensor one, Tensor other) {
    return promote(one.usmType(), other.usmType()) == one.usmType() ? one : other;
  }

  private static int heldBy(DType candidate) {
    int set = 0;
    for (DType type : ALL) {
      set |= isSafe(type, candidate) ? bit(type) : 0;
    }
    return set;
  }
}
