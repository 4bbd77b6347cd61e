package org.ndcl.core;

import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The lengths of an array's axes: an immutable value of up to 64 dimensions.
 *
 * <p>Wherever a method takes an axis, a negative one counts from the end, and one out of range is
 * an {@link IndexOutOfBoundsException}.
 */
public final class Shape {
  private static final int MAX_DIMENSIONS = 64;
  private static final int INLINE_DIMENSIONS = 4;

  private final int ndim;
  private final long size;
  private final long first;
  private final long second;
  private final long third;
  private final long fourth;

  /** Every dimension, or null if the four fields hold them all. */
  private final long @Nullable [] spilled;

  private Shape(long[] dimensions) {
    ndim = dimensions.length;
    if (ndim > MAX_DIMENSIONS) {
      throw new IllegalArgumentException(
          "Shape: " + ndim + " dimensions are more than the limit of " + MAX_DIMENSIONS);
    }
    size = checkedSize(dimensions);
    first = ndim > 0 ? dimensions[0] : 0;
    second = ndim > 1 ? dimensions[1] : 0;
    third = ndim > 2 ? dimensions[2] : 0;
    fourth = ndim > 3 ? dimensions[3] : 0;
    spilled = ndim > INLINE_DIMENSIONS ? dimensions.clone() : null;
  }

  /**
   * {@return the shape with these dimensions} With none it is {@code ()}, the shape of a scalar.
   *
   * @param dimensions the length of each axis
   * @throws IllegalArgumentException if there are more than 64, one is negative, or the product of
   *     those that are not zero overflows a {@code long}
   */
  public static Shape of(long... dimensions) {
    return new Shape(dimensions);
  }

  /** {@return the number of axes} */
  public int ndim() {
    return ndim;
  }

  /** {@return the number of elements, which is 1 for {@code ()}} */
  public long size() {
    return size;
  }

  /**
   * {@return the length of one axis}
   *
   * @param axis the axis
   */
  public long get(int axis) {
    int position = position("get", axis, ndim);
    if (position < 2) {
      return position == 0 ? first : second;
    }
    return spilled != null ? spilled[position] : position == 2 ? third : fourth;
  }

  /** {@return the dimensions in a new array} */
  public long[] toArray() {
    long[] dimensions = new long[ndim];
    for (int axis = 0; axis < ndim; axis++) {
      dimensions[axis] = get(axis);
    }
    return dimensions;
  }

  /**
   * {@return this shape with another length on one axis}
   *
   * @param axis the axis
   * @param length its new length
   */
  public Shape with(int axis, long length) {
    long[] dimensions = toArray();
    dimensions[position("with", axis, ndim)] = length;
    return new Shape(dimensions);
  }

  /**
   * {@return this shape with a new last axis}
   *
   * @param length the new axis's length
   */
  public Shape append(long length) {
    return insert(ndim, length);
  }

  /**
   * {@return this shape with a new axis}
   *
   * @param axis the new axis's position in the result
   * @param length its length
   */
  public Shape insert(int axis, long length) {
    int position = position("insert", axis, ndim + 1);
    long[] dimensions = Arrays.copyOf(toArray(), ndim + 1);
    System.arraycopy(dimensions, position, dimensions, position + 1, ndim - position);
    dimensions[position] = length;
    return new Shape(dimensions);
  }

  /**
   * {@return this shape without one axis}
   *
   * @param axis the axis to leave out
   */
  public Shape remove(int axis) {
    int position = position("remove", axis, ndim);
    long[] dimensions = toArray();
    System.arraycopy(dimensions, position + 1, dimensions, position, ndim - position - 1);
    return new Shape(Arrays.copyOf(dimensions, ndim - 1));
  }

  /**
   * {@return this shape with two axes exchanged}
   *
   * @param axis one axis
   * @param other the other axis
   */
  public Shape swap(int axis, int other) {
    int one = position("swap", axis, ndim);
    int two = position("swap", other, ndim);
    long[] dimensions = toArray();
    dimensions[one] = get(two);
    dimensions[two] = get(one);
    return new Shape(dimensions);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Shape that
        && ndim == that.ndim
        && first == that.first
        && second == that.second
        && third == that.third
        && fourth == that.fourth
        && (spilled == null || Arrays.equals(spilled, that.spilled));
  }

  @Override
  public int hashCode() {
    int hash = 1;
    for (int axis = 0; axis < ndim; axis++) {
      hash = 31 * hash + Long.hashCode(get(axis));
    }
    return hash;
  }

  /** {@return the shape as Python prints it: {@code (2, 3)}, {@code (3,)} or {@code ()}} */
  @Override
  public String toString() {
    return format(toArray());
  }

  private int position(String method, int axis, int count) {
    if (axis < -count || axis >= count) {
      throw outOfRange(method, axis);
    }
    return axis < 0 ? axis + count : axis;
  }

  private IndexOutOfBoundsException outOfRange(String method, int axis) {
    return new IndexOutOfBoundsException(
        "Shape." + method + ": axis " + axis + " is out of range for shape " + this);
  }

  /** Zeros are left out of the overflow check, so that an empty array's strides fit as well. */
  private static long checkedSize(long[] dimensions) {
    long product = 1;
    boolean empty = false;
    for (long dimension : dimensions) {
      if (dimension < 0) {
        throw new IllegalArgumentException(
            "Shape: " + format(dimensions) + " has a negative dimension");
      }
      long factor = Math.max(dimension, 1);
      if (Math.multiplyHigh(product, factor) != 0 || product * factor < 0) {
        throw new IllegalArgumentException(
            "Shape: the size of " + format(dimensions) + " overflows a long");
      }
      product *= factor;
      empty |= dimension == 0;
    }
    return empty ? 0 : product;
  }

  private static String format(long[] dimensions) {
    StringJoiner text = new StringJoiner(", ", "(", dimensions.length == 1 ? ",)" : ")");
    for (long dimension : dimensions) {
      text.add(Long.toString(dimension));
    }
    return text.toString();
  }
}
