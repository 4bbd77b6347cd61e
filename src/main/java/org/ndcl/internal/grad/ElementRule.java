package org.ndcl.internal.grad;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.lazy.Argument;
import org.ndcl.internal.lazy.Call;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Elementwise;

/** The rule of any element-wise call, whether it makes an array or overwrites one. */
final class ElementRule implements Rule {
  private final String function;
  private final Partials partials;

  /** The call's scalars and positions, with null for each array. */
  private final @Nullable Argument[] constants;

  ElementRule(Call call, DType result) {
    this.function = call.function();
    this.partials = Partials.of(call, result);
    this.constants = new Argument[call.arguments().length];
    for (int i = 0; i < constants.length; i++) {
      constants[i] = call.arguments()[i] instanceof Tensor ? null : call.arguments()[i];
    }
  }

  /** The arrays among a call's arguments, with null for each other one. */
  static @Nullable Tensor[] inputsOf(Argument[] arguments) {
    @Nullable Tensor[] inputs = new Tensor[arguments.length];
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = arguments[i] instanceof Tensor tensor ? tensor : null;
    }
    return inputs;
  }

  @Override
  public boolean dependsOn(int input) {
    return !partials.by(input).isZero();
  }

  @Override
  public boolean needs(int input, boolean[] isTracked) {
    for (int i = 0; i < isTracked.length; i++) {
      if (isTracked[i] && partials.by(i).reads()[input]) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void apply(Step step) {
    int target = -1;
    boolean wantsAny = false;
    for (int i = 0; i < constants.length; i++) {
      wantsAny |= step.wants(i);
      target = step.wants(i) && isSame(step.inputPlace(i), step.resultPlace(0)) ? i : target;
    }
    if (!wantsAny) {
      step.restoreTarget(null);
      return;
    }
    Tensor cotangent = step.cotangent();
    if (target < 0) {
      step.restoreTarget(null);
    } else if (!partials.by(target).isIdentity()) {
      step.restoreTarget(contribution(step, target, cotangent));
    }
    for (int i = 0; i < constants.length; i++) {
      if (i != target && step.wants(i)) {
        step.add(i, contribution(step, i, cotangent));
      }
    }
  }

  /** Whether an input is the very view that the call overwrites, as that of {@code +=} is. */
  private static boolean isSame(Place input, Place result) {
    return input.variable() == result.variable()
        && input.dtype() == result.dtype()
        && input.layout().coincidesWith(result.layout());
  }

  private Tensor contribution(Step step, int input, Tensor cotangent) {
    Partials.Partial partial = partials.by(input);
    if (partial.isIdentity()) {
      return cotangent;
    }
    List<Argument> arguments = new ArrayList<>(constants.length + 1);
    arguments.add(cotangent);
    for (int i = 0; i < constants.length; i++) {
      if (partial.reads()[i]) {
        Argument constant = constants[i];
        arguments.add(constant != null ? constant : step.input(i));
      }
    }
    Call call = new Call(function, partial.formula(), arguments.toArray(new Argument[0]));
    // A cast may have come from a type that only its source's device has.
    DType dtype =
        cotangent.backend().supports(partial.dtype()) ? partial.dtype() : cotangent.dtype();
    return step.own(Elementwise.apply(call, dtype, partial.cost()));
  }
}
