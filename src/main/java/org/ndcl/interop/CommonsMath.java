package org.ndcl.interop;

import java.util.Arrays;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.exception.DimensionMismatchException;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.RealLinearOperator;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.tracking.Tracking;

/**
 * Exchanges arrays with Apache Commons Math 3. Conversions copy; {@link #asOperator} leaves a
 * matrix on its device.
 *
 * <pre>{@code
 * RealVector x =
 *     new ConjugateGradient(1000, 1e-10, true)
 *         .solve(CommonsMath.asOperator(a), CommonsMath.toRealVector(b));
 * }</pre>
 */
public final class CommonsMath {
  private CommonsMath() {}

  /**
   * {@return a copy of a matrix, in doubles}
   *
   * @param x a matrix that is not complex, and not empty, which no {@code RealMatrix} can be
   */
  public static RealMatrix toRealMatrix(NdArray x) {
    requireReal("toRealMatrix", x, 2);
    Tracking.refuse(ArrayAccess.get().tensorOf(x));
    if (x.size() == 0) {
      throw new IllegalArgumentException(
          "toRealMatrix: shape " + x.shape() + " is empty, which a RealMatrix cannot be");
    }
    return new Array2DRowRealMatrix(x.to(double[][].class), false);
  }

  /**
   * {@return a copy of a vector, in doubles}
   *
   * @param x a vector that is not complex
   */
  public static RealVector toRealVector(NdArray x) {
    requireReal("toRealVector", x, 1);
    Tracking.refuse(ArrayAccess.get().tensorOf(x));
    return new ArrayRealVector(x.toDoubleArray(), false);
  }

  /**
   * {@return a copy of all elements, in C order}
   *
   * @param x an array of any shape and dtype
   */
  public static Complex[] toComplexArray(NdArray x) {
    Tracking.refuse(ArrayAccess.get().tensorOf(x));
    try (Scope scope = Nd.scope()) {
      return Arrays.stream(x.reshape(x.size()).to(org.ndcl.core.Complex[].class))
          .map(z -> new Complex(z.real(), z.imag()))
          .toArray(Complex[]::new);
    }
  }

  /**
   * {@return a copy of a matrix, by default in {@code FLOAT64}}
   *
   * @param matrix a dense or sparse matrix
   * @param options as for {@link Nd#asarray(Object, ArrayOption...)}
   */
  public static NdArray from(RealMatrix matrix, ArrayOption... options) {
    double[][] rows =
        matrix instanceof Array2DRowRealMatrix dense ? dense.getDataRef() : matrix.getData();
    return Nd.asarray(rows, options);
  }

  /**
   * {@return a copy of a vector, by default in {@code FLOAT64}}
   *
   * @param vector a dense or sparse vector
   * @param options as for {@link Nd#asarray(Object, ArrayOption...)}
   */
  public static NdArray from(RealVector vector, ArrayOption... options) {
    return Nd.asarray(vector.toArray(), options);
  }

  /**
   * {@return a vector of complex numbers, by default in {@code COMPLEX128}}
   *
   * @param values the elements
   * @param options as for {@link Nd#asarray(Object, ArrayOption...)}
   */
  public static NdArray from(Complex[] values, ArrayOption... options) {
    org.ndcl.core.Complex[] elements = new org.ndcl.core.Complex[values.length];
    Arrays.setAll(
        elements, i -> new org.ndcl.core.Complex(values[i].getReal(), values[i].getImaginary()));
    return Nd.asarray(elements, options);
  }

  /**
   * {@return a matrix as an operator for the iterative solvers, with its transpose} Each product
   * sends one vector to the device and brings one back, and leaves no memory in use. It is computed
   * in {@code FLOAT32} for that dtype and {@code FLOAT16}, and otherwise in {@code FLOAT64}.
   *
   * <p>The operator uses the array itself: it sees later writes, and fails once that is released.
   *
   * @param x a matrix that is not complex
   */
  public static RealLinearOperator asOperator(NdArray x) {
    requireReal("asOperator", x, 2);
    Tracking.refuse(ArrayAccess.get().tensorOf(x));
    Shape shape = x.shape();
    if (Math.max(shape.get(0), shape.get(1)) > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "asOperator: an axis of shape " + shape + " is longer than a RealVector can be");
    }
    return new DeviceOperator(x);
  }

  private static void requireReal(String function, NdArray x, int ndim) {
    if (x.ndim() != ndim) {
      String wanted = ndim == 1 ? "a vector" : "a matrix";
      throw new IllegalArgumentException(
          function + ": shape " + x.shape() + " is not that of " + wanted + "; reshape it");
    }
    if (Kind.isComplex(x.dtype())) {
      throw new IllegalArgumentException(
          function + ": the array is " + x.dtype() + "; take real or imag, or use toComplexArray");
    }
  }

  private static final class DeviceOperator extends RealLinearOperator {
    private final NdArray matrix;

    DeviceOperator(NdArray matrix) {
      this.matrix = matrix;
    }

    @Override
    public int getRowDimension() {
      return (int) matrix.shape().get(0);
    }

    @Override
    public int getColumnDimension() {
      return (int) matrix.shape().get(1);
    }

    @Override
    public boolean isTransposable() {
      return true;
    }

    @Override
    public RealVector operate(RealVector x) {
      try (Scope scope = Nd.scope()) {
        return toRealVector(Nd.matmul(matrix, send(x, getColumnDimension())));
      }
    }

    @Override
    public RealVector operateTranspose(RealVector x) {
      try (Scope scope = Nd.scope()) {
        return toRealVector(Nd.matmul(send(x, getRowDimension()), matrix));
      }
    }

    private NdArray send(RealVector x, int length) {
      if (x.getDimension() != length) {
        throw new DimensionMismatchException(x.getDimension(), length);
      }
      boolean isSingle = matrix.dtype() == DType.FLOAT32 || matrix.dtype() == DType.FLOAT16;
      return from(x, isSingle ? DType.FLOAT32 : DType.FLOAT64, matrix.device());
    }
  }
}
