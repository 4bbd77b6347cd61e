package org.ndcl.internal.ops.signal;

import java.util.List;
import java.util.stream.IntStream;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.grad.Step;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.arrange.Joining;
import org.ndcl.internal.ops.arrange.Windows;
import org.ndcl.internal.ops.elementwise.Arithmetic;

/** The derivatives of a filter whose coefficients are tracked. Those may lie on another device. */
final class CoefficientRules {
  private CoefficientRules() {}

  /**
   * The pullback of {@link Filters#ratio}, whose inputs are b, a and x. With the polynomials as
   * matrices, {@code A y = B x}, and so {@code A dy = dB x - dA y + B dx}.
   */
  static void pullBack(Step step, int axis) {
    Tensor b = step.input(0);
    Tensor a = step.input(1);
    Tensor reversed = step.flip(step.cotangent(), axis);
    Tensor one = step.full(a, Shape.of(1), 1);
    Tensor solved = step.flip(step.own(Filters.ratio(one, a, reversed, axis)), axis);
    if (step.wants(0)) {
      step.add(0, correlation(solved, step.input(2), axis, b, step));
    }
    if (step.wants(1)) {
      step.add(1, step.negative(correlation(solved, step.result(0), axis, a, step)));
    }
    if (step.wants(2)) {
      step.add(2, step.flip(step.own(Filters.ratio(b, a, reversed, axis)), axis));
    }
  }

  /**
   * What a filter computes, composed of one ratio for each row of {@code sos}. The 1 that starts a
   * denominator is a constant, so that a step along the gradient leaves valid sections.
   */
  static Tensor composed(RecursiveFilter filter, Tensor sos, Tensor x, Algebra work) {
    int axis = filter.axis();
    Tensor y = work.as(x, Promotion.widestOn(x.backend(), x.dtype()));
    y = filter.isBackward() ? work.flip(y, axis) : y;
    Tensor level = work.slice(y, axis, 0, 1);
    y = filter.startsSteady() ? work.minus(y, level) : y;
    Tensor all = work.reshape(sos, -1);
    Tensor one = work.full(all, Shape.of(1), 1);
    for (long at = 0; at < all.size(); at += Filters.SECTION_LENGTH) {
      Tensor b = work.slice(all, 0, at, at + 3);
      Tensor feedback = work.slice(all, 0, at + 4, at + Filters.SECTION_LENGTH);
      Tensor a = work.own(Joining.along("sosfilt", List.of(one, feedback), 0));
      y = work.own(Filters.ratio(b, a, y, axis));
      if (filter.startsSteady()) {
        Tensor gain = work.over(work.sum(b, Axes.ALL), work.sum(a, Axes.ALL));
        level = work.apply(Arithmetic.MULTIPLY, level, movedTo(y, gain, work));
      }
    }
    y = filter.startsSteady() ? work.plus(y, level) : y;
    return work.as(filter.isBackward() ? work.flip(y, axis) : y, x.dtype());
  }

  /** For each coefficient {@code k}, the real sum over all lines of {@code u[n] conj(v[n - k])}. */
  private static Tensor correlation(
      Tensor u, Tensor v, int axis, Tensor coefficients, Algebra work) {
    Tensor padded = work.padded(v, axis, coefficients.size() - 1, 0);
    Tensor windows = work.own(Windows.sliding(padded, coefficients.shape(), Axes.of(axis)));
    Tensor terms = work.real(work.times(work.expand(u, -1), work.conj(windows)));
    Tensor sums = work.sum(terms, Axes.of(IntStream.range(0, u.ndim()).toArray()));
    return movedTo(coefficients, work.flip(sums, 0), work);
  }

  /** Real numbers, on another array's device and in its precision. */
  private static Tensor movedTo(Tensor other, Tensor numbers, Algebra work) {
    DType dtype = Kind.part(other.dtype());
    return numbers.backend().supports(dtype)
        ? work.owner().on(work.as(numbers, dtype), other.backend())
        : work.as(work.owner().on(numbers, other.backend()), dtype);
  }
}
