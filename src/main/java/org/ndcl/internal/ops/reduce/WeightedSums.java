package org.ndcl.internal.ops.reduce;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAxis;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.elementwise.Arithmetic;

/** Weighted means, and integrals by the trapezoidal rule. Each is a sum with its terms fused in. */
public final class WeightedSums {
  private WeightedSums() {}

  public static Tensor average(Tensor x, Axes axes, Tensor weights) {
    Devices.requireSame("average", x, weights);
    int[] reduced = AxisLists.normalize("average", axes.toArray(x.ndim()), x.ndim());
    DType common = Promotion.promote(x.dtype(), weights.dtype());
    DType dtype = Kind.isFloating(x.dtype()) ? common : Promotion.widest(common);
    DType working = Formulas.arithmeticType(dtype);
    try (Algebra work = new Algebra()) {
      Tensor factors = work.as(aligned(x, reduced, weights, work.owner()), working);
      Tensor total = work.sum(factors, axes);
      if (work.any(work.isEqual(total, 0))) {
        throw new IllegalArgumentException(
            "average: the weights add up to 0 along " + axes + ", so there is no mean");
      }
      Tensor terms = work.apply(Arithmetic.MULTIPLY, work.as(x, working), factors);
      return Temporaries.keep(work.as(work.over(work.sum(terms, axes), total), dtype));
    }
  }

  /** The spacing counts only if there are no coordinates. */
  public static Tensor trapezoid(Tensor y, @Nullable Tensor x, double spacing, Axes axis) {
    int along = ArrayAxis.onlyAxis("trapezoid", axis, y.ndim());
    long length = y.shape().get(along);
    DType common = x == null ? y.dtype() : Promotion.promote(y.dtype(), x.dtype());
    DType dtype = Kind.isFloating(common) ? common : Promotion.widest(common);
    DType working = Formulas.arithmeticType(dtype);
    long gaps = Math.max(length - 1, 0);
    try (Algebra work = new Algebra()) {
      Object halves = spacing / 2;
      if (x != null) {
        Tensor points = coordinates(y, along, x, work.owner());
        halves = work.over(widths(work, points, along, gaps, working), 2);
      }
      Tensor heights =
          work.plus(
              work.as(work.slice(y, along, length - gaps, length), working),
              work.as(work.slice(y, along, 0, gaps), working));
      Tensor areas = work.apply(Arithmetic.MULTIPLY, halves, heights);
      return Temporaries.keep(work.as(work.sum(areas, Axes.of(along)), dtype));
    }
  }

  /** Integers are subtracted as such, which is exact for times in nanoseconds too. */
  private static Tensor widths(Algebra work, Tensor points, int axis, long gaps, DType working) {
    long length = points.shape().get(axis);
    DType exact = Kind.isFloating(points.dtype()) ? working : DType.INT64;
    Tensor ends = work.as(work.slice(points, axis, length - gaps, length), exact);
    return work.as(work.minus(ends, work.as(work.slice(points, axis, 0, gaps), exact)), working);
  }

  private static Tensor coordinates(Tensor y, int axis, Tensor x, Temporaries owner) {
    Devices.requireSame("trapezoid", y, x);
    Tensor points =
        x.ndim() == 1
            ? owner.view(
                x, Rearranging.insert(x.layout(), AxisLists.range(0, y.ndim()) & ~(1L << axis)))
            : x;
    if (points.ndim() != y.ndim() || points.shape().get(axis) != y.shape().get(axis)) {
      throw new IllegalArgumentException(
          "trapezoid: x has shape "
              + x.shape()
              + ", and y "
              + y.shape()
              + "; give a coordinate for each place on axis "
              + axis
              + ", or for each element");
    }
    Broadcasting.shape("trapezoid", y.shape(), points.shape());
    return points;
  }

  /** The weights, with each of their axes where the array has it. */
  private static Tensor aligned(Tensor x, int[] reduced, Tensor weights, Temporaries owner) {
    if (weights.shape().equals(x.shape())) {
      return weights;
    }
    Shape along = Rearranging.select(x.layout(), reduced).shape();
    if (!weights.shape().equals(along)) {
      throw new IllegalArgumentException(
          "average: the weights have shape "
              + weights.shape()
              + "; give that of the array, "
              + x.shape()
              + ", or name the axes that they lie along");
    }
    Tensor leading =
        owner.view(
            weights,
            Rearranging.insert(weights.layout(), AxisLists.range(reduced.length, x.ndim())));
    return owner.own(
        Views.moveaxis(leading, IntStream.range(0, reduced.length).toArray(), reduced));
  }
}
