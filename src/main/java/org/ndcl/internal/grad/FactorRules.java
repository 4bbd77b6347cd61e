package org.ndcl.internal.grad;

import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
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
 * The derivatives of linear systems, determinants, and the LU, Cholesky and QR factorisations. Each
 * is that of the function as it is computed, so a triangle that is never read gets zeros.
 */
public final class FactorRules {
  private static final Axes LAST = Axes.of(-1);

  private FactorRules() {}

  /** The triangle is the one that is read, or null for the whole matrix. */
  public static Tensor solve(
      Tensor a, Tensor b, @Nullable Triangle triangle, Supplier<Tensor> function) {
    boolean isVector = b.ndim() == 1;
    return Rules.record(
        function,
        Saving.INPUTS_AND_RESULTS,
        step -> {
          Tensor g = isVector ? step.expand(step.cotangent(), -1) : step.cotangent();
          Tensor ofB = solveAdjoint(step, step.input(0), g, triangle);
          step.add(1, isVector ? step.transposed(ofB) : ofB);
          if (step.wants(0)) {
            Tensor x = isVector ? step.expand(step.result(0), -1) : step.result(0);
            Tensor ofA = step.negative(step.matmul(ofB, step.adjoint(x)));
            if (triangle != null) {
              ofA =
                  step.own(
                      triangle == Triangle.LOWER ? Diagonals.tril(ofA, 0) : Diagonals.triu(ofA, 0));
            }
            step.add(0, ofA);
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

  /** The permutation is a constant. Of an oblong matrix, either L or U goes on past the square. */
  public static List<Tensor> lu(Tensor x, Supplier<List<Tensor>> function) {
    return Rules.recordAll(
        function,
        Saving.RESULTS,
        step -> {
          Split l = Split.of(step, step.result(1), -2);
          Split ofL = Split.of(step, step.cotangent(1), -2);
          Split u = Split.of(step, step.result(2), -1);
          Split ofU = Split.of(step, step.cotangent(2), -1);
          Tensor lower =
              step.minus(
                  step.matmul(step.adjoint(l.square), ofL.square),
                  step.matmul(ofU.rest, step.adjoint(u.rest)));
          Tensor upper =
              step.minus(
                  step.matmul(ofU.square, step.adjoint(u.square)),
                  step.matmul(step.adjoint(l.rest), ofL.rest));
          Tensor inner =
              step.plus(step.own(Diagonals.tril(lower, -1)), step.own(Diagonals.triu(upper, 0)));
          UnaryOperator<Tensor> overL = m -> solveAdjoint(step, l.square, m, Triangle.LOWER);
          UnaryOperator<Tensor> overU =
              m ->
                  step.adjoint(
                      unlessSingular(
                          step,
                          "lu",
                          () ->
                              LinearSystems.solveTriangular(
                                  u.square, step.adjoint(m), Triangle.UPPER)));
          Tensor permuted =
              u.rest.shape().get(-1) > 0
                  ? overL.apply(
                      step.own(Joining.concat(List.of(overU.apply(inner), ofU.rest), LAST)))
                  : overU.apply(
                      step.own(Joining.concat(List.of(overL.apply(inner), ofL.rest), Axes.of(-2))));
          step.add(0, step.matmul(step.result(0), permuted));
        },
        x);
  }

  /** A matrix's leading square, and what follows it along the axis that may be longer. */
  private record Split(Tensor square, Tensor rest) {
    static Split of(Step step, Tensor x, int axis) {
      long order = Math.min(x.shape().get(-2), x.shape().get(-1));
      return new Split(
          step.slice(x, axis, 0, order), step.slice(x, axis, order, x.shape().get(axis)));
    }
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

  private static Tensor solveAdjoint(Step step, Tensor a, Tensor b, @Nullable Triangle triangle) {
    Triangle opposite = triangle == Triangle.LOWER ? Triangle.UPPER : Triangle.LOWER;
    return step.own(
        triangle == null
            ? LinearSystems.solve(step.adjoint(a), b)
            : LinearSystems.solveTriangular(step.adjoint(a), b, opposite));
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
