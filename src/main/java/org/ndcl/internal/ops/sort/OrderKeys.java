package org.ndcl.internal.ops.sort;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.SortPlan;
import org.ndcl.internal.ir.Integers;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Temporaries;

/**
 * Unsigned integers of 32 or 64 bits that have the order of real elements, with NaN last in both
 * directions. They let integer primitives compare elements of any real dtype.
 */
public final class OrderKeys {
  private OrderKeys() {}

  /** The dtype of at least four bytes that holds each value of a real one. */
  static DType widened(DType dtype) {
    if (dtype.itemSize() >= Integer.BYTES) {
      return dtype;
    }
    return dtype == DType.FLOAT16 ? DType.FLOAT32 : DType.INT32;
  }

  /** Pending keys in the order of {@code sort}, for which both zeros are equal. */
  static Tensor of(String function, Tensor x, boolean descending, Temporaries owner) {
    return keys(function, x, descending, /* mergesZeros= */ true, owner);
  }

  /** Pending keys that {@link #elements} can turn back. They put -0 below 0. */
  public static Tensor reversible(
      String function, Tensor x, boolean descending, Temporaries owner) {
    return keys(function, x, descending, /* mergesZeros= */ false, owner);
  }

  public static Tensor elements(
      String function, Tensor keys, DType dtype, boolean descending, Temporaries owner) {
    DType wide = widened(dtype);
    return owner.derive(
        function,
        dtype,
        in -> {
          Term bits =
              in[0].xor(in[1]).to(wide.itemSize() == Long.BYTES ? DType.INT64 : DType.INT32);
          return (Kind.isFloating(wide) ? turnNegatives(bits).fromBits() : bits).to(dtype);
        },
        keys,
        flip(wide, descending));
  }

  private static Tensor keys(
      String function, Tensor x, boolean descending, boolean mergesZeros, Temporaries owner) {
    DType wide = widened(x.dtype());
    DType type = Kind.bitsType(wide);
    Scalar last = Scalar.ofStored(type, -1, 0);
    return owner.derive(
        function,
        type,
        in -> {
          Term value = in[0].to(wide);
          if (!Formulas.isFloat(value)) {
            return value.to(type).xor(in[1]);
          }
          Term ordered = turnNegatives(value.toBits());
          if (mergesZeros) {
            ordered = ordered.minus(ordered.shiftRight(signBit(ordered)));
          }
          return value.isNan().select(value.constant(last), ordered.to(type).xor(in[1]));
        },
        x,
        flip(wide, descending));
  }

  /** Reverses the order of negative floats' bits, which gives all the order of signed integers. */
  private static Term turnNegatives(Term bits) {
    Term largest = bits.constant(new Scalar(bits.type(), Integers.max(bits.type()), 0));
    return bits.xor(bits.shiftRight(signBit(bits)).and(largest));
  }

  private static int signBit(Term integer) {
    return integer.type().itemSize() * Byte.SIZE - 1;
  }

  /** A sort's keys are signed, so these differ from them in the highest bit. */
  private static Scalar flip(DType wide, boolean descending) {
    long bits = SortPlan.flip(wide, descending) ^ ~SortPlan.largestKey(wide);
    return Scalar.ofStored(Kind.bitsType(wide), bits, 0);
  }
}
