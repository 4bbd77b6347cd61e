package org.ndcl.internal.grad;

import java.util.function.Supplier;
import org.ndcl.core.ConvolveMode;
import org.ndcl.core.DType;
import org.ndcl.core.FftNorm;
import org.ndcl.core.SearchSide;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.WhereAndClip;
import org.ndcl.internal.ops.signal.Convolution;
import org.ndcl.internal.ops.signal.Fourier;
import org.ndcl.internal.ops.sort.Searching;

/** The derivatives of Fourier transforms, convolution and interpolation. */
public final class SignalRules {
  private SignalRules() {}

  /**
   * One transform along one axis. Its adjoint is the opposite transform with the same scale. Half a
   * spectrum stands for both halves, but for its first point and, at an even length, its last.
   *
   * @param points the part of the input that the transform reads
   */
  public static Tensor transform(
      Fourier kind, Tensor points, long length, int axis, FftNorm norm, Supplier<Tensor> function) {
    long used = points.shape().get(axis);
    FftNorm swapped =
        norm == FftNorm.ORTHO ? norm : norm == FftNorm.FORWARD ? FftNorm.BACKWARD : FftNorm.FORWARD;
    return Rules.record(
        function,
        Saving.NOTHING,
        step -> {
          Tensor g = step.cotangent();
          g = kind.takesReal() ? withMirroredScaled(step, g, length, axis, 0.5) : g;
          g = step.own(kind.opposite().along(g, length, axis, swapped));
          g = kind.givesReal() ? withMirroredScaled(step, g, length, axis, 2) : g;
          step.add(0, step.slice(g, axis, 0, used));
        },
        points);
  }

  /** A convolution of two vectors, whose result is part of the full one. */
  public static Tensor convolve(Tensor a, Tensor v, ConvolveMode mode, Supplier<Tensor> function) {
    long overhang = Math.min(a.size(), v.size()) - 1;
    long start =
        mode == ConvolveMode.FULL ? 0 : mode == ConvolveMode.SAME ? overhang / 2 : overhang;
    return Rules.record(
        function,
        Saving.OTHER_INPUTS,
        step -> {
          for (int i = 0; i < 2; i++) {
            if (step.wants(i)) {
              Tensor other = step.flip(step.reshape(step.conj(step.input(1 - i)), -1), 0);
              step.add(
                  i, correlation(step, step.cotangent(), other, start, step.inputShape(i).size()));
            }
          }
        },
        a,
        v);
  }

  /** Linear interpolation. At a knot, the slope is that of the interval that starts there. */
  public static Tensor interp(
      Tensor x,
      Tensor xp,
      Tensor fp,
      boolean hasLeft,
      boolean hasRight,
      Supplier<Tensor> function) {
    try (Algebra work = new Algebra()) {
      Tensor after = work.own(Searching.searchsorted(xp, x, SearchSide.RIGHT));
      Tensor upper = work.own(WhereAndClip.clip(after, Math.min(xp.size() - 1, 1), xp.size() - 1));
      Tensor lower = work.apply(WhereAndClip.MAXIMUM, work.minus(upper, 1), 0);
      Tensor knots = work.as(xp, DType.FLOAT64);
      Tensor x0 = work.take(knots, lower);
      Tensor x1 = work.take(knots, upper);
      Tensor values = work.as(fp, Promotion.widest(fp.dtype()));
      Tensor y0 = work.take(values, lower);
      Tensor y1 = work.take(values, upper);
      Tensor share = work.over(work.minus(x, x0), work.minus(x1, x0));
      Tensor y =
          work.where(
              work.isEqual(x0, x1), y1, work.plus(y0, work.times(share, work.minus(y1, y0))));
      y = work.where(work.isLess(x1, x), hasRight ? 0 : y1, y);
      return Rules.recordAs(function, work.where(work.isLess(x, x0), hasLeft ? 0 : y0, y));
    }
  }

  /** Half a spectrum, with a factor on the points that have a mirror image in the other half. */
  private static Tensor withMirroredScaled(
      Step step, Tensor half, long length, int axis, double factor) {
    Tensor scaled = step.copy(half);
    Arithmetic.MULTIPLY.applyInPlace(step.slice(scaled, axis, 1, (length + 1) / 2), factor);
    return scaled;
  }

  /** The cotangent of a vector of some length, by whichever way takes fewer products. */
  private static Tensor correlation(Step step, Tensor g, Tensor reversed, long start, long length) {
    long overhang = reversed.size() - 1;
    if (g.size() < length) {
      Tensor full = step.own(Convolution.of(g, reversed, ConvolveMode.FULL));
      return step.slice(full, 0, overhang - start, overhang - start + length);
    }
    Tensor padded = step.padded(g, 0, start, length + overhang - start - g.size());
    return step.own(Convolution.of(padded, reversed, ConvolveMode.VALID));
  }
}
