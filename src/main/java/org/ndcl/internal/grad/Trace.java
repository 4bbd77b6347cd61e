package org.ndcl.internal.grad;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Temporaries;

/**
 * One recorded run of a function from arrays to arrays, which is then a linear map of cotangents.
 */
final class Trace implements AutoCloseable {
  private final Tape tape = new Tape();
  private final List<Place> arguments = new ArrayList<>();
  private final List<Place> results = new ArrayList<>();

  /** A tracked copy of an array, for the function to take. The caller owns it. */
  Tensor argument(Tensor x) {
    Tensor copy = Snapshots.copy(x);
    arguments.add(tape.write(copy));
    return copy;
  }

  /** Ends the recording. The results are only borrowed. */
  void finish(List<Tensor> returned) {
    for (Tensor y : returned) {
      results.add(tape.read(y));
    }
    tape.stop();
  }

  boolean hasCustomRule() {
    return tape.hasCustomRule;
  }

  /** The cotangent of each argument, in new memory, for one of each result. */
  List<Tensor> pullBack(List<Tensor> cotangents, boolean isLastPass) {
    for (int i = 0; i < results.size(); i++) {
      results.get(i).add(cotangents.get(i));
    }
    tape.runBackwards(isLastPass);
    try (Temporaries gradients = new Temporaries()) {
      List<Tensor> all = new ArrayList<>(arguments.size());
      for (Place place : arguments) {
        Variable variable = place.variable();
        all.add(gradients.own(variable == null ? place.zeros() : variable.open(place)));
        if (variable != null) {
          variable.clear();
        }
      }
      return Temporaries.keep(all);
    }
  }

  /**
   * The trace of the last backward pass, for a function of one result. That pass is linear, so its
   * own pullback is the function's derivative in forward mode, whatever cotangent it was run on.
   */
  Trace transposed(Tensor result) {
    Trace transposed = new Trace();
    transposed.tape.isTransposing = true;
    try (Algebra work = new Algebra()) {
      Tensor cotangent = work.own(transposed.argument(work.full(result, result.shape(), 1)));
      transposed.finish(work.own(pullBack(List.of(cotangent), true)));
      return transposed;
    } catch (RuntimeException | Error e) {
      transposed.close();
      throw e;
    }
  }

  @Override
  public void close() {
    tape.close();
  }
}
