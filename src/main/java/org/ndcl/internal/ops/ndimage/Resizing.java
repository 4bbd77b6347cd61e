package org.ndcl.internal.ops.ndimage;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Lengths;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.index.Gathering;

/** Linear interpolation to another shape, one axis at a time. */
public final class Resizing {
  private static final String NAME = "resize";

  private Resizing() {}

  public static Tensor resize(Tensor x, Shape shape) {
    if (shape.ndim() != x.ndim() || (x.size() == 0 && shape.size() > 0)) {
      throw new IllegalArgumentException(
          NAME
              + ": shape "
              + x.shape()
              + " cannot become "
              + shape
              + (shape.ndim() != x.ndim()
                  ? "; give a length for each axis, also for that of colours"
                  : "; give an array that is not empty"));
    }
    DType dtype = Filters.linearType(x.dtype());
    if (shape.size() == 0) {
      try (Temporaries temporaries = new Temporaries()) {
        return Temporaries.keep(temporaries.allocate(x, dtype, shape));
      }
    }
    // The axes that shrink most come first, which leaves the least for the others.
    List<Integer> axes =
        IntStream.range(0, x.ndim())
            .filter(axis -> shape.get(axis) != x.shape().get(axis))
            .boxed()
            .sorted(Comparator.comparing(axis -> (double) shape.get(axis) / x.shape().get(axis)))
            .toList();
    Tensor result = Temporaries.keep(x);
    for (int axis : axes) {
      try (Tensor previous = result) {
        result = along(previous, axis, shape.get(axis), Formulas.arithmeticType(dtype));
      }
    }
    return Filters.finish(result, x, dtype);
  }

  private static Tensor along(Tensor x, int axis, long results, DType dtype) {
    long length = x.shape().get(axis);
    Lengths.product(NAME, Lengths.product(NAME, length, results), 2);
    DType real = Kind.part(dtype);
    try (Temporaries temporaries = new Temporaries()) {
      Object[] operands = {
        temporaries.counting(x, results), Scalar.ofLong(length), Scalar.ofLong(2 * results)
      };
      Tensor lower = temporaries.derive(NAME, DType.INT64, in -> place(in).over(in[2]), operands);
      Tensor upper =
          temporaries.derive(
              NAME, DType.INT64, in -> place(in).plus(in[2]).minus(1).over(in[2]), operands);
      Tensor fractions =
          temporaries.derive(
              NAME,
              real,
              in ->
                  place(in).minus(place(in).over(in[2]).times(in[2])).to(real).over(in[2].to(real)),
              operands);
      Shape broadcast = Filters.shapeAlong(axis, results, x.ndim());
      return Elementwise.apply(
              NAME,
              dtype,
              OpCost.CHEAP,
              in -> Neighbours.between(in[0].to(dtype), in[1].to(dtype), in[2].real()),
              temporaries.own(Gathering.takeUnchecked(NAME, x, lower, axis)),
              temporaries.own(Gathering.takeUnchecked(NAME, x, upper, axis)),
              temporaries.reshape(Planner.materialize(fractions), broadcast.toArray()))
          .initialize(Planner::materialize);
    }
  }

  /**
   * Where a result's centre lies between the first and the last element. It is an exact fraction,
   * of which this is the numerator. The operands are the result's index, the axis's length, and the
   * denominator, which is twice the number of results.
   */
  private static Term place(Term[] in) {
    Term centre = in[0].times(2).plus(1).times(in[1]).minus(in[2].shiftRight(1));
    return centre
        .apply(Op.MAXIMUM, centre.constant(0))
        .apply(Op.MINIMUM, in[1].minus(1).times(in[2]));
  }
}
