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
  private final @Nullable AdvancedIndex index;

  private WriteSelection(Layout view, @Nullable AdvancedIndex index) {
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
    AdvancedIndex index = AdvancedIndex.of("at", x, indices, true);
    ScopeState.adopt(index.startsOrMask());
    return new WriteSelection(index.view(), index);
  }

  static WriteSelection ofElement(long position) {
    return new WriteSelection(Layout.SCALAR.movedTo(position), null);
  }

  public void set(Tensor x, Object value) {
    if (index == null) {
      Indexing.set(x, view, value);
      return;
    }
    requireWritable("set", x);
    try (Temporaries temporaries = new Temporaries()) {
      Object source = Indexing.source("set", x, value, temporaries);
      if (!tryThroughMask("set", x, index, source, SECOND)
          && !(source instanceof Tensor values && Packing.trySet(x, index, values))) {
        Scattering.set("set", x, places(index, temporaries), asTensor(source, x, temporaries));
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
      if (index == null) {
        Elementwise.applyInPlace(name, target, binding.formula, binding.operands);
      } else if (!tryThroughMask(name, x, index, source, binding.formula)) {
        Tensor values = temporaries.as(asTensor(source, x, temporaries), binding.result);
        Scattering.combine(name, x, places(index, temporaries), values, binding.formula);
      }
    }
  }

  /**
   * Writes as an element-wise {@code where} over all slices, which counts nothing and waits for
   * nothing. Returns false unless the index has one mask and every selected slice gets the same
   * values.
   */
  private static boolean tryThroughMask(
      String function, Tensor x, AdvancedIndex index, Object source, Formula formula) {
    Shape once = index.isOneMask() ? index.slice().shape().insert(index.place(), 1) : null;
    if (once == null
        || (source instanceof Tensor values
            && varies(values.shape(), once.ndim() - index.place()))) {
      return false;
    }
    try (Temporaries temporaries = new Temporaries()) {
      Object value = source;
      if (source instanceof Tensor values) {
        Layout stretched = Broadcasting.stretchOrDropLeading(function, values.layout(), once);
        Layout slice = Rearranging.drop(stretched, 1L << index.place());
        value = temporaries.view(values, Rearranging.insert(slice, index.indexedAxes()));
      }
      long otherAxes = AxisLists.range(0, index.view().ndim()) & ~index.indexedAxes();
      Tensor mask =
          temporaries.view(
              index.startsOrMask(), Rearranging.insert(index.startsOrMask().layout(), otherAxes));
      Tensor target = temporaries.view(x, index.view());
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
    if (index != null && index.startsOrMask().isReleased()) {
      throw new IllegalStateException(
          function + ": the Scope in which the selection was made has ended; call at again");
    }
  }

  private static boolean varies(Shape shape, int axisFromEnd) {
    return shape.ndim() >= axisFromEnd && shape.get(-axisFromEnd) != 1;
  }

  private static Scattering.Places places(AdvancedIndex index, Temporaries owner) {
    return new Scattering.Places(
        index.slice(), index.starts(owner), index.place(), index.finestStep(), index.isOneMask());
  }

  private static Tensor asTensor(Object source, Tensor prototype, Temporaries owner) {
    return source instanceof Tensor tensor
        ? tensor
        : owner.filled(prototype, Shape.of(), (Scalar) source);
  }
}
