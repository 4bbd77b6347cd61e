package org.ndcl.internal.lazy;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.layout.Layout;

/** Records an element-wise call as a pending tensor, which holds an expression and no memory. */
public final class Deferral {
  private Deferral() {}

  /**
   * Returns the call's result, with the given layout, which has no gaps and the arguments' shape.
   */
  public static Tensor defer(
      Call call, OpCost cost, Backend backend, DType dtype, Layout layout, UsmType usmType) {
    if (layout.size() == 0) {
      return Tensor.allocate(backend, dtype, layout, usmType);
    }
    Storage storage = Tensor.storageFor(backend, dtype, layout, usmType);
    FusionCost fusionCost = FusionPolicy.fuseOrMaterialize(call.arguments());
    List<Object> arguments = new ArrayList<>(call.arguments().size());
    boolean readsSharedMemory = false;
    for (int i = 0; i < call.arguments().size(); i++) {
      Object argument = call.arguments().get(i);
      if (argument instanceof Tensor tensor) {
        arguments.add(PendingRead.of(tensor, storage));
        readsSharedMemory |= tensor.storage().isSharedExternally();
        SliceReadEvictor.watch(tensor);
      } else {
        arguments.add(argument);
      }
    }
    storage.defer(
        new Expression(
            new Call(call.function(), call.formula(), arguments), dtype, layout, cost, fusionCost));
    Tensor result = new Tensor(storage, layout, dtype, false);
    // A result that reads shared memory is computed now: no write barrier sees another library's
    // writes.
    return readsSharedMemory ? result.initialize(Planner::materialize) : result;
  }
}
