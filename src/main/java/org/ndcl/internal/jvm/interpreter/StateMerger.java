package org.ndcl.internal.jvm.interpreter;

import org.jspecify.annotations.Nullable;
import org.ndcl.internal.ir.Reducer;

/** Merges many states of a reducer at a time. Each value of the state has one register. */
final class StateMerger {
  private final Reducer reducer;
  private final Scratch scratch;
  private final int lanes;
  private final Register[] identity;

  /** Runs the merge, unless each value merges by one operation, which is done in place. */
  private @Nullable Interpreter interpreter;

  StateMerger(Reducer reducer, Scratch scratch, int lanes) {
    this.reducer = reducer;
    this.scratch = scratch;
    this.lanes = lanes;
    this.identity = newStates();
    for (int i = 0; i < identity.length; i++) {
      identity[i].setUniform(reducer.identity().get(i).real());
    }
  }

  /** Uninitialised registers for states. */
  Register[] newStates() {
    Register[] states = new Register[reducer.size()];
    for (int i = 0; i < states.length; i++) {
      states[i] = scratch.take(reducer.identity().get(i).type(), lanes);
    }
    return states;
  }

  /** Sets the states between two lanes to the identity. */
  void clear(Register[] states, int from, int to) {
    for (int i = 0; from < to && i < states.length; i++) {
      states[i].copyFrom(identity[i].spread(to - from), 0, from, to - from);
    }
  }

  void mergeIdentity(Register[] total, int count) {
    merge(total, identity, count);
  }

  /** Merges the first {@code count} of the later states into those of the total. */
  void merge(Register[] total, Register[] later, int count) {
    int size = total.length;
    if (reducer.isValueByValue()) {
      for (int i = 0; i < size; i++) {
        Operations.run(
            reducer.operation(i), total[i], total[i], later[i], later[i], count, scratch);
      }
      return;
    }
    if (interpreter == null) {
      interpreter = new Interpreter(reducer.combine(), null, scratch, lanes);
    }
    for (int i = 0; i < size; i++) {
      interpreter.bind(i, total[i]);
      interpreter.bind(size + i, later[i]);
    }
    interpreter.run(count);
    for (int i = 0; i < size; i++) {
      total[i].copyFrom(interpreter.result(i).spread(count), 0, count);
    }
  }
}
