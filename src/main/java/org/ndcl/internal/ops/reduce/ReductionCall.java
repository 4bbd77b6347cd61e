package org.ndcl.internal.ops.reduce;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Cacheable;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.ProgramCache;
import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Argument;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.ReductionPlanner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Elementwise;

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
  private enum Joined implements Formula {
    INSTANCE;

    @Override
    public Value apply(Value... values) {
      return join(values, 0, values.length);
    }
  }

  private final String function;
  private final Tensor input;
  private final long axisSet;
  private final boolean keepsAxes;

  /** The temporaries, with null for one that became the caller's result. */
  private @Nullable Tensor[] owned = new Tensor[8];

  private int ownedCount;

  public ReductionCall(String function, Tensor x, Axes axes) {
    this.function = function;
    this.axisSet =
        axes.equals(Axes.ALL)
            ? AxisLists.range(0, x.ndim())
            : AxisLists.toSet(AxisLists.normalize(function, axes.toArray(x.ndim()), x.ndim()));
    this.keepsAxes = axes.isKept();
    this.input = x.requireLive();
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

  /** The same check for a function that composes others, so that the error has its name. */
  static void requireElements(String function, Tensor x, Axes axes) {
    try (ReductionCall reduction = new ReductionCall(function, x, axes)) {
      reduction.requireElements();
    }
  }

  /** An argument that is each element's index among those it is reduced with, in C order. */
  Layout indices() {
    long[] strides = new long[input.ndim()];
    long stride = 1;
    for (int axis = strides.length - 1; axis >= 0; axis--) {
      if (AxisLists.contains(axisSet, axis)) {
        strides[axis] = stride;
        stride *= input.shape().get(axis);
      }
    }
    return new Layout(input.shape(), strides, 0);
  }

  /** An earlier result, broadcast to the input's shape to be an argument of another fold. */
  public Tensor stretched(Tensor result) {
    long[] strides = new long[input.ndim()];
    for (int axis = 0, next = 0; axis < strides.length; axis++) {
      boolean isReduced = AxisLists.contains(axisSet, axis);
      strides[axis] = isReduced ? 0 : result.layout().stride(next);
      next += isReduced && !keepsAxes ? 0 : 1;
    }
    return own(result.view(new Layout(input.shape(), strides, result.layout().offset())));
  }

  /**
   * Reduces the input once. {@code entry} makes a state from an element of the input and then one
   * of each of the others. The states have the shape of the function's result.
   */
  public List<Tensor> fold(Reducer reducer, Function<Value[], List<Term>> entry, Object... others) {
    return run(null, new Fold(reducer, (tables, values) -> entry.apply(values)), others);
  }

  /** The same, but the states may be pending, since the fold captures no array. */
  List<Tensor> fold(Fold fold, Object... others) {
    return run(function, fold, others);
  }

  private List<Tensor> run(@Nullable String deferredAs, Fold fold, Object... others) {
    Object[] operands = new Object[others.length + 1];
    operands[0] = input;
    System.arraycopy(others, 0, operands, 1, others.length);
    Tensor[] states =
        ReductionPlanner.run(
            deferredAs, Argument.allOf(operands), axisSet, keepsAxes, fold.entry, fold.reducer);
    for (Tensor state : states) {
      own(state);
    }
    return Arrays.asList(states);
  }

  /** A function of states and scalars, which may be pending. */
  public Tensor derive(DType dtype, Formula formula, List<?> operands) {
    Object[] all = new Object[operands.size()];
    for (int i = 0; i < all.length; i++) {
      all[i] = operands.get(i);
    }
    return own(Elementwise.apply(function, dtype, OpCost.MODERATE, formula, all));
  }

  /** The caller's result, for states that are the parts of a value. */
  public Tensor resultOfParts(DType dtype, List<Tensor> parts) {
    return result(
        parts.get(0).dtype() == dtype ? parts.get(0) : derive(dtype, Joined.INSTANCE, parts));
  }

  /** Hands a state, or what was derived from states, over to the caller. */
  public Tensor result(Tensor reduced) {
    for (int i = 0; i < ownedCount; i++) {
      if (owned[i] == reduced) {
        owned[i] = null;
      }
    }
    return reduced;
  }

  /** The value whose parts are some of a formula's real arguments. */
  static Value join(Value[] values, int first, int parts) {
    return parts == 1
        ? values[first]
        : Value.complex(values[first].real(), values[first + 1].real());
  }

  @Override
  public void close() {
    for (int i = 0; i < ownedCount; i++) {
      Tensor temporary = owned[i];
      if (temporary != null) {
        temporary.close();
      }
    }
  }

  private Tensor own(Tensor temporary) {
    if (ownedCount == owned.length) {
      owned = Arrays.copyOf(owned, 2 * ownedCount);
    }
    owned[ownedCount++] = temporary;
    return temporary;
  }
}
