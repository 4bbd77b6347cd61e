package org.ndcl.internal.ops.reduce;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Cacheable;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.ProgramCache;
import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Argument;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.ReductionPlanner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Temporaries;

/**
 * One call of a reduction function: checks its axes, runs its folds, and owns their temporaries.
 */
public final class ReductionCall implements AutoCloseable {
  /** How elements become states, and how those merge. */
  record Fold(Reducer reducer, ProgramCache.Results entry) {
    /** A singleton fold that captures no array, so its identity can be a cache key. */
    static Fold cacheable(Reducer reducer, Function<Value[], List<Term>> entry) {
      return new Fold(
          reducer, (ProgramCache.Results & Cacheable) (tables, values) -> entry.apply(values));
    }
  }

  /** The value whose parts are the arguments. */
  private static final Formula JOINED =
      (Formula & Cacheable) values -> join(values, 0, values.length);

  private final String function;
  private final Tensor input;
  private final long axisSet;
  private final boolean keepsAxes;
  private final Temporaries temporaries = new Temporaries();

  public ReductionCall(String function, Tensor x, Axes axes) {
    this.function = function;
    this.axisSet =
        axes.equals(Axes.ALL)
            ? AxisLists.range(0, x.ndim())
            : AxisLists.toSet(AxisLists.normalize(function, axes.toArray(x.ndim()), x.ndim()));
    this.keepsAxes = axes.isKept();
    // A pending result's formula may refer to this call, which must then not keep x alive.
    this.input = temporaries.view(x, x.layout());
  }

  public DType dtype() {
    return input.dtype();
  }

  /** How many elements go into each result. */
  long count() {
    long count = 1;
    for (int axis = 0; axis < input.ndim(); axis++) {
      count *= AxisLists.contains(axisSet, axis) ? input.shape().get(axis) : 1;
    }
    return count;
  }

  /** Rejects an empty reduction, for functions such as {@code min} that have no identity. */
  public void requireElements() {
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

  /** An earlier result, broadcast to the input's shape to be an argument of another fold. */
  public Tensor stretched(Tensor result) {
    return temporaries.own(
        result.view(Broadcasting.stretch(function, result.layout(), input.shape())));
  }

  /**
   * Reduces the input once. {@code entry} makes a state from an element of the input and then one
   * of each of the others.
   */
  public List<Tensor> fold(Reducer reducer, Function<Value[], List<Term>> entry, Object... others) {
    return fold(new Fold(reducer, (tables, values) -> entry.apply(values)), others);
  }

  List<Tensor> fold(Fold fold, Object... others) {
    List<Object> arguments = new ArrayList<>(others.length + 1);
    arguments.add(input);
    Collections.addAll(arguments, others);
    List<Tensor> states =
        ReductionPlanner.run(
            Argument.allOf(arguments.toArray()), axisSet, fold.entry, fold.reducer);
    for (int i = 0; i < states.size(); i++) {
      temporaries.own(states.get(i));
    }
    return states;
  }

  /** A pending function of states and scalars, with the reduced axes still in place. */
  public Tensor derive(DType dtype, Formula formula, List<?> operands) {
    return temporaries.own(
        Elementwise.apply(function, dtype, OpCost.MODERATE, formula, operands.toArray()));
  }

  /** The caller's result, for states that are the parts of a value. */
  public Tensor resultOfParts(DType dtype, List<Tensor> parts) {
    return result(parts.get(0).dtype() == dtype ? parts.get(0) : derive(dtype, JOINED, parts));
  }

  /** A new reference for the caller, without the reduced axes unless they are kept. */
  public Tensor result(Tensor reduced) {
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
    temporaries.close();
  }

  private Shape reducedShape() {
    long[] lengths = input.shape().toArray();
    Arrays.setAll(lengths, axis -> AxisLists.contains(axisSet, axis) ? lengths[axis] : 1);
    return Shape.of(lengths);
  }
}
