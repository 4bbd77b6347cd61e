package org.ndcl.internal.ops.signal;

import static org.ndcl.internal.ops.elementwise.Arithmetic.ADD;
import static org.ndcl.internal.ops.elementwise.Arithmetic.DIVIDE;
import static org.ndcl.internal.ops.elementwise.Arithmetic.MULTIPLY;
import static org.ndcl.internal.ops.elementwise.Arithmetic.NEGATIVE;
import static org.ndcl.internal.ops.elementwise.Arithmetic.SUBTRACT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.AxisArguments;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.arrange.Differences;
import org.ndcl.internal.ops.elementwise.Comparisons;
import org.ndcl.internal.ops.elementwise.ElementFunction;
import org.ndcl.internal.ops.index.IndexArrays;
import org.ndcl.internal.ops.reduce.HostPredicates;

/**
 * NumPy's {@code gradient}: the derivative of samples along one axis, with NumPy's formulas and
 * order of operations.
 */
public final class FiniteDifferences {
  private static final String FUNCTION = "gradient";

  private final Tensor samples;
  private final int axis;
  private final long length;
  private final DType dtype;
  private final Temporaries owner;

  private FiniteDifferences(Tensor samples, int axis, Temporaries owner) {
    this.samples = samples;
    this.axis = axis;
    this.length = samples.shape().get(axis);
    this.dtype = floating(samples.dtype());
    this.owner = owner;
  }

  public static List<Tensor> of(Tensor x, Axes axes, Object[] spacing) {
    int[] along =
        AxisLists.normalize(FUNCTION, AxisArguments.named(FUNCTION, axes, x.ndim()), x.ndim());
    if (x.dtype() == DType.BOOL) {
      throw error("not defined for BOOL; convert it with astype");
    }
    try (Temporaries results = new Temporaries()) {
      List<Object> spacings = spacings(x, spacing, along.length, results);
      List<Tensor> derivatives = new ArrayList<>(along.length);
      for (int i = 0; i < along.length; i++) {
        try (Temporaries temporaries = new Temporaries()) {
          derivatives.add(
              results.own(new FiniteDifferences(x, along[i], temporaries).over(spacings.get(i))));
        }
      }
      return Temporaries.keep(derivatives);
    }
  }

  /** For each axis a Double, which is weak, or a real tensor. */
  private static List<Object> spacings(Tensor x, Object[] given, int count, Temporaries owner) {
    List<Object> spacings = Arrays.stream(given).map(each -> spacing(x, each, owner)).toList();
    if (spacings.size() == count) {
      return spacings;
    }
    Object shared = spacings.isEmpty() ? (Object) 1.0 : spacings.get(0);
    if (spacings.size() > 1 || (shared instanceof Tensor tensor && tensor.ndim() > 0)) {
      throw error(
          given.length
              + " spacings do not suit "
              + count
              + " axes; give none, one distance, or one for each axis");
    }
    return Collections.nCopies(count, shared);
  }

  private static Object spacing(Tensor x, @Nullable Object given, Temporaries owner) {
    if (given instanceof Number distance) {
      return distance.doubleValue();
    }
    if (given == null) {
      throw error("a spacing is null; give a distance or coordinates");
    }
    Tensor tensor = IndexArrays.onDeviceOf(FUNCTION, x, given, owner);
    if (tensor.dtype() == DType.BOOL || Kind.isComplex(tensor.dtype())) {
      throw error("a spacing is " + tensor.dtype() + "; give real numbers");
    }
    return tensor;
  }

  private Tensor over(Object spacing) {
    if (length < 2) {
      throw error("axis " + axis + " of shape " + samples.shape() + " needs at least two samples");
    }
    if (!(spacing instanceof Tensor coordinates) || coordinates.ndim() == 0) {
      return assemble(spacing, evenInterior(spacing), spacing);
    }
    if (!coordinates.shape().equals(Shape.of(length))) {
      throw error(
          "coordinates of shape "
              + coordinates.shape()
              + " do not suit axis "
              + axis
              + " of shape "
              + samples.shape()
              + "; give a vector of "
              + length);
    }
    Tensor steps =
        owner.own(Differences.once(owner.as(coordinates, floating(coordinates.dtype())), 0));
    Tensor first = owner.slice(steps, 0, 0, 1);
    Tensor last = owner.slice(steps, 0, length - 2, length - 1);
    // The even formula is not only quicker: it does not read the middle sample, which may be NaN.
    boolean isEven = HostPredicates.holds(Comparisons.EQUAL, steps, first);
    return assemble(first, isEven ? evenInterior(first) : unevenInterior(steps), last);
  }

  private Tensor assemble(Object firstStep, Tensor interior, Object lastStep) {
    Tensor result =
        owner.allocate(Promotion.resultPrototype(samples, interior), dtype, samples.shape());
    Planner.assign(FUNCTION, owner.slice(result, axis, 0, 1), slope(0, firstStep));
    Planner.assign(FUNCTION, owner.slice(result, axis, 1, length - 1), interior);
    Planner.assign(
        FUNCTION, owner.slice(result, axis, length - 1, length), slope(length - 2, lastStep));
    return Temporaries.keep(result);
  }

  /** The slope from one sample to the next. */
  private Tensor slope(long index, Object step) {
    return apply(DIVIDE, apply(SUBTRACT, part(index + 1, 1), part(index, 1)), step);
  }

  private Tensor evenInterior(Object step) {
    Object twice =
        step instanceof Double distance
            ? (Object) (2 * distance)
            : Planner.materialize(apply(MULTIPLY, step, 2.0));
    return apply(DIVIDE, apply(SUBTRACT, part(2, length - 2), part(0, length - 2)), twice);
  }

  /** The slope of the parabola through each sample and its two neighbours. */
  private Tensor unevenInterior(Tensor steps) {
    Tensor back = owner.slice(steps, 0, 0, length - 2);
    Tensor ahead = owner.slice(steps, 0, 1, length - 1);
    Tensor span = apply(ADD, back, ahead);
    Tensor previous = weighted(0, apply(NEGATIVE, ahead), apply(MULTIPLY, back, span));
    Tensor middle = weighted(1, apply(SUBTRACT, ahead, back), apply(MULTIPLY, back, ahead));
    Tensor next = weighted(2, back, apply(MULTIPLY, ahead, span));
    return apply(ADD, apply(ADD, previous, middle), next);
  }

  /**
   * Samples times weights. The weights are materialized, or each line of samples would repeat the
   * division.
   */
  private Tensor weighted(long start, Tensor numerators, Tensor denominators) {
    Tensor weights = Planner.materialize(apply(DIVIDE, numerators, denominators));
    Layout alongAxis =
        Rearranging.insert(weights.layout(), AxisLists.range(1, samples.ndim() - axis));
    return apply(MULTIPLY, owner.view(weights, alongAxis), part(start, length - 2));
  }

  private Tensor part(long start, long count) {
    return owner.as(owner.slice(samples, axis, start, start + count), dtype);
  }

  private Tensor apply(ElementFunction function, Object... operands) {
    return owner.own(function.apply(operands));
  }

  /** Integers are converted before they are subtracted, so nothing wraps. */
  private static DType floating(DType type) {
    return Kind.isFloating(type) ? type : DType.FLOAT64;
  }

  private static IllegalArgumentException error(String problem) {
    return new IllegalArgumentException(FUNCTION + ": " + problem);
  }
}
