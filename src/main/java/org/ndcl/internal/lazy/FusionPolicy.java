package org.ndcl.internal.lazy;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.layout.AxisMap;
import org.ndcl.internal.layout.Layout;

/** Decides which pending results a call may inline, and computes the others. */
final class FusionPolicy {
  /** Below this, what an expression keeps alive is not worth asking the device about. */
  private static final long NEGLIGIBLE_BYTES = 64 << 20;

  private static final int MAX_NODES_TO_RECOMPUTE = 2;

  private FusionPolicy() {}

  /**
   * For a call that will itself be deferred. Returns the weight of what is left to fuse, which fits
   * one kernel. Building on what has already run, as a loop that checks its progress does, would
   * repeat ever more work in ever new kernels.
   */
  static FusionCost fuseOrMaterialize(Backend backend, List<Object> arguments) {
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
    return fits(backend, bound) ? bound : shrink(backend, arguments);
  }

  /** For a call that runs now. */
  static void fuseOrMaterializeNow(Backend backend, List<Object> arguments) {
    if (!fits(backend, countUses(arguments))) {
      shrink(backend, arguments);
    }
    prepare(backend, arguments);
  }

  /**
   * The last step before a pass. Only now is it known whether a result's uses all fall into this
   * one, where sharing it is free.
   */
  static void prepare(Backend backend, List<Object> arguments) {
    if (PendingGraph.isSimple(arguments)) {
      return;
    }
    for (Storage shared; (shared = PendingGraph.findShared(arguments)) != null; ) {
      Planner.materialize(shared);
    }
    shrink(backend, arguments);
  }

  /**
   * Computes the arguments that cannot be inlined, and returns a bound on the weight of the call.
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

  /** Computes the heaviest arguments until the rest fit, and returns their weight. */
  private static FusionCost shrink(Backend backend, List<Object> arguments) {
    while (true) {
      FusionCost fusionCost = PendingGraph.costOf(arguments);
      Storage largest = fits(backend, fusionCost) ? null : largestPending(arguments);
      if (largest == null) {
        return fusionCost;
      }
      Planner.materialize(largest);
    }
  }

  private static boolean fits(Backend backend, FusionCost fusionCost) {
    return fusionCost.fitsOneKernel()
        && (fusionCost.bytes() <= NEGLIGIBLE_BYTES
            || fusionCost.bytes() <= backend.pool().capacity() / 4);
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
