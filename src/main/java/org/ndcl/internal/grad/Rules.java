package org.ndcl.internal.grad;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.tracking.Tracking;

/**
 * Gives a function a derivative. The function calls itself again through one of these methods if
 * {@link Tracking#sees} an input; that inner call is untracked, and does the work.
 */
public final class Rules {
  /** A rule that needs what a {@link Saving} says, and each input of integers or booleans. */
  @SuppressWarnings("ArrayRecordComponent") // Rules are never compared.
  private record Declared(Saving saving, Pullback pullback, boolean[] isExact) implements Rule {
    @Override
    public boolean needs(int input, boolean[] isTracked) {
      boolean servesOther = false;
      for (int i = 0; i < isTracked.length; i++) {
        servesOther |= isTracked[i] && i != input;
      }
      return isExact[input]
          || saving == Saving.INPUTS
          || saving == Saving.INPUTS_AND_RESULTS
          || (saving == Saving.OTHER_INPUTS && servesOther);
    }

    @Override
    public boolean needsResults() {
      return saving == Saving.RESULTS || saving == Saving.INPUTS_AND_RESULTS;
    }

    @Override
    public void apply(Step step) {
      pullback.apply(step);
    }
  }

  private Rules() {}

  /** Runs a function that returns a new array, and records its pullback. */
  public static Tensor record(
      Supplier<Tensor> function, Saving saving, Pullback pullback, Tensor... inputs) {
    return recordAll(() -> List.of(function.get()), saving, pullback, inputs).get(0);
  }

  /** The same for a function with several results. */
  public static List<Tensor> recordAll(
      Supplier<List<Tensor>> function, Saving saving, Pullback pullback, Tensor... inputs) {
    List<Tape> tapes = Tape.tracking(inputs);
    try (Algebra work = new Algebra()) {
      List<Tensor> results = new ArrayList<>();
      for (Tensor y : work.own(Tracking.untracked(function))) {
        boolean isOwn =
            !y.layout().repeatsElements()
                && Stream.of(inputs).noneMatch(x -> Planner.mayShareMemory(x, y));
        results.add(isOwn ? y : Tracking.untracked(() -> work.copy(y)));
      }
      recordOn(tapes, declared(saving, pullback, inputs), inputs, results);
      return Temporaries.keep(results);
    }
  }

  /**
   * Runs a function, and gives its result the derivative of another array of that shape: the same
   * values, composed more slowly or less exactly from functions that have derivatives.
   */
  public static Tensor recordAs(Supplier<Tensor> function, Tensor composed) {
    return record(function, Saving.NOTHING, step -> step.add(0, step.cotangent()), composed);
  }

  /** Records a call whose new results have been computed untracked. */
  static void recordOn(
      List<Tape> tapes, Rule rule, @Nullable Tensor[] inputs, List<Tensor> results) {
    for (Tape tape : tapes) {
      Node node = new Node(tape, rule, inputs.length, results.size());
      try {
        node.begin(inputs);
        node.finish(results);
      } catch (RuntimeException | Error e) {
        node.close();
        throw e;
      }
    }
  }

  /** Runs a write to an existing array, and records it unless it fails. */
  static void recordWrite(Tensor target, Runnable write, Rule rule, @Nullable Tensor... inputs) {
    if (target.size() == 0 || !(Kind.isFloating(target.dtype()) || Tracking.sees(target))) {
      Tracking.runUntracked(write);
      return;
    }
    @Nullable Tensor[] all = Arrays.copyOf(inputs, inputs.length + 1);
    all[inputs.length] = target;
    if (target.isSharedExternally()) {
      CustomForward.becomeOpaque();
      if (!Tape.tracking(all).isEmpty()) {
        throw new UnsupportedOperationException(
            Tracking.publicCaller()
                + ": the array is mapped or shared with another library, whose writes no gradient can"
                + " follow; write to a copy(), or write Autodiff.stopGradient(x)");
      }
      CustomForward.noteWrite(target);
    }
    List<Node> nodes = new ArrayList<>(2);
    try {
      for (Tape tape : Tape.tracking(all)) {
        Node node = new Node(tape, rule, inputs.length, 1);
        nodes.add(node);
        node.noteTarget(target);
        node.begin(inputs);
      }
      Tracking.runUntracked(write);
    } catch (RuntimeException | Error e) {
      nodes.forEach(Node::close);
      throw e;
    }
    for (Node node : nodes) {
      node.finish(List.of(target));
    }
  }

  static Rule declared(Saving saving, Pullback pullback, Tensor... inputs) {
    boolean[] isExact = new boolean[inputs.length];
    for (int i = 0; i < inputs.length; i++) {
      isExact[i] = !Kind.isFloating(inputs[i].dtype());
    }
    return new Declared(saving, pullback, isExact);
  }
}
