package org.ndcl.internal.ops.index;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.jvm.index.IndexedCopy;
import org.ndcl.internal.jvm.index.IndexedCopy.Side;
import org.ndcl.internal.jvm.index.Indices;
import org.ndcl.internal.jvm.index.IntegerIndices;
import org.ndcl.internal.jvm.index.MaskBits;
import org.ndcl.internal.jvm.index.MaskIndices;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.layout.Reshaping;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.memory.HeapArray;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.HostCall;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;

/**
 * Gathers and scatters as Java loops, which a CPU uses at every size. The work is scalar and bound
 * by memory, so a kernel is no quicker, and it would need further passes to check the indices and
 * to count a mask.
 */
public final class JavaIndexing {
  private JavaIndexing() {}

  /** Whether Java loops can update an array by an operation, or overwrite it if that is null. */
  public static boolean canWrite(Tensor x, @Nullable Op operation) {
    return (operation == null || IndexedCopy.supports(operation, x.dtype()))
        && HostCall.canReach(x);
  }

  /**
   * Updates elements of a new vector, for which {@link #canWrite} holds. The indices are in range,
   * and may count from the end. The values are a {@link Scalar} or a tensor.
   */
  public static void scatter(
      String function, Tensor vector, Tensor indices, Object values, @Nullable Op operation) {
    try (Temporaries temporaries = new Temporaries();
        HostCall call = new HostCall(vector)) {
      Indices places = open(indices, vector.size(), vector.layout().stride(0), call);
      SelectedSlices elements = new SelectedSlices(vector.layout(), 1, 0);
      scatter(function, vector, elements, places, values, operation, call, temporaries);
    }
  }

  /** An array of integers, as indices on an axis. */
  public static IntegerIndices open(Tensor integers, long length, long stride, HostCall call) {
    return new IntegerIndices(
        call.open(integers), integers.dtype(), integers.layout(), length, stride);
  }

  /** Whether {@link #selectedBy} can read a mask. */
  static boolean canRead(Tensor mask) {
    return mask.size() <= MaskBits.MAX_FLAGS && HostCall.canReach(mask);
  }

  /** The offsets of the elements of a layout at which a mask of its shape is true. */
  static Indices selectedBy(Tensor mask, Layout layout, HostCall call, Temporaries owner) {
    Tensor flags = mask.ndim() == 1 ? mask : owner.dense(mask, DType.BOOL);
    long step = mask.ndim() == 1 ? mask.layout().stride(0) : 1;
    MaskBits bits = new MaskBits(call.open(flags), flags.layout().offset(), step, flags.size());
    return new MaskIndices(bits, layout);
  }

  /** The indices' offsets as a new INT64 array. */
  static Tensor offsets(Tensor prototype, Indices indices, HostCall call) {
    Tensor offsets = allocate(prototype, DType.INT64, indices.shape());
    try {
      if (offsets.size() > 0) {
        indices.writeOffsets(call.open(offsets));
      }
      return offsets;
    } catch (RuntimeException e) {
      offsets.close();
      throw e;
    }
  }

  /** Gathers one slice for each index. No index is checked if the result is empty. */
  static Tensor gather(
      String function,
      Tensor x,
      Layout slice,
      int place,
      Indices indices,
      Tensor prototype,
      HostCall call) {
    Shape shape = shapeOfList(function, slice, place, indices.shape());
    Tensor result = allocate(prototype, x.dtype(), shape);
    try {
      if (shape.size() > 0) {
        Side array = new Side(call.open(x), slice);
        plan(x.dtype(), array, place, indices, call.open(result), result.layout()).gather();
      }
      return result;
    } catch (RuntimeException e) {
      result.close();
      throw e;
    }
  }

  /**
   * Updates one slice for each index. The indices are in range, and apart from the memory of {@code
   * x}. The values are a {@link Scalar} of its dtype, or a tensor.
   */
  static void scatter(
      String function,
      Tensor x,
      SelectedSlices slices,
      Indices indices,
      Object values,
      @Nullable Op operation,
      HostCall call,
      Temporaries owner) {
    Layout slice = slices.slice();
    Shape shape = shapeOfList(function, slice, slices.place(), indices.shape());
    Layout given = values instanceof Tensor tensor ? tensor.layout() : Layout.SCALAR;
    Layout layout = Broadcasting.stretchOrDropLeading(function, given, shape);
    if (shape.size() == 0) {
      return;
    }
    HostBytes memory;
    if (values instanceof Tensor tensor) {
      boolean isReadable =
          tensor.dtype() == x.dtype()
              && !Planner.mayShareMemory(tensor, x)
              && HostCall.canReach(tensor);
      Tensor list = isReadable ? tensor : owner.own(Copying.dense(tensor, x.dtype()));
      // A copy has other strides, so the spacing is tested last.
      layout = Broadcasting.stretchOrDropLeading(function, list.layout(), shape);
      if (!isEvenlySpaced(layout, slices.place(), indices.shape())) {
        list = owner.own(Copying.dense(owner.view(list, layout), x.dtype()));
        layout = list.layout();
      }
      memory = call.open(list);
    } else {
      memory = stored((Scalar) values);
    }
    Side array = new Side(call.openToUpdate(x), slice);
    plan(x.dtype(), array, slices.place(), indices, memory, layout)
        .scatter(operation, indices instanceof MaskIndices);
  }

  /** The shape of a gather's result, or of a scatter's values. */
  static Shape shapeOfList(String function, Layout slice, int place, Shape indices) {
    if (slice.ndim() == 0) {
      return indices;
    }
    Views.requireDimensions(function, slice.ndim() + indices.ndim());
    long[] lengths = new long[slice.ndim() + indices.ndim()];
    for (int axis = 0; axis < slice.ndim(); axis++) {
      lengths[axis < place ? axis : axis + indices.ndim()] = slice.shape().get(axis);
    }
    for (int axis = 0; axis < indices.ndim(); axis++) {
      lengths[place + axis] = indices.get(axis);
    }
    return Shape.of(lengths);
  }

  private static IndexedCopy plan(
      DType dtype, Side array, int place, Indices indices, HostBytes memory, Layout list) {
    int end = place + indices.shape().ndim();
    long spacing = 1;
    boolean hasInnerAxes = false;
    for (int axis = place; axis < list.ndim(); axis++) {
      if (list.shape().get(axis) > 1) {
        spacing = axis < end ? list.stride(axis) : spacing;
        hasInnerAxes |= axis >= end;
      }
    }
    Layout first =
        array.slice().ndim() == 0
            ? Layout.SCALAR.movedTo(list.offset())
            : Rearranging.drop(list, AxisLists.range(place, end));
    return new IndexedCopy(dtype, array, indices, new Side(memory, first), spacing, hasInnerAxes);
  }

  /** Whether one stride steps through the axes of a list that belong to the indices. */
  private static boolean isEvenlySpaced(Layout list, int place, Shape indices) {
    if (indices.ndim() <= 1) {
      return true;
    }
    Layout own = SelectedSlices.only(list, AxisLists.range(place, place + indices.ndim()));
    return Reshaping.view(own, Shape.of(indices.size()), Order.C) != null;
  }

  private static HostBytes stored(Scalar value) {
    HeapArray memory = HeapArray.of(value.type(), 1);
    int size = Kind.part(value.type()).itemSize();
    memory.putBits(0, size, value.real());
    if (Kind.isComplex(value.type())) {
      memory.putBits(size, size, value.imag());
    }
    return memory;
  }

  private static Tensor allocate(Tensor prototype, DType dtype, Shape shape) {
    return Tensor.allocate(
        prototype.backend(), dtype, Layout.contiguous(shape, Order.C), prototype.usmType());
  }
}
