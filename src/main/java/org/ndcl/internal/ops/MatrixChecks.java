package org.ndcl.internal.ops;

import java.util.Arrays;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Tensor;

/** Argument checks, shapes and the working dtype for functions on stacks of matrices. */
public final class MatrixChecks {
  private MatrixChecks() {}

  public static void requireMatrices(String function, Tensor x) {
    if (x.ndim() < 2) {
      throw new IllegalArgumentException(
          function
              + ": shape "
              + x.shape()
              + " has fewer than two axes; give a matrix, or a stack of them");
    }
  }

  /** Returns the number of rows. */
  public static long requireSquare(String function, Tensor x) {
    requireMatrices(function, x);
    if (x.shape().get(-1) != x.shape().get(-2)) {
      throw new IllegalArgumentException(
          function + ": the last two axes of shape " + x.shape() + " must be equally long");
    }
    return x.shape().get(-1);
  }

  /** The shape without its last two axes. */
  public static Shape stackShape(Tensor x) {
    return stackShape(x.shape());
  }

  public static Shape stackShape(Shape matrices) {
    return matrices.ndim() == 2 ? Layout.SCALAR.shape() : matrices.remove(-1).remove(-1);
  }

  /** The same matrices, broadcast to a stack of the given shape. */
  public static Layout stretch(String function, Layout matrices, Shape stack) {
    if (matrices.ndim() == 2 && stack.ndim() == 0) {
      return matrices;
    }
    Shape shape = stack.append(matrices.shape().get(-2)).append(matrices.shape().get(-1));
    return Broadcasting.stretch(function, matrices, shape);
  }

  /** How a message refers to the matrix with a given number in C order. */
  public static String name(Shape stack, long number) {
    long[] index = new long[stack.ndim()];
    long rest = number;
    for (int axis = index.length - 1; axis >= 0; axis--) {
      index[axis] = rest % stack.get(axis);
      rest /= stack.get(axis);
    }
    return index.length == 0 ? "the matrix" : "matrix " + Arrays.toString(index) + " of the stack";
  }

  /** The dtype in which the arrays are decomposed, as NumPy chooses it. They share a device. */
  public static DType workingType(String function, Tensor... arrays) {
    DType common = DType.FLOAT32;
    for (Tensor x : arrays) {
      Devices.requireSame(function, arrays[0], x);
      if (x.dtype() == DType.FLOAT16) {
        throw new IllegalArgumentException(
            function + ": FLOAT16 has too few digits; convert with astype(FLOAT32)");
      }
      common = Promotion.promote(common, Kind.isFloating(x.dtype()) ? x.dtype() : DType.FLOAT64);
    }
    Tensor.requireSupport(arrays[0].backend(), common);
    return common;
  }
}
