package org.ndcl.internal.grad;

import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.PadMode;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.math.OpSlopes;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Gaps;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.arrange.Diagonals;
import org.ndcl.internal.ops.arrange.Padding;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.Comparisons;
import org.ndcl.internal.ops.elementwise.ElementFunction;
import org.ndcl.internal.ops.elementwise.WhereAndClip;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.index.Gathering;
import org.ndcl.internal.ops.linalg.MatrixProducts;
import org.ndcl.internal.ops.reduce.Sums;

/**
 * The array functions that pullbacks are written in. It owns every result until it is closed. Each
 * function has a derivative itself, so a pullback has one too. An operand is a tensor or a number,
 * and a negative axis counts from the end.
 */
public class Algebra implements AutoCloseable {
  private static final ElementFunction PRODUCT =
      ElementFunction.ofNumbers("multiply", x -> OpSlopes.product(x[0], x[1]));

  private final Temporaries temporaries = new Temporaries();

  /** For functions that put their results in the caller's care. */
  public Temporaries owner() {
    return temporaries;
  }

  public Tensor own(Tensor temporary) {
    return temporaries.own(temporary);
  }

  public List<Tensor> own(List<Tensor> results) {
    results.forEach(temporaries::own);
    return results;
  }

  public Tensor apply(ElementFunction function, Object... operands) {
    return own(function.apply(operands));
  }

  public Tensor plus(Object a, Object b) {
    return apply(Arithmetic.ADD, a, b);
  }

  public Tensor minus(Object a, Object b) {
    return apply(Arithmetic.SUBTRACT, a, b);
  }

  /** The product in the chain rule: zero if either factor is, whatever the other. */
  public Tensor times(Object a, Object b) {
    return apply(PRODUCT, a, b);
  }

  public Tensor over(Object a, Object b) {
    return apply(Arithmetic.DIVIDE, a, b);
  }

  public Tensor negative(Tensor x) {
    return apply(Arithmetic.NEGATIVE, x);
  }

  public Tensor abs(Tensor x) {
    return apply(Arithmetic.ABS, x);
  }

  public Tensor conj(Tensor x) {
    return Kind.isComplex(x.dtype()) ? apply(Arithmetic.CONJ, x) : x;
  }

  public Tensor real(Tensor x) {
    return as(x, Kind.part(x.dtype()));
  }

  public Tensor as(Tensor x, DType dtype) {
    return temporaries.as(x, dtype);
  }

  public Tensor isEqual(Object a, Object b) {
    return apply(Comparisons.EQUAL, a, b);
  }

  public Tensor isLess(Object a, Object b) {
    return apply(Comparisons.LESS, a, b);
  }

  public Tensor where(Tensor condition, Object ifTrue, Object ifFalse) {
    return apply(WhereAndClip.WHERE, condition, ifTrue, ifFalse);
  }

  /** Whether any element is not zero. It waits for the device. */
  public boolean any(Tensor x) {
    return ElementReads.getBoolean(own(Sums.any(x, Axes.ALL)));
  }

  public Tensor sum(Tensor x, Axes axes) {
    return own(Sums.sum(x, axes, null));
  }

  /** A product of matrices, from the right. */
  public Tensor matmul(Tensor... factors) {
    Tensor product = factors[factors.length - 1];
    for (int i = factors.length - 2; i >= 0; i--) {
      product = own(MatrixProducts.matmul(factors[i], product));
    }
    return product;
  }

  public Tensor transposed(Tensor x) {
    return own(Views.matrixTranspose(x));
  }

  public Tensor adjoint(Tensor x) {
    return conj(transposed(x));
  }

  public Tensor diagonal(Tensor matrices) {
    return own(Diagonals.diagonal("diagonal", matrices, 0, -2, -1));
  }

  /** Square matrices with one operand's elements on the diagonal, and the other's off it. */
  public Tensor onDiagonal(Object on, Tensor off) {
    long order = off.shape().get(-1);
    Layout distances = new Layout(Shape.of(order, order), new long[] {1, -1}, 0);
    return where(isEqual(temporaries.positions(off, distances), 0), on, off);
  }

  public Tensor reshape(Tensor x, long... dimensions) {
    return temporaries.reshape(x, dimensions);
  }

  public Tensor broadcast(Tensor x, Shape shape) {
    return temporaries.view(x, Broadcasting.stretchOrDropLeading("broadcast", x.layout(), shape));
  }

  /** With a new axis of length 1. */
  public Tensor expand(Tensor x, int axis) {
    return own(Views.expandDims(x, Axes.of(axis)));
  }

  /** A reduction's result with its reduced axes at length 1, so that it broadcasts to the input. */
  public Tensor unreduced(Tensor result, Axes axes, int ndim) {
    return axes.isKept() ? result : own(Views.expandDims(result, Axes.of(axes.toArray(ndim))));
  }

  public Tensor slice(Tensor x, int axis, long start, long stop) {
    return temporaries.slice(x, Math.floorMod(axis, x.ndim()), start, stop);
  }

  public Tensor flip(Tensor x, int axis) {
    return own(Views.flip(x, Axes.of(axis)));
  }

  public Tensor take(Tensor vector, Tensor indices) {
    return own(Gathering.takeUnchecked("take", vector, indices, 0));
  }

  /** With zeros at the ends of one axis. */
  public Tensor padded(Tensor x, int axis, long before, long after) {
    long[][] widths = new long[x.ndim()][2];
    widths[axis] = new long[] {before, after};
    return own(Padding.pad(x, widths, PadMode.CONSTANT, null));
  }

  /** A new array on the prototype's device. */
  public Tensor full(Tensor prototype, Shape shape, double value) {
    return temporaries.filled(prototype, shape, Scalar.ofComplex(value, 0, prototype.dtype()));
  }

  /** All of the storage that a view shows part of, as a vector. */
  public Tensor whole(Tensor x) {
    return temporaries.view(x, Gaps.run(0, x.storageBytes() / x.dtype().itemSize()));
  }

  public Tensor copy(Tensor x) {
    return own(Snapshots.copy(x));
  }

  @Override
  public void close() {
    temporaries.close();
  }
}
