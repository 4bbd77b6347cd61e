package org.ndcl.internal.ops;

import java.util.List;
import java.util.Objects;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Argument;
import org.ndcl.internal.lazy.Call;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Planner.Lookup;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.tracking.Tracking;

/**
 * Applies a formula element by element: checks the devices, broadcasts, and chooses the result's
 * layout. An operand is a {@link Tensor} or a {@link Scalar}, and the formula sees each in its own
 * dtype.
 */
public final class Elementwise {
  private Elementwise() {}

  /** Precedes each write to a caller's array: refuses a read-only one, and tells any gradient. */
  public static void beginWrite(String function, Tensor target) {
    target.requireWritable(function);
    Tracking.noteWrite(target);
  }

  /** A result that is pending unless it is tiny. At least one operand is a tensor. */
  public static Tensor apply(
      String function, DType result, OpCost cost, Formula formula, Object... operands) {
    return apply(new Call(function, formula, Argument.allOf(operands)), result, cost);
  }

  public static Tensor apply(Call call, DType result, OpCost cost) {
    CommonShape common = CommonShape.of(call.function(), call.arguments());
    Layout layout = layoutFor(common.shape, call.arguments());
    return Planner.apply(call, cost, common.first.backend(), result, layout, common.usmType);
  }

  /**
   * As {@link #apply}, for a formula that also reads tables, which may be empty only if the result
   * is. It runs at once, and the result is in C order.
   */
  public static Tensor lookUp(
      String function, DType result, List<Tensor> tables, Lookup lookup, Object... operands) {
    CommonShape common = CommonShape.of(function, operands);
    UsmType usmType = common.usmType;
    for (Tensor table : tables) {
      Devices.requireSame(function, table, common.first);
      usmType = Promotion.promote(usmType, table.usmType());
    }
    Layout layout = Layout.contiguous(common.shape, Order.C);
    try (BroadcastOperands broadcast = new BroadcastOperands(function, common.shape, operands)) {
      return Tensor.allocate(common.first.backend(), result, layout, usmType)
          .initialize(fresh -> Planner.lookUp(fresh, tables, lookup, broadcast.arguments));
    }
  }

  public static void applyInPlace(
      String function, Tensor target, Formula formula, Object... operands) {
    beginWrite(function, target);
    for (Object operand : operands) {
      if (operand instanceof Tensor tensor) {
        Devices.requireSame(function, target, tensor);
      }
    }
    try (BroadcastOperands broadcast = new BroadcastOperands(function, target.shape(), operands)) {
      Planner.write(target, new Call(function, formula, broadcast.arguments));
    }
  }

  /**
   * As {@link #apply}, for a formula that gets each element's index in C order, and then the
   * scalars.
   */
  public static Tensor generate(
      String function,
      Backend device,
      UsmType usmType,
      DType result,
      Shape shape,
      Formula formula,
      Scalar... scalars) {
    Layout layout = Layout.contiguous(shape, Order.C);
    Argument[] arguments = new Argument[scalars.length + 1];
    arguments[0] = new Argument.Positions(layout);
    for (int i = 0; i < scalars.length; i++) {
      arguments[i + 1] = new Argument.Parameter(scalars[i]);
    }
    Call call = new Call(function, formula, arguments);
    return Planner.apply(call, OpCost.CHEAP, device, result, layout, usmType);
  }

  /** The order that all operands of the full shape share, or else C order, as in NumPy. */
  public static Layout layoutFor(Shape shape, Object[] operands) {
    Layout shared = null;
    for (Object operand : operands) {
      if (operand instanceof Tensor tensor && tensor.layout().isPlain(shape)) {
        return tensor.layout();
      }
      if (shape.ndim() > 1
          && operand instanceof Tensor tensor
          && tensor.shape().equals(shape)
          && !tensor.layout().repeatsElements()) {
        Layout own = tensor.layout().forCopy(Order.K);
        if (shared != null && !shared.stepsLike(own)) {
          return Layout.contiguous(shape, Order.C);
        }
        shared = own;
      }
    }
    return shared != null ? shared : Layout.contiguous(shape, Order.C);
  }

  /** The first tensor among some operands, and the broadcast shape and promoted USM type of all. */
  public record CommonShape(Tensor first, Shape shape, UsmType usmType) {
    @SuppressWarnings("ReferenceEquality") // Results share their operands' shape objects.
    public static CommonShape of(String function, Object[] operands) {
      Tensor first = null;
      Shape shape = Layout.SCALAR.shape();
      UsmType usmType = UsmType.HOST;
      for (Object operand : operands) {
        if (operand instanceof Tensor tensor) {
          if (first == null) {
            first = tensor;
            shape = tensor.shape();
          } else {
            if (tensor.shape() != shape) {
              shape = Broadcasting.shape(function, shape, tensor.shape());
            }
            Devices.requireSame(function, first, tensor);
          }
          usmType = Promotion.promote(usmType, tensor.usmType());
        }
      }
      return new CommonShape(Objects.requireNonNull(first), shape, usmType);
    }
  }

  /** The operands, with a view in the common shape for each tensor that has another. */
  private static final class BroadcastOperands implements AutoCloseable {
    final Argument[] arguments;
    private final Object[] operands;

    BroadcastOperands(String function, Shape shape, Object[] operands) {
      this.operands = operands;
      this.arguments = Argument.allOf(operands);
      try {
        for (int i = 0; i < arguments.length; i++) {
          if (arguments[i] instanceof Tensor tensor && !tensor.shape().equals(shape)) {
            arguments[i] = tensor.view(Broadcasting.stretch(function, tensor.layout(), shape));
          }
        }
      } catch (RuntimeException e) {
        close();
        throw e;
      }
    }

    @Override
    public void close() {
      for (int i = 0; i < arguments.length; i++) {
        if (arguments[i] instanceof Tensor view && view != operands[i]) {
          view.close();
        }
      }
    }
  }
}
