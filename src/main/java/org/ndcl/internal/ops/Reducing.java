package org.ndcl.internal.ops;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Formula;
import org.ndcl.internal.backend.Reducer;
import org.ndcl.internal.backend.Scalar;
import org.ndcl.internal.backend.Term;
import org.ndcl.internal.backend.Value;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Cost;
import org.ndcl.internal.lazy.Reduction;
import org.ndcl.internal.lazy.Tensor;

/** One call of a reduction: its checked axes, its passes, and the temporaries that they leave. */
public final class Reducing implements AutoCloseable {
  private final String function;
  private final Tensor input;
  private final long axisSet;
  private final boolean keepsAxes;
  private final List<Tensor> temporaries = new ArrayList<>();

  Reducing(String function, Tensor x, Axes axes) {
    this.function = function;
    this.axisSet = AxisLists.toSet(AxisLists.normalize(function, axes.toArray(x.ndim()), x.ndim()));
    this.keepsAxes = axes.isKept();
    this.input = own(x.view(x.layout()));
  }

  /** For the methods that take bare axes, where none stands for all. */
  public static Axes axes(int[] axes) {
    return axes.length == 0 ? Axes.ALL : Axes.of(axes);
  }

  DType dtype() {
    return input.dtype();
  }

  /** How many elements go into each result. */
  long count() {
    return reducedShape().size();
  }

  /** For the reductions that have no answer for no elements. */
  void requireElements() {
    if (count() == 0) {
      throw new IllegalArgumentException(
          function + ": an axis of length 0 in shape " + input.shape() + " has no element to give");
    }
  }

  /** An argument that is each element's index among those it is reduced with, in C order. */
  Layout indices() {
    return Broadcasting.stretch(
        function, Layout.contiguous(reducedShape(), Order.C), input.shape());
  }

  /** An argument that is the earlier result that belongs to each element. */
  Tensor stretched(Tensor result) {
    return own(result.view(Broadcasting.stretch(function, result.layout(), input.shape())));
  }

  /** Runs one pass. The entry gets the input's element and then the others'. */
  List<Tensor> fold(Reducer reducer, Function<Value[], List<Term>> entry, Object... others) {
    for (Scalar identity : reducer.identity()) {
      Tensor.requireSupport(input.backend(), identity.type());
    }
    List<Object> arguments = new ArrayList<>(Arrays.asList(others));
    arguments.add(0, input);
    List<Tensor> states = Reduction.run(arguments, axisSet, entry, reducer);
    temporaries.addAll(states);
    return states;
  }

  /** A pending function of states and scalars, with the reduced axes still in place. */
  Tensor derive(DType dtype, Formula formula, List<?> operands) {
    return own(Elementwise.apply(function, dtype, Cost.MODERATE, formula, operands.toArray()));
  }

  /** The caller's result, for states that are the parts of a value. */
  Tensor resultOfParts(DType dtype, List<Tensor> parts) {
    return result(
        parts.get(0).dtype() == dtype
            ? parts.get(0)
            : derive(dtype, values -> join(values, 0, values.length), parts));
  }

  /** The caller's own handle, in the shape that they asked for. */
  Tensor result(Tensor reduced) {
    return reduced.view(keepsAxes ? reduced.layout() : Rearranging.drop(reduced.layout(), axisSet));
  }

  /** The value whose parts are some of a formula's real arguments. */
  static Value join(Value[] values, int first, int parts) {
    return parts == 1
        ? values[first]
        : Value.complex(values[first].real(), values[first + 1].real());
  }

  @Override
  public void close() {
    temporaries.forEach(Tensor::close);
  }

  private Shape reducedShape() {
    long[] lengths = input.shape().toArray();
    Arrays.setAll(lengths, axis -> AxisLists.contains(axisSet, axis) ? lengths[axis] : 1);
    return Shape.of(lengths);
  }

  private Tensor own(Tensor temporary) {
    temporaries.add(temporary);
    return temporary;
  }
}
