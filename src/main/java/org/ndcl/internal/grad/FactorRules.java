package org.ndcl.internal.grad;

import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.ndcl.core.Axes;
import org.ndcl.core.LinalgException;
import org.ndcl.core.SvdMode;
import org.ndcl.core.Triangle;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.arrange.Diagonals;
import org.ndcl.internal.ops.arrange.Joining;
import org.ndcl.internal.ops.linalg.Determinants;
import org.ndcl.internal.ops.linalg.LinearSystems;
import org.ndcl.internal.ops.linalg.SingularValues;

/**
 * The derivatives of linear systems, determinants, and the Cholesky and QR factorisations. Each is
 * that of the function as it is computed, so a triangle that is never read gets zeros.
 */
public final class FactorRules {
  private static final Axes LAST = Axes.of(-1);

  private FactorRules() {}

  public static Tensor solve(Tensor a, Tensor b, Supplier<Tensor> function) {
    boolean isVector = b.ndim() == 1;
    return Rules.record(
        function,
        Saving.INPUTS_AND_RESULTS,
        step -> {
          Tensor g = isVector ? step.expand(step.cotangent(), -1) : step.cotangent();
          Tensor ofB = step.own(LinearSystems.solve(step.adjoint(step.input(0)), g));
          step.add(1, isVector ? step.transposed(ofB) : ofB);
          if (step.wants(0)) {
            Tensor x = isVector ? step.expand(step.result(0), -1) : step.result(0);
            step.add(0, step.negative(step.matmul(ofB, step.adjoint(x))));
          }
        },
        a,
        b);
  }

  public static Tensor inv(Tensor x, Supplier<Tensor> function) {
    return Rules.record(
        function,
        Saving.RESULTS,
        step -> {
          Tensor adjoint = step.adjoint(step.result(0));
          step.add(0, step.negative(step.matmul(adjoint, step.cotangent(), adjoint)));
        },
        x);
  }

  public static Tensor det(Tensor x, Supplier<Tensor> function) {
    return Rules.record(
        function,
        Saving.INPUTS_AND_RESULTS,
        step -> {
          Tensor a = step.input(0);
          Tensor adjugate =
              step.any(step.isEqual(step.result(0), 0))
                  ? adjugateOfSingular(step, a)
                  : step.times(perMatrix(step, step.result(0)), step.own(LinearSystems.inv(a)));
          step.add(0, step.times(perMatrix(step, step.cotangent()), step.adjoint(adjugate)));
        },
        x);
  }

  public static List<Tensor> slogdet(Tensor x, Supplier<List<Tensor>> function) {
    return Rules.recordAll(
        function,
        Saving.INPUTS_AND_RESULTS,
        step -> {
          Tensor g = step.cotangent(1);
          if (Kind.isComplex(step.resultPlace(0).dtype())) {
            // The sign's angle is the imaginary part of the logarithm.
            Tensor turned = step.times(step.conj(step.result(0)), step.cotangent(0));
            g = step.plus(g, step.minus(turned, step.real(turned)));
          } else if (!step.hasCotangent(1)) {
            return;
          }
          Tensor inverse = unlessSingular(step, "slogdet", () -> LinearSystems.inv(step.input(0)));
          step.add(0, step.times(perMatrix(step, g), step.adjoint(inverse)));
        },
        x);
  }

  public static Tensor cholesky(Tensor x, Triangle triangle, Supplier<Tensor> function) {
    return Rules.record(
        function,
        Saving.RESULTS,
        step -> {
          UnaryOperator<Tensor> lower = m -> triangle == Triangle.LOWER ? m : step.transposed(m);
          Tensor adjoint = step.adjoint(lower.apply(step.result(0)));
          Tensor inner = lowerHalf(step, step.matmul(adjoint, lower.apply(step.cotangent())));
          Tensor once = step.own(LinearSystems.solve(adjoint, inner));
          Tensor twice = step.own(LinearSystems.solve(adjoint, step.adjoint(once)));
          step.add(0, lower.apply(ofLowerTriangle(step, twice)));
        },
        x);
  }

  public static List<Tensor> qr(Tensor x, Supplier<List<Tensor>> function) {
    return Rules.recordAll(
        function,
        Saving.RESULTS,
        step -> {
          long columns = step.inputShape(0).get(-1);
          long order = Math.min(step.inputShape(0).get(-2), columns);
          Tensor q = step.slice(step.result(0), -1, 0, order);
          Tensor ofQ = determinedColumns(step, "qr", step.cotangent(0), order);
          Tensor r = step.slice(step.result(1), -2, 0, order);
          Tensor ofR = step.slice(step.cotangent(1), -2, 0, order);
          // The columns of a wide matrix past its square are Q times those of R.
          Tensor ofRest = step.slice(ofR, -1, order, columns);
          if (columns > order) {
            ofQ =
                step.plus(
                    ofQ, step.matmul(q, step.slice(r, -1, order, columns), step.adjoint(ofRest)));
          }
          Tensor square = step.slice(r, -1, 0, order);
          Tensor half =
              lowerHalf(
                  step,
                  step.minus(
                      step.matmul(square, step.adjoint(step.slice(ofR, -1, 0, order))),
                      step.matmul(step.adjoint(ofQ), q)));
          Tensor sides =
              step.adjoint(step.plus(ofQ, step.matmul(q, step.plus(half, step.adjoint(half)))));
          Tensor ofSquare =
              step.adjoint(unlessSingular(step, "qr", () -> LinearSystems.solve(square, sides)));
          step.add(
              0,
              columns == order
                  ? ofSquare
                  : step.own(Joining.concat(List.of(ofSquare, step.matmul(q, ofRest)), LAST)));
        },
        x);
  }

  /** The cotangent of the lower triangle that stands for a Hermitian matrix, from that matrix's. */
  static Tensor ofLowerTriangle(Step step, Tensor g) {
    return lowerHalf(step, step.plus(g, step.adjoint(g)));
  }

  /**
   * The first columns of a basis's cotangent. Any others complete the basis in no particular way.
   */
  static Tensor determinedColumns(Step step, String function, Tensor g, long count) {
    long all = g.shape().get(-1);
    if (all > count && step.any(step.slice(g, -1, count, all))) {
      throw new UnsupportedOperationException(
          function
              + ": the result depends on vectors past the first "
              + count
              + ", which are not unique and so have no derivative; use the REDUCED mode");
    }
    return step.slice(g, -1, 0, count);
  }

  /** Runs a solution for a pullback, and names the function whose derivative needs it. */
  static Tensor unlessSingular(Step step, String function, Supplier<Tensor> solution) {
    try {
      return step.own(solution.get());
    } catch (LinalgException e) {
      throw new LinalgException(
          function
              + ": there is no derivative at this matrix, where one"
              + " would have to invert a singular one; regularise it, or pass Autodiff.stopGradient(x)");
    }
  }

  /** The lower triangle, with half of the diagonal. */
  private static Tensor lowerHalf(Step step, Tensor x) {
    return step.onDiagonal(step.times(x, 0.5), step.own(Diagonals.tril(x, -1)));
  }

  private static Tensor adjugateOfSingular(Step step, Tensor a) {
    List<Tensor> svd = step.own(SingularValues.svd(a, SvdMode.REDUCED));
    Tensor sign =
        step.times(step.own(Determinants.det(svd.get(0))), step.own(Determinants.det(svd.get(2))));
    Tensor others = step.expand(ReductionRules.productsOfOthers(step, svd.get(1), LAST), -2);
    Tensor unsigned =
        step.matmul(step.times(step.adjoint(svd.get(2)), others), step.adjoint(svd.get(0)));
    return step.times(perMatrix(step, sign), unsigned);
  }

  private static Tensor perMatrix(Step step, Tensor numbers) {
    return step.expand(step.expand(numbers, -1), -1);
  }
}
