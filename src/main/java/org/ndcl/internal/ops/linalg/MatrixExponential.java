package org.ndcl.internal.ops.linalg;

import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.grad.Rules;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.arrange.Diagonals;
import org.ndcl.internal.ops.elementwise.Exponentials;
import org.ndcl.internal.ops.elementwise.FloatingPoint;
import org.ndcl.internal.ops.elementwise.Logic;
import org.ndcl.internal.ops.elementwise.Powers;
import org.ndcl.internal.ops.elementwise.Rounding;
import org.ndcl.internal.ops.elementwise.WhereAndClip;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.reduce.Extremes;
import org.ndcl.internal.ops.reduce.Sums;
import org.ndcl.internal.tracking.Tracking;

/**
 * The exponential of matrices by scaling and squaring. Each is halved until a Padé approximant is
 * exact to rounding, and the approximant is squared as often. The degrees and their bounds are from
 * Higham (2005), and the guards against halving too often from Al-Mohy and Higham (2009).
 */
public final class MatrixExponential {
  private static final String FUNCTION = "expm";

  /** A Padé approximant, and the largest norm for which its error is below rounding. */
  private record Pade(int degree, double bound) {
    double[] coefficients() {
      double[] b = new double[degree + 1];
      b[0] = 1;
      for (int i = 0; i < degree; i++) {
        b[i + 1] = b[i] * (degree - i) / ((2.0 * degree - i) * (i + 1));
      }
      return b;
    }
  }

  private static final Pade SINGLE = new Pade(7, 3.925724783138660);
  private static final Pade DOUBLE = new Pade(13, 5.371920351148152);

  /** The error's series has only even powers of the matrix that are products of these two. */
  private static final List<Integer> BOUNDING_POWERS = List.of(6, 8);

  private MatrixExponential() {}

  public static Tensor of(Tensor x) {
    MatrixChecks.requireSquare(FUNCTION, x);
    DType dtype = MatrixChecks.workingType(FUNCTION, x);
    try (Algebra work = new Algebra()) {
      if (x.size() == 0) {
        return Copying.dense(x, dtype);
      }
      Tensor a = work.owner().dense(x, dtype);
      Pade pade = Kind.part(dtype) == DType.FLOAT32 ? SINGLE : DOUBLE;
      Tensor halvings = Tracking.untracked(() -> halvings(work, a, pade));
      Tensor start = approximant(work, scaled(work, a, work.negative(halvings)), pade);
      Tensor isTriangular = isTriangular(work, a);
      if (!work.any(isTriangular)) {
        return squared(start, halvings, a, null);
      }
      // The diagonal has other slopes than the exponentials that replace it.
      Supplier<Tensor> exact = () -> squared(start, halvings, a, isTriangular);
      return Tracking.sees(x)
          ? Rules.recordAs(exact, work.own(squared(start, halvings, a, null)))
          : exact.get();
    }
  }

  /**
   * How often to halve each matrix, with two axes of length 1. The roots of its powers' norms bound
   * the error too, and can be far below its own norm. Those of the magnitudes bound rounding as
   * well, and take only products with a vector.
   */
  private static Tensor halvings(Algebra work, Tensor a, Pade pade) {
    Tensor magnitudes = work.abs(a);
    Tensor sums = work.sum(magnitudes, Axes.of(-2).keepdims());
    Tensor size = largest(work, sums);
    if (work.any(work.isLess(pade.bound, size))) {
      Tensor roots = work.full(size, Shape.of(), 0);
      for (int power = 2; power <= Collections.max(BOUNDING_POWERS); power++) {
        sums = work.matmul(sums, magnitudes);
        if (BOUNDING_POWERS.contains(power)) {
          Tensor root = work.apply(Powers.POW, largest(work, sums), 1.0 / power);
          roots = work.apply(WhereAndClip.MAXIMUM, roots, root);
        }
      }
      size = work.where(work.isLess(roots, size), roots, size);
    }
    Tensor needed =
        work.apply(Rounding.CEIL, work.apply(Exponentials.LOG2, work.over(size, pade.bound)));
    Tensor counts = work.apply(WhereAndClip.MAXIMUM, needed, 0);
    return Planner.materialize(work.where(work.apply(FloatingPoint.ISFINITE, counts), counts, 0));
  }

  private static Tensor approximant(Algebra work, Tensor a, Pade pade) {
    Shape square = Shape.of(a.shape().get(-1), a.shape().get(-1));
    Tensor second = work.matmul(a, a);
    Tensor fourth = work.matmul(second, second);
    List<Tensor> powers =
        List.of(
            Panels.identities(work.owner(), a, a.dtype(), square),
            second,
            fourth,
            work.matmul(second, fourth));
    double[] b = pade.coefficients();
    Tensor even = everyOtherTerm(work, powers, b, 0);
    Tensor odd = work.matmul(a, everyOtherTerm(work, powers, b, 1));
    return work.own(LinearSystems.solve(work.minus(even, odd), work.plus(even, odd)));
  }

  /** The sum of {@code b[first + 2 i]} times the power {@code 2 i}, given the first such powers. */
  private static Tensor everyOtherTerm(Algebra work, List<Tensor> powers, double[] b, int first) {
    int last = powers.size() - 1;
    Tensor sum = combination(work, powers, b, first);
    int next = first + 2 * powers.size();
    return next < b.length
        ? work.plus(
            sum,
            work.matmul(powers.get(last), combination(work, powers.subList(1, last + 1), b, next)))
        : sum;
  }

  private static Tensor combination(Algebra work, List<Tensor> powers, double[] b, int first) {
    Tensor sum = work.times(powers.get(0), b[first]);
    for (int i = 1; i < powers.size(); i++) {
      sum = work.plus(sum, work.times(powers.get(i), b[first + 2 * i]));
    }
    return sum;
  }

  /**
   * Squares each matrix as often as it was halved. The diagonal of a triangular one is computed
   * afresh each time, or squaring would multiply the rounding error of its slow decays.
   */
  private static Tensor squared(
      Tensor start, Tensor halvings, Tensor a, @Nullable Tensor isTriangular) {
    long most;
    try (Tensor largest = Extremes.MAX.value(halvings, Axes.ALL)) {
      most = (long) ElementReads.getDouble(largest);
    }
    Tensor result = Temporaries.keep(start);
    for (long done = 0; done <= most; done++) {
      try (Algebra round = new Algebra()) {
        Tensor next = round.own(result);
        if (done > 0) {
          Tensor square = round.matmul(next, next);
          next =
              halvings.size() == 1
                  ? square
                  : round.where(round.isLess(halvings, done), next, square);
        }
        if (isTriangular != null) {
          Tensor left = round.apply(WhereAndClip.MINIMUM, round.minus(done, halvings), 0);
          Tensor exponents = scaled(round, round.expand(round.diagonal(a), -2), left);
          Tensor diagonal = Planner.materialize(round.apply(Exponentials.EXP, exponents));
          next = round.where(isTriangular, round.onDiagonal(diagonal, next), next);
        }
        result = Temporaries.keep(Planner.materialize(next));
      }
    }
    return result;
  }

  private static Tensor isTriangular(Algebra work, Tensor a) {
    Axes matrix = Axes.of(-2, -1).keepdims();
    Tensor hasLower = work.own(Sums.any(work.own(Diagonals.tril(a, -1)), matrix));
    Tensor hasUpper = work.own(Sums.any(work.own(Diagonals.triu(a, 1)), matrix));
    return work.apply(Logic.NOT, work.apply(Logic.AND, hasLower, hasUpper));
  }

  private static Tensor scaled(Algebra work, Tensor x, Tensor exponents) {
    return work.times(x, Planner.materialize(work.apply(Exponentials.EXP2, exponents)));
  }

  private static Tensor largest(Algebra work, Tensor rows) {
    return work.own(Extremes.MAX.value(rows, Axes.of(-1).keepdims()));
  }
}
