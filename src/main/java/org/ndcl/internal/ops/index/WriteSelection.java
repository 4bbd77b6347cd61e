package org.ndcl.internal.ops.index;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.layout.Slicing;
import org.ndcl.internal.lazy.ScopeState;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.ElementFunction;
import org.ndcl.internal.ops.elementwise.Operands;
import org.ndcl.internal.ops.elementwise.WhereAndClip;

/** The elements that an index selects for writing. It holds the array's layout, not the array. */
public final class WriteSelection {
  private static final Formula SECOND = in -> in[1];

  private final Layout view;
  private final @Nullable AdvancedIndex picks;

  private WriteSelection(Layout view, @Nullable AdvancedIndex picks) {
    this.view = view;
    this.picks = picks;
  }

  /** What it keeps of index arrays belongs to the thread's scope, as a result would. */
  public static WriteSelection of(Tensor x, Object[] indices) {
    if (!AdvancedIndex.hasArrays(indices)) {
      return new WriteSelection(Slicing.apply("at", x.layout(), indices).layout(), null);
    }
    AdvancedIndex picks = AdvancedIndex.of("at", x, indices, true);
    ScopeState.adopt(picks.choice());
    return new WriteSelection(picks.view(), picks);
  }

  public void set(Tensor x, Object value) {
    if (picks == null) {
      Indexing.set(x, view, value);
      return;
    }
    requireWritable("set", x);
    try (Temporaries temporaries = new Temporaries()) {
      Object source = Indexing.source("set", x, value, temporaries);
      if (!tryThroughMask("set", x, picks, source, SECOND)
          && !(source instanceof Tensor values && Packing.trySet(x, picks, values))) {
        Scattering.set("set", x, places(picks, temporaries), asTensor(source, x, temporaries));
      }
    }
  }

  /** An element that is selected several times is updated each time. */
  public void update(Tensor x, ElementFunction function, Object value) {
    String name = function.name();
    requireWritable(name, x);
    try (Temporaries temporaries = new Temporaries();
        Tensor target = x.view(view);
        Operands operands = Operands.of(name, target, value)) {
      ElementFunction.Binding binding = function.bindInPlace(operands, x.dtype());
      Object source = binding.operands[1];
      if (source instanceof Tensor tensor) {
        Devices.requireSame(name, x, tensor);
      }
      if (picks == null) {
        Elementwise.applyInPlace(name, target, binding.formula, binding.operands);
      } else if (!tryThroughMask(name, x, picks, source, binding.formula)) {
        Tensor values = temporaries.as(asTensor(source, x, temporaries), binding.result);
        Scattering.combine(name, x, places(picks, temporaries), values, binding.formula);
      }
    }
  }

  /**
   * If every slice that one mask selects gets the same values, a fused pass over all slices does
   * the work, and nothing has to be counted or waited for.
   */
  private static boolean tryThroughMask(
      String function, Tensor x, AdvancedIndex picks, Object source, Formula formula) {
    Shape once = picks.isOneMask() ? picks.slice().shape().insert(picks.place(), 1) : null;
    if (once == null
        || (source instanceof Tensor values
            && varies(values.shape(), once.ndim() - picks.place()))) {
      return false;
    }
    try (Temporaries temporaries = new Temporaries()) {
      Object value = source;
      if (source instanceof Tensor values) {
        Layout stretched = Broadcasting.stretchOrDropLeading(function, values.layout(), once);
        Layout slice = Rearranging.drop(stretched, 1L << picks.place());
        value = temporaries.view(values, Rearranging.insert(slice, picks.pickedAxes()));
      }
      long otherAxes = AxisLists.range(0, picks.view().ndim()) & ~picks.pickedAxes();
      Tensor mask =
          temporaries.view(picks.choice(), Rearranging.insert(picks.choice().layout(), otherAxes));
      Tensor target = temporaries.view(x, picks.view());
      Formula masked =
          in ->
              WhereAndClip.select(
                  in[2].real(), formula.apply(in[0], in[1]).to(in[0].type()), in[0]);
      Elementwise.applyInPlace(function, target, masked, target, value, mask);
      return true;
    }
  }

  private void requireWritable(String function, Tensor x) {
    x.requireWritable(function);
    if (picks != null && picks.choice().isReleased()) {
      throw new IllegalStateException(
          function + ": the Scope in which the selection was made has ended; call at again");
    }
  }

  private static boolean varies(Shape shape, int axisFromEnd) {
    return shape.ndim() >= axisFromEnd && shape.get(-axisFromEnd) != 1;
  }

  private static Scattering.Places places(AdvancedIndex picks, Temporaries owner) {
    return new Scattering.Places(
        picks.slice(), picks.starts(owner), picks.place(), picks.finestStep(), picks.isOneMask());
  }

  private static Tensor asTensor(Object source, Tensor model, Temporaries owner) {
    return source instanceof Tensor tensor
        ? tensor
        : owner.filled(model, Shape.of(), (Scalar) source);
  }
}
