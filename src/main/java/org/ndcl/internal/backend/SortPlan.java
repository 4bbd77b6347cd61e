package org.ndcl.internal.backend;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;

/**
 * Sorts each row, along the last axis, of an array of real elements, and keeps equal ones in their
 * order.
 *
 * <p>Elements move as bits, and are compared by a signed integer <em>key</em> of their own size. An
 * integer's key is its bits. A float's is its magnitude, negated if its sign is set, which gives
 * both zeros one key. Either is then combined with {@link #flip} by exclusive or, but every NaN has
 * the largest key.
 *
 * @param input contiguous in C order
 * @param output new memory of the input's shape, in C order from the start of its block
 * @param indexed whether the output gets the elements' INT64 positions in their rows, and not the
 *     elements
 * @param keyBits how many of the keys' lowest bits can differ, which is at least 1
 */
public record SortPlan(
    Operand input, Operand output, boolean descending, boolean indexed, int keyBits) {
  /** The key bits of integers from 0 to {@code highest}. */
  public static int bitsUpTo(long highest) {
    return Long.SIZE - Long.numberOfLeadingZeros(highest | 1);
  }

  public long rows() {
    return input.layout().size() / length();
  }

  /** The number of elements in a row. */
  public long length() {
    return input.layout().shape().get(-1);
  }

  public int itemSize() {
    return input.type().itemSize();
  }

  public boolean isFloating() {
    return Kind.isFloating(input.type());
  }

  public long largestKey() {
    return largestKey(input.type());
  }

  public long flip() {
    return flip(input.type(), descending);
  }

  public long infinity() {
    return infinity(input.type());
  }

  /** All bits of an element but its sign. */
  public static long largestKey(DType type) {
    return Long.MAX_VALUE >> (Long.SIZE - Byte.SIZE * type.itemSize());
  }

  /** The bits that turn the order of signed integers into the one that is wanted. */
  public static long flip(DType type, boolean descending) {
    long sign = Kind.of(type) == Kind.UNSIGNED ? ~largestKey(type) : 0;
    return descending ? ~sign : sign;
  }

  /** The largest magnitude that is not a NaN. */
  public static long infinity(DType type) {
    return switch (type) {
      case FLOAT16 -> 0x7c00;
      case FLOAT32 -> Float.floatToRawIntBits(Float.POSITIVE_INFINITY);
      case FLOAT64 -> Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);
      default -> largestKey(type);
    };
  }
}
