package org.ndcl.internal.grad;

import java.util.function.Supplier;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Initial;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.DataTypes;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.FloatingPoint;
import org.ndcl.internal.ops.elementwise.Logic;
import org.ndcl.internal.ops.elementwise.Powers;
import org.ndcl.internal.ops.reduce.Scans;
import org.ndcl.internal.ops.reduce.Sums;
import org.ndcl.internal.tracking.Tracking;

/** The derivatives of extremes, products, running totals and norms. Sums need no rule. */
public final class ReductionRules {
  private ReductionRules() {}

  public static Tensor extreme(Tensor x, Axes axes, Supplier<Tensor> function) {
    return reduction(x, axes, function, (step, y, g) -> shared(step, step.input(0), y, g, axes));
  }

  public static Tensor prod(Tensor x, Axes axes, Supplier<Tensor> function) {
    return reduction(
        x,
        axes,
        function,
        (step, y, g) -> {
          Tensor factors = step.as(step.input(0), y.dtype());
          Tensor others =
              isNormal(step, y) ? step.over(y, factors) : productsOfOthers(step, factors, axes);
          return step.times(g, step.conj(others));
        });
  }

  /** A norm of vectors. Where it has a kink at zero, its slope is zero. */
  public static Tensor norm(Tensor x, Axes axes, double ord, Supplier<Tensor> function) {
    if (ord == 0) {
      return Tracking.untracked(function);
    }
    return reduction(
        x,
        axes,
        function,
        (step, y, g) -> {
          Tensor v = step.input(0);
          if (ord == 2) {
            return step.times(g, step.where(step.isEqual(y, 0), 0, step.over(v, y)));
          }
          Tensor weights = g;
          if (Double.isInfinite(ord)) {
            weights = shared(step, step.abs(v), y, g, axes);
          } else if (ord != 1) {
            weights = step.times(g, step.apply(Powers.POW, step.over(step.abs(v), y), ord - 1));
          }
          return step.times(weights, step.apply(Arithmetic.SIGN, v));
        });
  }

  /** Running totals along an axis. The result may start with the identity. */
  public static Tensor scan(Tensor x, int axis, boolean isSum, Supplier<Tensor> function) {
    long length = x.shape().get(axis);
    return Rules.record(
        function,
        isSum ? Saving.NOTHING : Saving.INPUTS,
        step -> {
          Tensor all = step.cotangent();
          long end = all.shape().get(axis);
          Tensor g = step.slice(all, axis, end - length, end);
          step.add(
              0,
              isSum
                  ? laterSums(step, g, axis)
                  : ofRunningProducts(step, step.conj(step.as(step.input(0), g.dtype())), g, axis));
        },
        x);
  }

  /** Whether each element is an extreme that it went into. A NaN is if the extreme is NaN. */
  public static Tensor attains(Algebra work, Tensor x, Tensor extreme) {
    Tensor areNan =
        work.apply(
            Logic.AND,
            work.apply(FloatingPoint.ISNAN, x),
            work.apply(FloatingPoint.ISNAN, extreme));
    return work.apply(Logic.OR, work.isEqual(x, extreme), areNan);
  }

  /** The product of all other elements along some axes. It divides by none, so zeros are exact. */
  static Tensor productsOfOthers(Algebra work, Tensor x, Axes axes) {
    Tensor others = work.full(x, Shape.of(), 1);
    Tensor rest = x;
    for (int axis : axes.toArray(x.ndim())) {
      Tensor later = work.flip(earlierProducts(work, work.flip(rest, axis), axis), axis);
      others = work.times(others, work.times(earlierProducts(work, rest, axis), later));
      rest = work.own(Sums.prod(rest, Axes.of(axis).keepdims(), null));
    }
    return others;
  }

  /** A reduction's pullback, given its result and cotangent with the reduced axes kept. */
  private interface Contribution {
    Tensor of(Step step, Tensor y, Tensor g);
  }

  private static Tensor reduction(
      Tensor x, Axes axes, Supplier<Tensor> function, Contribution contribution) {
    int ndim = x.ndim();
    return Rules.record(
        function,
        Saving.INPUTS_AND_RESULTS,
        step -> {
          Tensor y = step.unreduced(step.result(0), axes, ndim);
          step.add(0, contribution.of(step, y, step.unreduced(step.cotangent(), axes, ndim)));
        },
        x);
  }

  /** The elements that tie for an extreme share its cotangent equally. */
  private static Tensor shared(Step step, Tensor x, Tensor y, Tensor g, Axes axes) {
    Tensor wins = attains(step, x, y);
    DType counting = Formulas.arithmeticType(Kind.part(g.dtype()));
    return step.where(wins, step.over(g, step.own(Sums.sum(wins, axes.keepdims(), counting))), 0);
  }

  private static Tensor ofRunningProducts(Step step, Tensor x, Tensor g, int axis) {
    Tensor earlier = earlierProducts(step, x, axis);
    Tensor y = step.times(earlier, x);
    if (isNormal(step, y)) {
      return step.over(laterSums(step, step.times(g, y), axis), x);
    }
    // Solves r[i] = g[i] + x[i + 1] r[i + 1] by doubling the distance, which divides by nothing.
    long length = x.shape().get(axis);
    Tensor sums = step.copy(g);
    Tensor factors = step.slice(x, axis, 1, length);
    for (long distance = 1; distance < length; distance *= 2) {
      long count = length - distance;
      Arithmetic.ADD.applyInPlace(
          step.slice(sums, axis, 0, count),
          step.times(factors, step.slice(sums, axis, distance, length)));
      if (distance < count) {
        factors =
            step.times(
                step.slice(factors, axis, 0, count - distance),
                step.slice(factors, axis, distance, count));
      }
    }
    return step.times(sums, earlier);
  }

  /** The sum of each element and all after it. */
  private static Tensor laterSums(Algebra work, Tensor x, int axis) {
    return work.flip(
        work.own(Scans.cumulativeSum(work.flip(x, axis), Axes.of(axis), null, Initial.EXCLUDED)),
        axis);
  }

  /** The product of all elements before each. */
  private static Tensor earlierProducts(Algebra work, Tensor x, int axis) {
    Tensor allButLast = work.slice(x, axis, 0, x.shape().get(axis) - 1);
    return work.own(Scans.cumulativeProd(allButLast, Axes.of(axis), null, Initial.INCLUDED));
  }

  /** Whether products have all their digits, so that a factor can be divided out of them again. */
  private static boolean isNormal(Algebra work, Tensor products) {
    Tensor isTiny =
        work.isLess(work.abs(products), DataTypes.finfo(products.dtype()).smallestNormal());
    Tensor isFinite = work.apply(FloatingPoint.ISFINITE, products);
    return !work.any(work.apply(Logic.OR, isTiny, work.apply(Logic.NOT, isFinite)));
  }
}
