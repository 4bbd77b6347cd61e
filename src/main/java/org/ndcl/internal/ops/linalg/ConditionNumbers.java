package org.ndcl.internal.ops.linalg;

import java.util.function.UnaryOperator;
import org.ndcl.core.Axes;
import org.ndcl.core.LinalgException;
import org.ndcl.core.MatrixNorm;
import org.ndcl.core.Shape;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.FloatingPoint;
import org.ndcl.internal.ops.elementwise.Logic;

/** A matrix's norm times that of its inverse. That is infinite for a singular one. */
public final class ConditionNumbers {
  private static final String FUNCTION = "cond";
  private static final Axes MATRIX = Axes.of(-2, -1);

  private ConditionNumbers() {}

  public static Tensor of(Tensor x, double ord) {
    requireElements(x);
    if (Math.abs(ord) != 2) {
      return byInverse(x, a -> Norms.ofMatrices(FUNCTION, a, MATRIX, ord));
    }
    try (Algebra work = new Algebra()) {
      Tensor values = work.own(SingularValues.values(FUNCTION, inRange(x, work)));
      long count = values.shape().get(-1);
      Tensor largest = work.slice(values, -1, 0, 1);
      Tensor least = work.slice(values, -1, count - 1, count);
      Tensor ratios = ord > 0 ? work.over(largest, least) : work.over(least, largest);
      Tensor numbers = work.where(work.isEqual(largest, 0), Double.POSITIVE_INFINITY, ratios);
      return Views.squeeze(numbers, Axes.of(-1));
    }
  }

  public static Tensor of(Tensor x, MatrixNorm ord) {
    requireElements(x);
    return byInverse(x, a -> Norms.ofMatrices(FUNCTION, a, MATRIX, ord));
  }

  private static Tensor byInverse(Tensor given, UnaryOperator<Tensor> norm) {
    long order = MatrixChecks.requireSquare(FUNCTION, given);
    try (Algebra work = new Algebra()) {
      Tensor x = inRange(given, work);
      Tensor size = work.own(norm.apply(x));
      Tensor inverse;
      Tensor isSingular = null;
      try {
        inverse = work.own(LinearSystems.inv(FUNCTION, x));
      } catch (LinalgException singular) {
        isSingular = work.isEqual(work.own(Determinants.slogdet(x)).get(0), 0);
        Tensor identity = Panels.identities(work.owner(), x, x.dtype(), Shape.of(order, order));
        Tensor regular = work.where(work.expand(work.expand(isSingular, -1), -1), identity, x);
        inverse = work.own(LinearSystems.inv(FUNCTION, regular));
      }
      Tensor product = work.apply(Arithmetic.MULTIPLY, size, work.own(norm.apply(inverse)));
      // An inverse that overflows can hold NaN.
      Tensor overflows =
          work.isLess(
              work.apply(FloatingPoint.ISNAN, size), work.apply(FloatingPoint.ISNAN, product));
      Tensor isInfinite =
          isSingular == null ? overflows : work.apply(Logic.OR, overflows, isSingular);
      return Temporaries.keep(work.where(isInfinite, Double.POSITIVE_INFINITY, product));
    }
  }

  /** No condition number depends on the matrix's scale. */
  private static Tensor inRange(Tensor x, Algebra work) {
    return LeastSquares.inRange(x, MatrixChecks.workingType(FUNCTION, x), work.owner());
  }

  private static void requireElements(Tensor x) {
    if (SingularValues.count(FUNCTION, x) == 0) {
      throw new IllegalArgumentException(
          FUNCTION
              + ": the matrices of shape "
              + x.shape()
              + " are empty, and have no condition number");
    }
  }
}
