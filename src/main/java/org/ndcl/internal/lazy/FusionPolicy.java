package org.ndcl.internal.lazy;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.layout.AxisMap;
import org.ndcl.internal.layout.Layout;

/** Decides which pending arguments are fused into a call, and materializes the others. */
final class FusionPolicy {
  private static final int MAX_NODES_TO_RECOMPUTE = 2;

  private FusionPolicy() {}

  /**
   * Materializes the arguments that a deferred call should not fuse, and returns the cost of the
   * rest, which fits one kernel.
   *
   * <p>An argument that was already evaluated is stored, unless it is very short and larger than
   * its inputs. Otherwise {@code x = f(x); x.sum()} recomputes and recompiles a longer chain on
   * each iteration.
   */
  static FusionCost fuseOrMaterialize(List<Object> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.get(i) instanceof Tensor tensor) {
        Expression pending = tensor.storage().expression();
        if (pending != null
            && pending.hasRun()
            && (pending.fusionCost().nodes() > MAX_NODES_TO_RECOMPUTE
                || !pending.isLargerThanItsInputs())) {
          Planner.materialize(tensor);
        }
      }
    }
    FusionCost bound = countUses(arguments);
    return bound.fitsOneKernel() ? bound : shrink(arguments);
  }

  /** Materializes the arguments that should not be fused into a call that runs at once. */
  static void fuseOrMaterializeNow(List<Object> arguments) {
    if (!countUses(arguments).fitsOneKernel()) {
      shrink(arguments);
    }
    prepare(arguments);
  }

  /**
   * The last step before a kernel call: materializes results that other calls need too. Only now is
   * it known whether all uses of a result lie in this kernel, where reusing it is free.
   */
  static void prepare(List<Object> arguments) {
    if (PendingGraph.isSimple(arguments)) {
      return;
    }
    for (Storage shared; (shared = PendingGraph.findShared(arguments)) != null; ) {
      Planner.materialize(shared);
    }
    shrink(arguments);
  }

  /**
   * Counts a use of each argument that can be inlined, materializes the others, and returns a bound
   * on the call's fusion cost.
   */
  private static FusionCost countUses(List<Object> arguments) {
    FusionCost bound = FusionCost.ONE_CALL;
    for (int i = 0; i < arguments.size(); i++) {
      Object argument = arguments.get(i);
      bound =
          bound.plus(
              argument instanceof Tensor tensor ? countUse(tensor) : FusionCost.of(argument));
    }
    return bound;
  }

  private static FusionCost countUse(Tensor tensor) {
    Storage storage = tensor.storage();
    Expression pending = storage.expression();
    if (pending != null && canInline(tensor.layout(), pending)) {
      pending.countUse();
      return pending.fusionCost();
    }
    Planner.materialize(tensor);
    return FusionCost.ofRead(storage, tensor.layout());
  }

  private static boolean canInline(Layout view, Expression pending) {
    return view.coincidesWith(pending.layout())
        || (AxisMap.of(view, pending.layout()) != null
            && !(pending.fusionCost().isCostly() && view.repeatsElements()));
  }

  /** Materializes the arguments with the most nodes until the rest fit, and returns their cost. */
  private static FusionCost shrink(List<Object> arguments) {
    while (true) {
      FusionCost fusionCost = PendingGraph.costOf(arguments);
      Storage largest = fusionCost.fitsOneKernel() ? null : largestPending(arguments);
      if (largest == null) {
        return fusionCost;
      }
      Planner.materialize(largest);
    }
  }

  private static @Nullable Storage largestPending(List<Object> arguments) {
    Storage largest = null;
    int most = 0;
    for (Object argument : arguments) {
      PendingRead.Place place = PendingGraph.placeOf(argument);
      Expression pending = place == null ? null : place.storage().expression();
      if (place != null && pending != null && pending.fusionCost().nodes() > most) {
        largest = place.storage();
        most = pending.fusionCost().nodes();
      }
    }
    return largest;
  }
}
