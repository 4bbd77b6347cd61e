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

  private static final int NODES_THRESHOLD = 2;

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
            && (pending.weight().nodes() > NODES_THRESHOLD || !pending.isLargerThanItsInputs())) {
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
      return pending.weight();
    }
    Planner.materialize(tensor);
    return FusionCost.ofRead(storage, tensor.layout());
  }

  private static boolean canInline(Layout view, Expression pending) {
    return view.coincidesWith(pending.layout())
        || (AxisMap.of(view, pending.layout()) != null
            && !(pending.weight().isCostly() && view.repeatsElements()));
  }

  /** Computes the heaviest arguments until the rest fit, and returns their weight. */
  private static FusionCost shrink(Backend backend, List<Object> arguments) {
    while (true) {
      FusionCost weight = PendingGraph.weigh(arguments);
      Storage heaviest = fits(backend, weight) ? null : heaviestPending(arguments);
      if (heaviest == null) {
        return weight;
      }
      Planner.materialize(heaviest);
    }
  }

  private static boolean fits(Backend backend, FusionCost weight) {
    return weight.fitsOneKernel()
        && (weight.bytes() <= NEGLIGIBLE_BYTES || weight.bytes() <= backend.pool().capacity() / 4);
  }

  private static @Nullable Storage heaviestPending(List<Object> arguments) {
    Storage heaviest = null;
    int most = 0;
    for (Object argument : arguments) {
      PendingRead.Place place = PendingGraph.placeOf(argument);
      Expression pending = place == null ? null : place.storage().expression();
      if (place != null && pending != null && pending.weight().nodes() > most) {
        heaviest = place.storage();
        most = pending.weight().nodes();
      }
    }
    return heaviest;
  }
}
