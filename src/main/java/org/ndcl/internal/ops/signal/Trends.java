package org.ndcl.internal.ops.signal;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.ndcl.core.Axes;
import org.ndcl.core.Shape;
import org.ndcl.core.Trend;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.reduce.Moments;

/** Removes the mean, or the least-squares line, from each line of an array. */
public final class Trends {
  private Trends() {}

  public static Tensor detrend(Tensor x, int namedAxis, Trend trend) {
    requireNonNull(trend, "type");
    int axis = AxisLists.normalize("detrend", namedAxis, x.ndim());
    long length = x.shape().get(axis);
    try (Algebra work = new Algebra()) {
      Tensor rest = withoutMean(work.as(x, SignalTypes.working(x)), axis, work);
      if (trend == Trend.LINEAR && length > 1) {
        Tensor ramp = unitRamp(rest, axis, work);
        Tensor slope = mean(work.apply(Arithmetic.MULTIPLY, rest, ramp), axis, work);
        rest = work.minus(rest, work.apply(Arithmetic.MULTIPLY, slope, ramp));
      }
      return Temporaries.keep(work.as(rest, SignalTypes.filtered(x)));
    }
  }

  static Tensor withoutMean(Tensor x, int axis, Algebra work) {
    return x.size() == 0 ? work.copy(x) : work.minus(x, mean(x, axis, work));
  }

  private static Tensor mean(Tensor x, int axis, Algebra work) {
    return work.own(Moments.mean(x, Axes.of(axis).keepdims()));
  }

  /** A straight line along the axis, with a mean of 0 and a mean square of 1. */
  private static Tensor unitRamp(Tensor x, int axis, Algebra work) {
    long n = x.shape().get(axis);
    long[] lengths = new long[x.ndim() - axis];
    long[] strides = new long[lengths.length];
    Arrays.fill(lengths, 1);
    lengths[0] = n;
    strides[0] = 1;
    Tensor places = work.owner().positions(x, new Layout(Shape.of(lengths), strides, 0));
    Tensor centred = work.minus(work.as(places, Kind.part(x.dtype())), (n - 1) / 2.0);
    return work.apply(Arithmetic.MULTIPLY, centred, Math.sqrt(12 / ((double) n * n - 1)));
  }
}
