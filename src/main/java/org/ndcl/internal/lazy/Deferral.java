package org.ndcl.internal.lazy;

import org.ndcl.core.DType;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;

/** Records an element-wise call as a pending tensor, which holds an expression and no memory. */
public final class Deferral {
  private Deferral() {}

  /**
   * Returns the call's result, with the given layout, which has no gaps. The tensors among the
   * arguments broadcast to its shape, and positions have it.
   */
  public static Tensor defer(
      Call call, OpCost cost, Backend backend, DType dtype, Layout layout, UsmType usmType) {
    if (layout.size() == 0) {
      return Tensor.allocate(backend, dtype, layout, usmType);
    }
    Storage storage = Tensor.storageFor(backend, dtype, layout, usmType);
    FusionCost fusionCost = FusionPolicy.fuseOrMaterialize(call, layout.shape());
    fusionCost.add(cost);
    Argument[] arguments = new Argument[call.arguments().length];
    boolean readsSharedMemory = false;
    for (int i = 0; i < arguments.length; i++) {
      if (call.arguments()[i] instanceof Tensor tensor) {
        Storage input = tensor.storage();
        Layout view = Broadcasting.stretch(call.function(), tensor.layout(), layout.shape());
        arguments[i] = PendingRead.of(input, view, tensor.dtype(), storage);
        readsSharedMemory |= input.isSharedExternally();
        SliceReadEvictor.watch(tensor);
      } else {
        arguments[i] = call.arguments()[i];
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
