package org.ndcl.internal.ops.index;

import org.jspecify.annotations.Nullable;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Slicing;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.elementwise.ElementFunction;
import org.ndcl.internal.ops.elementwise.Operands;

/** The elements that an index selects for writing. It holds the array's layout, not the array. */
public final class WriteSelection {
  private final Layout view;
  private final @Nullable IndexedWrites index;

  private WriteSelection(Layout view, @Nullable IndexedWrites index) {
    this.view = view;
    this.index = index;
  }

  /**
   * Resolves an index. The tensor kept for index arrays belongs to the thread's scope, as a result
   * would.
   */
  public static WriteSelection of(Tensor x, Object[] indices) {
    if (Slicing.isBasic(indices) || !AdvancedIndex.hasArrays(indices)) {
      return new WriteSelection(Slicing.apply("at", x.layout(), indices), null);
    }
    IndexedWrites index = IndexedWrites.of(x, indices);
    return new WriteSelection(index.view(), index);
  }

  static WriteSelection ofElement(long position) {
    return new WriteSelection(Layout.SCALAR.movedTo(position), null);
  }

  public void set(Tensor x, Object value) {
    if (index == null) {
      Indexing.set(x, view, value);
    } else {
      index.set(x, value);
    }
  }

  /** An element that is selected several times is updated each time. */
  public void update(Tensor x, Update update, Object value) {
    ElementFunction function = update.function();
    String name = function.name();
    Elementwise.beginWrite(name, x);
    try (Tensor target = x.view(view);
        Operands operands = Operands.of(name, target, value)) {
      ElementFunction.Binding binding = function.bindInPlace(operands, x.dtype());
      if (binding.operands[1] instanceof Tensor tensor) {
        Devices.requireSame(name, x, tensor);
      }
      if (index == null) {
        Elementwise.applyInPlace(name, target, binding.formula, binding.operands);
      } else {
        index.update(x, update, binding);
      }
    }
  }
}
