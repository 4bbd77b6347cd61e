package org.ndcl.internal.layout;

import java.util.Objects;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;

/**
 * An array's shape, strides and offset, which place its elements. All count elements, not bytes.
 */
public final class Layout {
  public static final Layout SCALAR = contiguous(Shape.of(), Order.C);

  /** See {@link #evenStride}. */
  public static final long UNEVEN = Long.MIN_VALUE;

  private final Shape shape;
  private final long[] strides;
  private final long offset;

  /** Takes ownership of {@code strides}. */
  public Layout(Shape shape, long[] strides, long offset) {
    this.shape = shape;
    this.strides = strides;
    this.offset = offset;
  }

  /** A layout without gaps, column-major for {@code F} and row-major for any other order. */
  public static Layout contiguous(Shape shape, Order order) {
    long[] strides = new long[shape.ndim()];
    long stride = 1;
    for (int step = 0; step < strides.length; step++) {
      int axis = order == Order.F ? step : strides.length - 1 - step;
      strides[axis] = stride;
      stride *= Math.max(shape.get(axis), 1);
    }
    return new Layout(shape, strides, 0);
  }

  /** A layout without gaps whose axes vary from slowest to fastest as listed. */
  public static Layout dense(Shape shape, int[] slowestFirst) {
    long[] strides = new long[shape.ndim()];
    long stride = 1;
    for (int i = strides.length - 1; i >= 0; i--) {
      strides[slowestFirst[i]] = stride;
      stride *= Math.max(shape.get(slowestFirst[i]), 1);
    }
    return new Layout(shape, strides, 0);
  }

  public Shape shape() {
    return shape;
  }

  public int ndim() {
    return strides.length;
  }

  public long size() {
    return shape.size();
  }

  public long stride(int axis) {
    return strides[axis];
  }

  public long[] strides() {
    return strides.clone();
  }

  public long offset() {
    return offset;
  }

  public Layout movedTo(long newOffset) {
    return newOffset == offset ? this : new Layout(shape, strides, newOffset);
  }

  /** The layout that a copy in the given order has. */
  public Layout forCopy(Order order) {
    if (order != Order.F && isPlain(shape)) {
      return this;
    }
    if (order == Order.K && !isContiguous(Order.A)) {
      return dense(shape, axesSlowestFirst());
    }
    return contiguous(shape, resolve(order));
  }

  /** Turns {@code A} and {@code K} into whichever of {@code C} and {@code F} suits this layout. */
  public Order resolve(Order order) {
    if (order == Order.C || order == Order.F) {
      return order;
    }
    return !isContiguous(Order.C) && isContiguous(Order.F) ? Order.F : Order.C;
  }

  /**
   * Whether there are no gaps. {@code A} asks for either of C and F; {@code K} for any order of the
   * axes.
   */
  public boolean isContiguous(Order order) {
    Objects.requireNonNull(order);
    return (order != Order.F && isDense(ndim() - 1, -1))
        || (order != Order.C && isDense(0, 1))
        || (order == Order.K
            && Rearranging.select(this, axesSlowestFirst()).isDense(ndim() - 1, -1));
  }

  /** Whether this is the very layout that {@link #contiguous} gives the shape in C order. */
  public boolean isPlain(Shape of) {
    long expected = 1;
    for (int axis = strides.length - 1; axis >= 0; axis--) {
      if (strides[axis] != expected) {
        return false;
      }
      expected *= Math.max(shape.get(axis), 1);
    }
    return offset == 0 && shape.equals(of);
  }

  /** The distance from each element to the next in C order, or {@link #UNEVEN} if it varies. */
  public long evenStride() {
    if (strides.length == 1) {
      return strides[0];
    }
    long stride = 0;
    long inner = 1;
    for (int axis = strides.length - 1; axis >= 0; axis--) {
      long length = shape.get(axis);
      if (inner == 1) {
        stride = strides[axis];
      } else if (length != 1 && strides[axis] != stride * inner) {
        return UNEVEN;
      }
      inner *= length;
    }
    return stride;
  }

  /** The axes by falling size of stride; equal ones keep their order. */
  public int[] axesSlowestFirst() {
    int[] axes = new int[strides.length];
    for (int axis = 0; axis < axes.length; axis++) {
      int slot = axis;
      for (; slot > 0 && Math.abs(strides[axes[slot - 1]]) < Math.abs(strides[axis]); slot--) {
        axes[slot] = axes[slot - 1];
      }
      axes[slot] = axis;
    }
    return axes;
  }

  /** Whether both layouts, of one shape, put every element equally far from their first. */
  public boolean stepsLike(Layout other) {
    for (int axis = 0; axis < strides.length; axis++) {
      if (strides[axis] != other.strides[axis] && shape.get(axis) > 1) {
        return false;
      }
    }
    return true;
  }

  /** Whether the layouts have one shape and put every element at the same position. */
  public boolean coincidesWith(Layout other) {
    return this == other
        || (offset == other.offset && shape.equals(other.shape) && stepsLike(other));
  }

  /** Whether some axis shows one element several times. */
  public boolean repeatsElements() {
    for (int axis = 0; axis < strides.length; axis++) {
      if (strides[axis] == 0 && shape.get(axis) > 1) {
        return true;
      }
    }
    return false;
  }

  /** The size of {@link #withoutRepeats}. */
  public long sizeWithoutRepeats() {
    if (!repeatsElements()) {
      return size();
    }
    long size = 1;
    for (int axis = 0; axis < strides.length; axis++) {
      size *= strides[axis] == 0 ? Math.min(shape.get(axis), 1) : shape.get(axis);
    }
    return size;
  }

  /** This layout with each axis that repeats one element cut to length 1. */
  public Layout withoutRepeats() {
    if (!repeatsElements()) {
      return this;
    }
    long[] lengths = new long[strides.length];
    for (int axis = 0; axis < strides.length; axis++) {
      lengths[axis] = strides[axis] == 0 ? Math.min(shape.get(axis), 1) : shape.get(axis);
    }
    return new Layout(Shape.of(lengths), strides, offset);
  }

  /** The lowest position of any element, for a layout that is not empty. */
  public long lowest() {
    return reach(-1);
  }

  /** The highest position of any element, for a layout that is not empty. */
  public long highest() {
    return reach(1);
  }

  private long reach(int direction) {
    long position = offset;
    for (int axis = 0; axis < strides.length; axis++) {
      if (Long.signum(strides[axis]) == direction) {
        position = Math.addExact(position, Math.multiplyExact(strides[axis], shape.get(axis) - 1));
      }
    }
    return position;
  }

  private boolean isDense(int fastest, int direction) {
    long expected = 1;
    for (int axis = fastest; axis >= 0 && axis < strides.length; axis += direction) {
      long length = shape.get(axis);
      if (length != 1 && strides[axis] != expected) {
        return shape.size() == 0;
      }
      expected *= length;
    }
    return true;
  }
}
