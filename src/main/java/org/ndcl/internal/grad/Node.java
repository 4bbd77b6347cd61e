package org.ndcl.internal.grad;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.tracking.Tracking;

/** One call on one tape: where its inputs and results were, and the values that its rule needs. */
final class Node implements AutoCloseable {
  private final Tape tape;
  private final Rule rule;

  /** The inputs, with null for one that is no array, and then the results. */
  private final @Nullable Place[] places;

  private final @Nullable Tensor[] saved;
  private final int inputCount;

  /** The variables that began with this call, and so end with it in the backward pass. */
  private final List<Variable> begun = new ArrayList<>(1);

  private boolean hasTrackedInput;
  private boolean overwritesTrackedValues;

  /** Whether it reads a tracked array that no {@link CustomForward} computed. */
  private boolean hasOrdinaryInput;

  Node(Tape tape, Rule rule, int inputCount, int resultCount) {
    this.tape = tape;
    this.rule = rule;
    this.inputCount = inputCount;
    this.places = new Place[inputCount + resultCount];
    this.saved = new Tensor[places.length];
  }

  /** A call with no inputs, whose rule runs if a cotangent reaches the place's storage. */
  Node(Tape tape, Rule rule, Place result) {
    this(tape, rule, 0, 1);
    places[0] = result;
  }

  /** Notes the inputs, while they have the values that the call sees. */
  void begin(@Nullable Tensor[] inputs) {
    boolean[] isTracked = new boolean[inputCount];
    for (int i = 0; i < inputCount; i++) {
      Tensor x = inputs[i];
      if (x != null) {
        Place place = tape.read(x);
        places[i] = place.variable() == null || rule.dependsOn(i) ? place : Place.of(null, x);
        isTracked[i] = isTracked(i);
        hasTrackedInput |= isTracked[i];
        Variable variable = place(i).variable();
        hasOrdinaryInput |= variable != null && !variable.isOfCustomForward;
      }
    }
    for (int i = 0; i < inputCount && matters(); i++) {
      Tensor x = inputs[i];
      if (x != null && rule.needs(i, isTracked)) {
        save(i, x);
      }
    }
  }

  /** Notes the target of a write, before its inputs. */
  void noteTarget(Tensor target) {
    overwritesTrackedValues = tape.read(target).variable() != null;
  }

  /** Notes the results, and joins the tape if the call bears on a gradient. */
  void finish(List<Tensor> results) {
    if (!matters()) {
      return;
    }
    for (int i = 0; i < results.size(); i++) {
      Tensor y = results.get(i);
      boolean isNew = !tape.tracks(y);
      Place place = tape.write(y);
      places[inputCount + i] = place;
      Variable variable = place.variable();
      if (variable != null) {
        variable.isOfCustomForward =
            CustomForward.noteResult(tape, place)
                && !hasOrdinaryInput
                && (isNew || variable.isOfCustomForward);
        if (isNew) {
          begun.add(variable);
        }
      }
      if (rule.needsResults()) {
        save(inputCount + i, y);
      }
    }
    tape.add(this);
  }

  void pullBack() {
    boolean isReached = false;
    for (int i = inputCount; i < places.length; i++) {
      isReached |= place(i).hasCotangent();
    }
    if (isReached) {
      try (Step step = new Step(this)) {
        rule.apply(step);
      }
      begun.forEach(Variable::clear);
    }
  }

  int inputCount() {
    return inputCount;
  }

  Place place(int index) {
    return Objects.requireNonNull(places[index]);
  }

  boolean isTracked(int index) {
    Place place = places[index];
    return place != null && place.variable() != null;
  }

  Tensor saved(int index) {
    return Objects.requireNonNull(saved[index], "the rule did not ask to save this array");
  }

  boolean overwritesTrackedValues() {
    return overwritesTrackedValues;
  }

  @Override
  public void close() {
    for (Tensor snapshot : saved) {
      if (snapshot != null) {
        snapshot.close();
      }
    }
  }

  private boolean matters() {
    return hasTrackedInput || overwritesTrackedValues;
  }

  /** The tapes around this one track the snapshot, since they will record the pullback. */
  private void save(int index, Tensor x) {
    saved[index] = Tracking.outside(tape.level(), () -> Snapshots.of(x));
  }
}
