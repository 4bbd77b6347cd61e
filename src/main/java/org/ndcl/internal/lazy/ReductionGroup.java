package org.ndcl.internal.lazy;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.backend.ReduceOrder;
import org.ndcl.internal.ir.ProgramCache;
import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.ir.Table;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;

/**
 * The pending reductions of one thread. They fold the same axes of the same large arrays, so they
 * can share a pass. The thread computes them before it defers one that cannot join, and so keeps no
 * more arrays alive for them than one reduction reads.
 */
final class ReductionGroup {
  private static final int MAX_MEMBERS = 8;

  /** The most values in the state of a pass, which lie on a CPU's stack or in local memory. */
  private static final int MAX_VALUES = 6;

  /** A view of under this part of {@link PendingReduction#minBytes} is no large array. */
  private static final int SMALL_PART = 8;

  /** The reference is of a JDK class, so a pooled thread keeps no class loader alive. */
  private static final ThreadLocal<WeakReference<ReductionGroup>> CURRENT = new ThreadLocal<>();

  private final ReductionPlanner first;
  private final List<PendingReduction> members = new CopyOnWriteArrayList<>();

  /** The large arrays that the members read. Only the group's thread uses it. */
  private Set<PendingRead.Place> inputs;

  private ReductionGroup(ReductionPlanner first, Set<PendingRead.Place> inputs) {
    this.first = first;
    this.inputs = inputs;
  }

  /** This thread's group if a new reduction suits it, or else a new one. */
  static ReductionGroup toJoin(ReductionPlanner planner, Argument[] arguments) {
    WeakReference<ReductionGroup> known = CURRENT.get();
    ReductionGroup current = known == null ? null : known.get();
    PendingGraph graph = PendingGraph.throughReductions(arguments);
    if (current != null && current.tryAdmit(planner, graph)) {
      return current;
    }
    if (current != null) {
      computeAll(new ArrayList<>(current.members));
    }
    // Or a chain of reductions that each have a thread of their own would have no end.
    computeAll(graph.reductions());
    ReductionGroup group = new ReductionGroup(planner, inputsOf(PendingGraph.under(arguments)));
    CURRENT.set(new WeakReference<>(group));
    return group;
  }

  /** A later one may need an earlier one, and then takes it into its own pass. */
  private static void computeAll(List<PendingReduction> reductions) {
    for (int i = reductions.size() - 1; i >= 0; i--) {
      reductions.get(i).computeEarly(true);
    }
  }

  void add(PendingReduction reduction) {
    members.add(reduction);
  }

  void remove(PendingReduction reduction) {
    members.remove(reduction);
  }

  /**
   * A pass for one reduction and the members that can run beside it, or null if it is done.
   *
   * @param planned has a state of each member that is to be left out
   */
  @Nullable Pass passFor(PendingReduction wanted, Set<Storage> planned) {
    Pass pass = passAlone(wanted);
    for (PendingReduction other : members) {
      if (pass != null && other != wanted && !planned.contains(other.state(0))) {
        pass.tryAdd(other);
      }
    }
    return pass;
  }

  /** A pass for one reduction and no other, or null if it is done. */
  static @Nullable Pass passAlone(PendingReduction wanted) {
    return wanted.tryRetain() ? new Pass(wanted) : null;
  }

  /** Each turn of a loop gets a group of its own, or its kernels would grow with the turns. */
  private boolean tryAdmit(ReductionPlanner planner, PendingGraph graph) {
    if (members.isEmpty()
        || members.size() >= MAX_MEMBERS
        || !planner.foldsAs(first)
        || graph.startsNextTurn()
        || !members.containsAll(graph.reductions())) {
      return false;
    }
    Set<PendingRead.Place> read = inputsOf(graph);
    if (read.containsAll(inputs)) {
      inputs = read;
    }
    return inputs.containsAll(read);
  }

  private static Set<PendingRead.Place> inputsOf(PendingGraph graph) {
    return graph.inputsOfAtLeast(PendingReduction.minBytes / SMALL_PART);
  }

  /** The entry of two reductions side by side. The first takes so many of the values. */
  private record Both(ProgramCache.Results one, int count, ProgramCache.Results other)
      implements ProgramCache.Results {
    @Override
    public List<Term> of(Table[] tables, Value[] values) {
      List<Term> state = new ArrayList<>(one.of(tables, Arrays.copyOf(values, count)));
      state.addAll(other.of(tables, Arrays.copyOfRange(values, count, values.length)));
      return state;
    }
  }

  /** Reductions that run as one, whose state has the values of all. */
  static final class Pass implements AutoCloseable {
    private final List<PendingReduction> parts = new ArrayList<>();
    private Argument[] arguments;
    private ProgramCache.Results entry;
    private Reducer reducer;
    private Tensor[] computed = {};

    private Pass(PendingReduction retained) {
      parts.add(retained);
      arguments = retained.arguments();
      entry = retained.entry();
      reducer = retained.planner().reducer();
    }

    Argument[] arguments() {
      return arguments;
    }

    boolean isShared() {
      return parts.size() > 1;
    }

    /** Computes the states, or leaves that to the fusion if there is one. */
    void run(@Nullable RowFusion fusion) {
      computed = parts.get(0).planner().with(reducer, fusion).stages(arguments, entry);
      if (fusion != null) {
        forEachValue((part, value, tensor) -> fusion.substitute(part.state(value), tensor));
      }
    }

    void publish() {
      forEachValue(PendingReduction::publish);
    }

    @Override
    public void close() {
      ReductionPlanner.closeAll(computed);
      for (PendingReduction part : parts) {
        part.release();
      }
    }

    private interface ValueAction {
      void apply(PendingReduction part, int value, Tensor computed);
    }

    private void forEachValue(ValueAction action) {
      int next = 0;
      for (PendingReduction part : parts) {
        for (int value = 0; value < part.planner().reducer().size(); value++) {
          action.apply(part, value, computed[next++]);
        }
      }
    }

    private void tryAdd(PendingReduction other) {
      Reducer added = other.planner().reducer();
      Reducer both = reducer.size() + added.size() <= MAX_VALUES ? reducer.beside(added) : null;
      if (both == null
          || !ReduceOrder.isKept(reducer, both)
          || !ReduceOrder.isKept(added, both)
          || FusionPolicy.awaitsReduction(other.arguments())) {
        return;
      }
      Argument[] all = Arrays.copyOf(arguments, arguments.length + other.arguments().length);
      System.arraycopy(other.arguments(), 0, all, arguments.length, other.arguments().length);
      if (PendingGraph.costOf(all).fitsOneKernel() && other.tryRetain()) {
        parts.add(other);
        entry = new Both(entry, arguments.length, other.entry());
        arguments = all;
        reducer = both;
      }
    }
  }
}
