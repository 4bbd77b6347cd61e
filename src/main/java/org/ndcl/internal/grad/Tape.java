package org.ndcl.internal.grad;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.tracking.Mark;
import org.ndcl.internal.tracking.Tracking;

/**
 * The calls that one thread has made on tracked arrays, in order. A tape records from its
 * construction until {@link #stop}, and runs backwards after that. The tapes around it go on
 * recording meanwhile, the backward pass included, which gives higher derivatives.
 */
final class Tape implements AutoCloseable {
  private final List<Node> nodes = new ArrayList<>();
  private final List<Variable> variables = new ArrayList<>();
  private volatile @Nullable Thread thread = Thread.currentThread();
  private volatile long level = Tracking.startTape(PlannerRules.INSTANCE);

  /** Whether a user's pullback is among the nodes, which may have no derivative itself. */
  boolean hasCustomRule;

  /** Whether this records another tape's backward pass, for forward mode. */
  boolean isTransposing;

  /** The tapes that track any of the arrays, the outermost first. */
  static List<Tape> tracking(@Nullable Tensor... arrays) {
    List<Tape> tapes = new ArrayList<>(2);
    for (Tensor x : arrays) {
      for (Mark mark = x == null ? null : x.marks(); mark != null; mark = mark.next()) {
        Tape tape = ((Variable) mark).tape;
        Thread owner = tape.thread;
        if (owner != null && Tracking.sees(mark) && !tapes.contains(tape)) {
          requireCurrent(owner);
          tapes.add(tape);
        }
      }
    }
    tapes.sort(Comparator.comparingLong(Tape::level));
    return tapes;
  }

  long level() {
    return level;
  }

  /** The place of an array as it is now, which is a constant if it shows no tracked value. */
  Place read(Tensor x) {
    Variable variable = x.size() == 0 ? null : find(x);
    return Place.of(variable != null && variable.mayShow(x) ? variable : null, x);
  }

  boolean tracks(Tensor x) {
    return find(x) != null;
  }

  /** The place of an array that has been given tracked values. */
  Place write(Tensor x) {
    if (x.size() == 0 || !Kind.isFloating(x.dtype())) {
      return Place.of(null, x);
    }
    Variable variable = find(x);
    if (variable == null) {
      variable = new Variable(this, x);
      variables.add(variable);
      x.addMark(variable);
    }
    variable.noteWrite(x);
    return Place.of(variable, x);
  }

  void add(Node node) {
    nodes.add(node);
  }

  void stop() {
    if (level != Mark.STOPPED) {
      level = Mark.STOPPED;
      thread = null;
      Tracking.stopTape();
    }
  }

  /** Runs every pullback, the latest first. The last such pass frees each node once it has run. */
  void runBackwards(boolean isLastPass) {
    for (int i = nodes.size() - 1; i >= 0; i--) {
      nodes.get(i).pullBack();
      if (isLastPass) {
        nodes.remove(i).close();
      }
    }
  }

  @Override
  public void close() {
    stop();
    nodes.forEach(Node::close);
    nodes.clear();
    variables.forEach(Variable::clear);
    variables.clear();
  }

  private @Nullable Variable find(Tensor x) {
    for (Mark mark = x.marks(); mark != null; mark = mark.next()) {
      if (((Variable) mark).tape == this) {
        return (Variable) mark;
      }
    }
    return null;
  }

  /**
   * The order of another thread's calls would depend on timing, and so would the gradient's bits.
   */
  private static void requireCurrent(Thread owner) {
    if (owner != Thread.currentThread()) {
      throw new IllegalStateException(
          Tracking.publicCaller()
              + ": the thread "
              + owner.getName()
              + " is taking a gradient through this array, and only that thread may compute with it;"
              + " take a gradient on each thread and add them, or pass Autodiff.stopGradient(x)");
    }
  }
}
