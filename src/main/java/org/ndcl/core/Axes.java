package org.ndcl.core;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The axes that a function works over, and whether a reduction keeps them at length 1.
 *
 * <pre>{@code
 * x.sum(Axes.of(1).keepdims())   // x.sum(axis=1, keepdims=True)
 * x.sum(Axes.ALL, FLOAT64)       // x.sum(dtype=float64)
 * }</pre>
 */
public final class Axes {
  /** Every axis: NumPy's {@code axis=None}. */
  public static final Axes ALL = new Axes(null, false);

  private final int @Nullable [] axes;
  private final boolean kept;

  private Axes(int @Nullable [] axes, boolean kept) {
    this.axes = axes;
    this.kept = kept;
  }

  /**
   * {@return exactly these axes} With none, nothing is reduced, as for NumPy's {@code axis=()}.
   *
   * @param axes the axes; a negative one counts from the end
   */
  public static Axes of(int... axes) {
    return new Axes(axes.clone(), false);
  }

  /** {@return the same axes, to be kept at length 1 so that the result broadcasts to the input} */
  public Axes keepdims() {
    return new Axes(axes, true);
  }

  /** {@return whether {@link #keepdims()} was asked for} */
  public boolean isKept() {
    return kept;
  }

  /**
   * {@return the axes as they were given, in a new array} For {@link #ALL} they are 0 to {@code
   * ndim - 1}.
   *
   * @param ndim the number of dimensions of the array in question
   */
  public int[] toArray(int ndim) {
    if (axes != null) {
      return axes.clone();
    }
    int[] all = new int[ndim];
    for (int axis = 0; axis < ndim; axis++) {
      all[axis] = axis;
    }
    return all;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Axes that && kept == that.kept && Arrays.equals(axes, that.axes);
  }

  @Override
  public int hashCode() {
    return 2 * Arrays.hashCode(axes) + (kept ? 1 : 0);
  }

  /** {@return the axes as text, such as {@code [0, 1]} or {@code all, keepdims}} */
  @Override
  public String toString() {
    return (axes == null ? "all" : Arrays.toString(axes)) + (kept ? ", keepdims" : "");
  }
}
