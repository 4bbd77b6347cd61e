package org.ndcl.internal.lazy;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.ir.Scalar;

/**
 * Queries on the graph of pending expressions under a call's arguments, in which several paths may
 * reach one result. They take no lock, so an answer may be out of date, which costs only speed.
 */
final class PendingGraph {
  /** A cheap expression that this many other calls use is probably a constant of some loop. */
  private static final int OTHER_USES_WORTH_STORING = 3;

  private static final int SHARED = Integer.MIN_VALUE;

  private PendingGraph() {}

  /** The storage and layout that an argument reads; null for a scalar or for positions. */
  static PendingRead.@Nullable Place placeOf(Object argument) {
    if (argument instanceof Tensor tensor) {
      return new PendingRead.Place(tensor.storage(), tensor.layout());
    }
    return argument instanceof PendingRead read ? read.place() : null;
  }

  /**
   * Whether no pending result here has a second use, and the reads fit a kernel even if no two are
   * of the same view.
   */
  static boolean isSimple(List<Object> arguments) {
    int reads = countReads(arguments);
    return reads >= 0 && reads <= FusionCost.ARRAYS_THAT_ALWAYS_FIT;
  }

  /**
   * The outermost result that calls elsewhere need too, and that is better stored than recomputed;
   * or null.
   */
  static @Nullable Storage findShared(List<Object> arguments) {
    Map<Storage, Integer> uses = new LinkedHashMap<>();
    countUses(arguments, uses);
    for (Map.Entry<Storage, Integer> entry : uses.entrySet()) {
      Storage storage = entry.getKey();
      Expression pending = storage.expression();
      int elsewhere = pending == null ? 0 : pending.uses() - entry.getValue();
      if (pending != null
          && (pending.fusionCost().isCostly()
              ? elsewhere > 0
              : elsewhere >= OTHER_USES_WORTH_STORING && !pending.isLargerThanItsInputs())) {
        return storage;
      }
    }
    return null;
  }

  /** The fusion cost of a call, with each result and each read counted once, as in its kernel. */
  static FusionCost costOf(List<Object> arguments) {
    return costOf(arguments, new ArrayList<>());
  }

  private static FusionCost costOf(List<Object> arguments, List<PendingRead.Place> seen) {
    FusionCost total = FusionCost.ONE_CALL;
    for (Object argument : arguments) {
      PendingRead.Place place = placeOf(argument);
      if (place == null) {
        total = total.plus(FusionCost.of(argument));
      } else if (seen.stream().noneMatch(place::isSameAs)) {
        seen.add(place);
        Expression pending = place.storage().expression();
        if (pending == null) {
          total = total.plus(FusionCost.ofRead(place.storage(), place.layout()));
        } else {
          // Under a transposition or a broadcast, the same views read other elements.
          boolean isWhole = place.layout().coincidesWith(pending.layout());
          FusionCost inner = costOf(pending.call().arguments(), isWhole ? seen : new ArrayList<>());
          total = total.plus(inner.plus(pending.cost()));
        }
      }
    }
    return total;
  }

  /**
   * The number of arrays that are read, or {@link #SHARED} if a pending result has a second use.
   */
  private static int countReads(List<Object> arguments) {
    int reads = 0;
    for (int i = 0; i < arguments.size() && reads >= 0; i++) {
      Object argument = arguments.get(i);
      Expression pending = null;
      if (argument instanceof Tensor tensor) {
        pending = tensor.storage().expression();
      } else if (argument instanceof PendingRead read) {
        pending = read.place().storage().expression();
      }
      if (pending == null) {
        reads += argument instanceof Scalar ? 0 : 1;
      } else {
        int inner = pending.uses() > 1 ? SHARED : countReads(pending.call().arguments());
        reads = inner < 0 ? SHARED : reads + inner;
      }
    }
    return reads;
  }

  private static void countUses(List<Object> arguments, Map<Storage, Integer> uses) {
    for (Object argument : arguments) {
      PendingRead.Place place = placeOf(argument);
      Expression pending = place == null ? null : place.storage().expression();
      if (place != null && pending != null && uses.merge(place.storage(), 1, Integer::sum) == 1) {
        countUses(pending.call().arguments(), uses);
      }
    }
  }
}
