package org.ndcl.internal.grad;

import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.LinalgException;
import org.ndcl.core.SvdMode;
import org.ndcl.core.Triangle;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.DataTypes;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.elementwise.Comparisons;
import org.ndcl.internal.ops.elementwise.Logic;
import org.ndcl.internal.ops.elementwise.WhereAndClip;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.linalg.Eigenproblems;
import org.ndcl.internal.ops.linalg.LeastSquares;
import org.ndcl.internal.ops.linalg.LinearSystems;
import org.ndcl.internal.ops.linalg.SingularValues;
import org.ndcl.internal.ops.reduce.Extremes;
import org.ndcl.internal.tracking.Tracking;

/**
 * The derivatives of eigenproblems, singular values, pseudo-inverses and least squares. Vectors of
 * equal values have none, and a result that uses them is refused.
 */
public final class SpectralRules {
  /** The share of a cotangent that rounding may leave in the direction of a vector's phase. */
  private static final double PHASE_TOLERANCE = 1e-3;

  /** How many times its own rounding error a gradient must be. */
  private static final double MIN_ACCURACY = 32;

  private SpectralRules() {}

  /** {@code eigh}, or {@code eigvalsh}, whose pullback finds the vectors. */
  public static List<Tensor> hermitian(
      Tensor x, Triangle triangle, boolean hasVectors, Supplier<List<Tensor>> function) {
    return Rules.recordAll(
        function,
        hasVectors ? Saving.RESULTS : Saving.INPUTS,
        step -> {
          Tensor v =
              hasVectors
                  ? step.result(1)
                  : step.own(Eigenproblems.eigh(step.input(0), triangle)).get(1);
          Tensor scaled = step.times(v, step.expand(step.cotangent(0), -2));
          if (hasVectors && step.hasCotangent(1)) {
            Tensor turns = step.matmul(step.adjoint(v), step.cotangent(1));
            requireApart(step, "eigh", 0, false, step.cotangent(1));
            requireNoPhase(step, "eigh", turns, step.cotangent(1));
            Tensor mixing =
                step.times(step.times(skew(step, turns), 0.5), inverseGaps(step, step.result(0)));
            scaled = step.plus(scaled, step.matmul(v, mixing));
          }
          Tensor lower = FactorRules.ofLowerTriangle(step, step.matmul(scaled, step.adjoint(v)));
          step.add(0, triangle == Triangle.LOWER ? lower : step.adjoint(lower));
        },
        x);
  }

  /** {@code eig}, or {@code eigvals}. */
  public static List<Tensor> general(
      Tensor x, boolean hasVectors, Supplier<List<Tensor>> function) {
    return Rules.recordAll(
        function,
        hasVectors ? Saving.RESULTS : Saving.INPUTS,
        step -> {
          Tensor v =
              hasVectors ? step.result(1) : step.own(Eigenproblems.eig(step.input(0))).get(1);
          Tensor vh = step.adjoint(v);
          Tensor scaled = step.times(step.expand(step.cotangent(0), -1), vh);
          if (hasVectors && step.hasCotangent(1)) {
            Tensor turns = step.matmul(vh, step.cotangent(1));
            requireApart(step, "eig", 0, false, step.cotangent(1));
            requireNoPhase(step, "eig", turns, step.cotangent(1));
            // Each vector has length 1, so a change along it counts for nothing.
            Tensor stretches =
                step.matmul(vh, step.times(v, step.expand(step.real(step.diagonal(turns)), -2)));
            Tensor mixing =
                step.times(
                    step.minus(turns, stretches), step.conj(inverseGaps(step, step.result(0))));
            scaled = step.plus(scaled, step.matmul(mixing, vh));
          }
          Tensor sides = scaled;
          step.add(
              0, FactorRules.unlessSingular(step, "eig", () -> LinearSystems.solve(vh, sides)));
        },
        x);
  }

  public static Tensor singularValues(Tensor x, Supplier<Tensor> function) {
    return Rules.record(
        function,
        Saving.INPUTS,
        step -> step.add(0, ofSingularValues(step, step.input(0), step.cotangent())),
        x);
  }

  public static List<Tensor> svd(Tensor x, Supplier<List<Tensor>> function) {
    return Rules.recordAll(
        function,
        Saving.RESULTS,
        step -> {
          long count = step.result(1).shape().get(-1);
          Tensor u = step.slice(step.result(0), -1, 0, count);
          Tensor vh = step.slice(step.result(2), -2, 0, count);
          step.add(0, step.matmul(step.times(u, step.expand(step.cotangent(1), -2)), vh));
          if (step.hasCotangent(0) || step.hasCotangent(2)) {
            addOfSingularVectors(step, u, step.result(1), vh);
          }
        },
        x);
  }

  /** {@code truncates} says that the cut-off may drop singular values that are more than noise. */
  public static Tensor pinv(Tensor x, boolean truncates, Supplier<Tensor> function) {
    return Rules.record(
        function,
        Saving.INPUTS_AND_RESULTS,
        step ->
            step.add(
                0,
                ofPseudoInverse(step, step.input(0), step.result(0), step.cotangent(), truncates)),
        x);
  }

  public static List<Tensor> lstsq(Tensor a, Tensor b, Supplier<List<Tensor>> function) {
    return Rules.recordAll(function, Saving.INPUTS_AND_RESULTS, SpectralRules::pullBackLstsq, a, b);
  }

  private static void pullBackLstsq(Step step) {
    if (step.inputShape(0).size() == 0) {
      if (step.hasCotangent(1)) {
        step.add(1, step.times(step.times(step.input(1), 2), step.cotangent(1)));
      }
      return;
    }
    DType result = step.resultPlace(0).dtype();
    DType type =
        step.resultPlace(0).device().supports(DType.FLOAT64) ? Promotion.widest(result) : result;
    boolean isVector = step.inputShape(1).ndim() == 1;
    UnaryOperator<Tensor> columns = v -> step.as(isVector ? step.expand(v, -1) : v, type);
    Tensor a = step.as(step.input(0), type);
    Tensor b = columns.apply(step.input(1));
    Tensor g = columns.apply(step.cotangent(0));
    double cutOff = cutOffFor(step, ElementReads.getLong(step.result(2)), a);
    Tensor p = step.own(LeastSquares.pinv(a, cutOff));
    Tensor ofB = step.matmul(step.adjoint(p), g);
    if (step.hasCotangent(1)) {
      Tensor x = step.matmul(p, b);
      Tensor ofErrors =
          step.times(step.minus(b, step.matmul(a, x)), step.times(step.cotangent(1), 2));
      ofB = step.plus(ofB, ofErrors);
      step.add(0, step.negative(step.matmul(ofErrors, step.adjoint(x))));
    }
    step.add(1, isVector ? step.transposed(ofB) : ofB);
    if (step.wants(0)) {
      step.add(0, ofPseudoInverse(step, a, p, step.matmul(g, step.adjoint(b)), cutOff > 0));
      if (step.hasCotangent(3)) {
        step.add(0, ofSingularValues(step, a, step.cotangent(3)));
      }
    }
  }

  /**
   * A relative cut-off that keeps so many singular values. Those of the call may have overflowed.
   */
  private static double cutOffFor(Step step, long rank, Tensor a) {
    if (rank == 0 || rank == step.result(3).size()) {
      return rank == 0 ? 1 : 0;
    }
    Tensor s = step.own(SingularValues.svdvals(LeastSquares.inRange(a, a.dtype(), step.owner())));
    double between = (ElementReads.getDouble(s, rank - 1) + ElementReads.getDouble(s, rank)) / 2;
    return between / ElementReads.getDouble(s, 0);
  }

  private static Tensor ofSingularValues(Step step, Tensor a, Tensor g) {
    List<Tensor> svd = step.own(SingularValues.svd(a, SvdMode.REDUCED));
    return step.matmul(step.times(svd.get(0), step.expand(g, -2)), svd.get(2));
  }

  private static void addOfSingularVectors(Step step, Tensor u, Tensor s, Tensor vh) {
    long count = s.shape().get(-1);
    Tensor v = step.adjoint(vh);
    Tensor ofU = FactorRules.determinedColumns(step, "svd", step.cotangent(0), count);
    Tensor ofV = FactorRules.determinedColumns(step, "svd", step.adjoint(step.cotangent(2)), count);
    Tensor left = step.matmul(step.adjoint(u), ofU);
    Tensor right = step.matmul(vh, ofV);
    boolean meetsZero = !u.shape().equals(v.shape()) || Kind.isComplex(u.dtype());
    requireApart(step, "svd", 1, meetsZero, ofU, ofV);
    requireNoPhase(step, "svd", step.plus(left, right), ofU, ofV);
    Tensor row = step.expand(s, -2);
    Tensor column = step.expand(s, -1);
    Tensor inverses = step.over(1, row);
    Tensor turns =
        step.plus(step.times(skew(step, left), row), step.times(column, skew(step, right)));
    Tensor mixing =
        step.times(step.times(turns, step.over(1, step.plus(row, column))), inverseGaps(step, s));
    Tensor core = step.onDiagonal(step.times(step.times(skew(step, left), 0.5), inverses), mixing);
    step.add(0, step.matmul(u, core, vh));
    // The longer vectors can also leave the space that they span.
    if (u.shape().get(-2) > count) {
      step.add(0, step.matmul(step.times(step.minus(ofU, step.matmul(u, left)), inverses), vh));
    }
    if (v.shape().get(-2) > count) {
      step.add(
          0,
          step.matmul(
              u, step.adjoint(step.times(step.minus(ofV, step.matmul(v, right)), inverses))));
    }
  }

  /** For a constant rank, by Golub and Pereyra's formula. No product is square in the long side. */
  private static Tensor ofPseudoInverse(
      Step step, Tensor a, Tensor p, Tensor g, boolean truncates) {
    if (a.shape().get(-2) < a.shape().get(-1)) {
      return step.adjoint(
          ofPseudoInverse(step, step.adjoint(a), step.adjoint(p), step.adjoint(g), truncates));
    }
    Tensor ph = step.adjoint(p);
    Tensor ofRange = step.matmul(step.adjoint(g), p, ph);
    Tensor ofRows = step.matmul(ph, p, step.adjoint(g));
    Tensor total =
        step.minus(
            step.plus(
                step.minus(ofRange, step.matmul(a, p, ofRange)),
                step.minus(ofRows, step.matmul(ofRows, p, a))),
            step.matmul(ph, g, ph));
    return truncates ? step.plus(total, ofTruncation(step, a, p, total)) : total;
  }

  /** What the singular values that were dropped add, since their vectors mix with the others. */
  private static Tensor ofTruncation(Step step, Tensor a, Tensor p, Tensor g) {
    List<Tensor> svd = step.own(SingularValues.svd(a, SvdMode.REDUCED));
    Tensor u = svd.get(0);
    Tensor vh = svd.get(2);
    Tensor kept =
        step.isLess(0.5, step.times(step.real(step.diagonal(step.matmul(vh, p, u))), svd.get(1)));
    Tensor row = step.expand(svd.get(1), -2);
    Tensor column = step.expand(svd.get(1), -1);
    Tensor low = step.apply(WhereAndClip.MINIMUM, row, column);
    Tensor high = step.apply(WhereAndClip.MAXIMUM, row, column);
    Tensor core = step.matmul(step.adjoint(u), g, step.adjoint(vh));
    Tensor mixed =
        step.times(low, step.plus(step.times(low, core), step.times(high, step.adjoint(core))));
    Tensor quotients = step.over(mixed, step.times(step.minus(high, low), step.plus(high, low)));
    Tensor isSameSide = step.isEqual(step.expand(kept, -2), step.expand(kept, -1));
    return step.matmul(u, step.where(isSameSide, 0, quotients), vh);
  }

  /** One over each column's value minus each row's, and zero on the diagonal. */
  private static Tensor inverseGaps(Step step, Tensor values) {
    return step.onDiagonal(
        0, step.over(1, step.minus(step.expand(values, -2), step.expand(values, -1))));
  }

  private static Tensor skew(Step step, Tensor x) {
    return step.minus(x, step.adjoint(x));
  }

  /**
   * Throws if the cotangents reach a value that equals another, or is so near that dividing by the
   * gap would leave only rounding errors. The quotient is then 0 / 0 for a function of the whole
   * matrix, and its limit does not follow from the cotangents.
   *
   * @param result which of the call's results holds the values
   * @param meetsZero whether the vectors of a zero are arbitrary too
   */
  private static void requireApart(
      Step step, String function, int result, boolean meetsZero, Tensor... ofVectors) {
    Tensor values = step.expand(step.result(result), -2);
    Tensor ofValues = step.expand(step.cotangent(result), -2);
    Supplier<Boolean> usesTie =
        () -> {
          Tensor weights = largest(step, ofVectors[0], -2);
          weights = step.plus(weights, largest(step, ofVectors[ofVectors.length - 1], -2));
          Tensor scale =
              step.plus(
                  largest(step, ofValues, -1),
                  step.over(largest(step, weights, -1), largest(step, values, -1)));
          Tensor gaps =
              step.onDiagonal(
                  meetsZero ? values : Double.NaN,
                  step.abs(step.minus(values, step.transposed(values))));
          double rounding = MIN_ACCURACY * DataTypes.finfo(values.dtype()).eps();
          Tensor isTied =
              step.apply(
                  Comparisons.LESS_EQUAL, step.times(gaps, scale), step.times(weights, rounding));
          Tensor isUsed = step.isLess(0, step.plus(weights, step.abs(ofValues)));
          return step.any(step.apply(Logic.AND, isTied, isUsed));
        };
    if (Tracking.untracked(usesTie)) {
      throw new LinalgException(
          function
              + ": the derivative needs the vectors of values that are equal, or zero in an svd,"
              + " and those are arbitrary; perturb the matrix, or use only the other vectors");
    }
  }

  private static Tensor largest(Step step, Tensor x, int axis) {
    return step.own(Extremes.MAX.value(step.abs(x), Axes.of(axis).keepdims()));
  }

  /** A complex vector is fixed only up to its phase, on which a result must not depend. */
  private static void requireNoPhase(
      Step step, String function, Tensor turns, Tensor... cotangents) {
    if (!Kind.isComplex(turns.dtype())) {
      return;
    }
    double largest = 0;
    for (Tensor g : cotangents) {
      largest =
          Math.max(
              largest, ElementReads.getDouble(step.own(Extremes.MAX.value(step.abs(g), Axes.ALL))));
    }
    Tensor diagonal = step.diagonal(turns);
    if (step.any(
        step.isLess(
            PHASE_TOLERANCE * largest, step.abs(step.minus(diagonal, step.real(diagonal)))))) {
      throw new UnsupportedOperationException(
          function
              + ": the result depends on the phase of a complex vector, which is arbitrary and"
              + " so has no derivative; use the vectors in a form that cancels it, such as abs()");
    }
  }
}
