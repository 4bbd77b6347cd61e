package org.ndcl.grad;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.Shape;

/**
 * What gradients do with a family of public functions. {@link EveryFunctionTest} finds each class
 * in the folder {@code tables}, and runs its rows.
 *
 * <p>A row names functions, separated by spaces: {@code Linalg.solve}, or {@code add} for those of
 * {@code Nd} and {@code NdArray}. Its lambda gets a FLOAT64 array of distinct numbers from 0.2 to
 * 0.9, of shape (3, 4) unless the row gives another.
 */
public abstract class GradientTable {
  enum Claim {
    DIFFERENTIABLE,
    CONSTANT,
    REFUSED,
    TAKES_NO_ARRAY
  }

  record Row(String names, Claim claim, Function<NdArray, ?> f, Shape shape) {}

  private final List<Row> rows = new ArrayList<>();

  /** Calls the methods below, once for each row. */
  protected abstract void list();

  /**
   * The lambda returns an array, or a list or record of them, whose derivatives are not all zero.
   */
  protected final void differentiable(String names, Function<NdArray, ?> f, long... shape) {
    add(names, Claim.DIFFERENTIABLE, f, shape);
  }

  /** The lambda runs on a tracked array, and any arrays that it returns have a gradient of zero. */
  protected final void constant(String names, Function<NdArray, ?> f, long... shape) {
    add(names, Claim.CONSTANT, f, shape);
  }

  /** The lambda throws {@link UnsupportedOperationException} for a tracked array. */
  protected final void refused(String names, Function<NdArray, ?> f, long... shape) {
    add(names, Claim.REFUSED, f, shape);
  }

  /** No overload can be given an array. {@code Device.*} stands for all of a class's functions. */
  protected final void takesNoArray(String names) {
    add(names, Claim.TAKES_NO_ARRAY, x -> x);
  }

  /** Complex numbers in all four quadrants, from the two halves of the first axis. */
  protected static NdArray complex(NdArray x) {
    List<NdArray> parts = Nd.split(x.subtract(0.5).multiply(2), 2);
    return parts.get(0).add(parts.get(1).multiply(Complex.of(0, 1)));
  }

  /** The first half of the first axis, for a function of two arrays. */
  protected static NdArray first(NdArray x) {
    return Nd.split(x, 2).get(0);
  }

  protected static NdArray second(NdArray x) {
    return Nd.split(x, 2).get(1);
  }

  final List<Row> rows() {
    list();
    return rows;
  }

  private void add(String names, Claim claim, Function<NdArray, ?> f, long... shape) {
    rows.add(new Row(names, claim, f, shape.length == 0 ? Shape.of(3, 4) : Shape.of(shape)));
  }
}
