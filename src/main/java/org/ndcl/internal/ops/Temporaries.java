package org.ndcl.internal.ops;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Argument;
import org.ndcl.internal.lazy.Call;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.lazy.Transfers;

/**
 * Owns a function's intermediate tensors, and releases them together, also after a failure. A new
 * tensor takes its device and USM type from the {@code prototype} argument.
 */
public final class Temporaries implements AutoCloseable {
  private final List<Tensor> tensors = new ArrayList<>(4);

  public Tensor own(Tensor temporary) {
    tensors.add(temporary);
    return temporary;
  }

  /** A new reference to a temporary, which stays valid after the temporary is released. */
  public static Tensor keep(Tensor temporary) {
    return temporary.view(temporary.layout());
  }

  public static List<Tensor> keep(List<Tensor> temporaries) {
    List<Tensor> kept = new ArrayList<>(temporaries.size());
    for (Tensor temporary : temporaries) {
      kept.add(keep(temporary));
    }
    return kept;
  }

  public Tensor view(Tensor x, Layout layout) {
    return own(x.view(layout));
  }

  /** The elements in C order under another shape: a view where possible. */
  public Tensor reshape(Tensor x, long... dimensions) {
    return own(Views.reshape(x, dimensions));
  }

  /** The elements from {@code start} up to {@code stop} of one axis. Both lie within it. */
  public Tensor slice(Tensor x, int axis, long start, long stop) {
    Layout whole = x.layout();
    long offset = whole.offset() + (start < stop ? start * whole.stride(axis) : 0);
    return view(x, new Layout(whole.shape().with(axis, stop - start), whole.strides(), offset));
  }

  /** A 0-d view of one element of a vector. */
  public Tensor element(Tensor vector, long index) {
    return view(
        vector,
        Layout.SCALAR.movedTo(vector.layout().offset() + index * vector.layout().stride(0)));
  }

  /** The tensor itself if it has the dtype and is contiguous in C order, and otherwise a copy. */
  public Tensor dense(Tensor x, DType dtype) {
    return x.dtype() == dtype && x.layout().isContiguous(Order.C)
        ? x
        : own(Copying.dense(x, dtype));
  }

  /** The tensor itself if it has the dtype, and otherwise a conversion that can be fused. */
  public Tensor as(Tensor x, DType dtype) {
    return x.dtype() == dtype
        ? x
        : own(Elementwise.apply("astype", dtype, OpCost.CHEAP, Planner.IDENTITY, x));
  }

  /** The tensor itself if it is on the device, and otherwise a copy there. */
  public Tensor on(Tensor x, Backend device) {
    return x.backend() == device
        ? x
        : own(
            Transfers.copy(
                x, device, x.dtype(), Layout.contiguous(x.shape(), Order.C), x.usmType()));
  }

  /** An uninitialised array in C order. */
  public Tensor allocate(Tensor prototype, DType dtype, Shape shape) {
    return own(
        Tensor.allocate(
            prototype.backend(), dtype, Layout.contiguous(shape, Order.C), prototype.usmType()));
  }

  /** An array with one value in every element. */
  public Tensor filled(Tensor prototype, Shape shape, Scalar value) {
    return Planner.filled(allocate(prototype, value.type(), shape), value);
  }

  /** An element-wise function of real operands that is about as cheap as an addition. */
  public Tensor derive(
      String function, DType dtype, Function<Term[], Term> formula, Object... operands) {
    return own(Elementwise.apply(function, dtype, OpCost.CHEAP, new OfReals(formula), operands));
  }

  private record OfReals(Function<Term[], Term> formula) implements Formula {
    @Override
    public Value apply(Value... arguments) {
      Term[] terms = new Term[arguments.length];
      for (int i = 0; i < terms.length; i++) {
        terms[i] = arguments[i].real();
      }
      return Value.of(formula.apply(terms));
    }
  }

  /**
   * An INT64 array, which can be fused, of the memory position, in elements, of each element of a
   * layout.
   */
  public Tensor positions(Tensor prototype, Layout layout) {
    Call call = new Call("positions", Planner.IDENTITY, new Argument.Positions(layout));
    return own(
        Planner.apply(
            call,
            OpCost.CHEAP,
            prototype.backend(),
            DType.INT64,
            Layout.contiguous(layout.shape(), Order.C),
            prototype.usmType()));
  }

  /** An INT64 vector, which can be fused: 0, 1, 2 and so on. */
  public Tensor counting(Tensor prototype, long length) {
    return positions(prototype, Layout.contiguous(Shape.of(length), Order.C));
  }

  @Override
  public void close() {
    for (int i = 0; i < tensors.size(); i++) {
      tensors.get(i).close();
    }
  }
}
