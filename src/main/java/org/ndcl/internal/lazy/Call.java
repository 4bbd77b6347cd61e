package org.ndcl.internal.lazy;

import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.memory.Memory;

/**
 * An element-wise function and its arguments.
 *
 * @param formula refers to no tensor that stays open, whose memory a pending result would then hold
 */
@SuppressWarnings("ArrayRecordComponent") // Calls are never compared, and one is made per operator.
public record Call(String function, Formula formula, Argument... arguments) {

  /** A hash code of what it computes. The steps of a composite function all have one name. */
  int operationHash() {
    return 31 * function.hashCode() + Formula.hash(formula);
  }

  /**
   * This call, with a parameter for each tensor that shows a single element on the heap, such as a
   * sum. Reading that now costs less than protecting it from writes, or moving it to a device.
   */
  Call withElementsAsParameters() {
    Argument[] changed = arguments;
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof Tensor tensor && tensor.layout().sizeWithoutRepeats() == 1) {
        Storage storage = tensor.storage();
        if (storage.awaitsReduction()
            && storage.backend().prefersJava(1)
            && storage.backend().hasHostMemory()) {
          Planner.materialize(storage);
        }
        Memory memory = storage.unpinnedMemory();
        if (memory != null && memory.isOnHeap()) {
          changed = changed == arguments ? arguments.clone() : changed;
          changed[i] = new Argument.Parameter(Elements.get(tensor, tensor.layout().offset()));
        }
      }
    }
    return changed == arguments ? this : new Call(function, formula, changed);
  }
}
