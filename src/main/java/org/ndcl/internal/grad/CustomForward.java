package org.ndcl.internal.grad;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.tracking.Mark;
import org.ndcl.internal.tracking.Tracking;

/**
 * One run of the function that is given to {@code Autodiff.custom}. Its pullback may capture any
 * array that the function computes. The innermost tape runs that pullback, and the tapes around it
 * record it, so those must track the function's arrays, and record the function too.
 *
 * <p>The function may also do what has no derivative. From then on it is <em>opaque</em>: its
 * arrays are hidden from the tapes until it returns, so that nothing is refused. Its result then
 * gets the custom rule, and a cotangent that reaches any other array that it made or wrote throws.
 */
final class CustomForward implements AutoCloseable {
  private static final ThreadLocal<@Nullable CustomForward> CURRENT = new ThreadLocal<>();

  private final @Nullable CustomForward enclosing = CURRENT.get();
  private final List<Tape> outerTapes;
  private final long innermostLevel;

  /** The storages that the function has made or written, with a place in each. */
  private final Map<Variable, Place> written = new LinkedHashMap<>();

  private boolean isOpaque;

  /** The tapes are those that track the inputs, the outermost first. */
  CustomForward(List<Tape> tapes) {
    // Inside another such function, the innermost tape is hidden already.
    boolean areAllOuter =
        tapes.isEmpty() || (enclosing != null && enclosing.outerTapes.containsAll(tapes));
    outerTapes = areAllOuter ? tapes : tapes.subList(0, tapes.size() - 1);
    innermostLevel = areAllOuter ? Mark.STOPPED : tapes.get(tapes.size() - 1).level();
    isOpaque = outerTapes.isEmpty();
  }

  /** Whether this thread is in a function that is opaque. */
  static boolean isHiding() {
    CustomForward current = CURRENT.get();
    return current != null && current.isOpaque;
  }

  static void becomeOpaque() {
    CustomForward current = CURRENT.get();
    if (current != null) {
      current.isOpaque = true;
    }
  }

  /** Notes an array that gets new values, which no tape sees if the function is opaque. */
  static void noteWrite(Tensor x) {
    CustomForward current = CURRENT.get();
    if (current != null && current.isOpaque) {
      for (Tape tape : current.outerTapes) {
        boolean isNew = !tape.tracks(x);
        current.add(tape.write(x), isNew);
      }
    }
  }

  /** Notes a recorded call's result, and returns whether its tape is recording such a function. */
  static boolean noteResult(Tape tape, Place result) {
    CustomForward current = CURRENT.get();
    boolean isRecording = current != null && current.outerTapes.contains(tape);
    if (current != null && isRecording) {
      current.add(result, false);
    }
    return isRecording;
  }

  /** Begins the run, and returns the function's copies of the inputs. The caller owns them. */
  List<Tensor> begin(List<Tensor> inputs) {
    List<Tensor> copies =
        Tracking.outside(innermostLevel, () -> inputs.stream().map(Snapshots::copy).toList());
    for (Tensor copy : copies) {
      claim(copy);
    }
    if (enclosing == null || !outerTapes.isEmpty()) {
      CURRENT.set(this);
    }
    return copies;
  }

  /** Gives the array that the function returned its rule, unless the tapes know its derivative. */
  void finish(Tensor y, Rule rule, Tensor[] inputs) {
    if (isOpaque
        && !outerTapes.isEmpty()
        && written.containsKey(outerTapes.get(0).read(y).variable())
        && !y.layout().repeatsElements()
        && !y.isSharedExternally()) {
      Tracking.outside(
          innermostLevel,
          () -> {
            Rules.recordWrite(y, () -> {}, rule, inputs);
            return y;
          });
      claim(y);
    }
  }

  /** Ends the run. */
  @Override
  public void close() {
    if (enclosing == null) {
      CURRENT.remove();
    } else {
      CURRENT.set(enclosing);
    }
    if (isOpaque) {
      Rule refusal = Rules.declared(Saving.NOTHING, CustomForward::refuse);
      for (Map.Entry<Variable, Place> entry : written.entrySet()) {
        Tape tape = entry.getKey().tape;
        tape.add(new Node(tape, refusal, entry.getValue()));
      }
    }
  }

  private void claim(Tensor x) {
    for (Tape tape : outerTapes) {
      add(tape.read(x), true);
    }
  }

  private void add(Place place, boolean isOwn) {
    Variable variable = place.variable();
    if (variable != null) {
      variable.isOfCustomForward |= isOwn;
      written.put(variable, place);
    }
  }

  private static void refuse(Step step) {
    throw new UnsupportedOperationException(
        "custom: a higher derivative needs that of an array that f computed, and f does work that has"
            + " none, such as running a kernel or reading numbers into Java; capture only the array"
            + " that f returns, and compute the others from the pullback's inputs");
  }
}
