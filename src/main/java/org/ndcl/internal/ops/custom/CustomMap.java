package org.ndcl.internal.ops.custom;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.ndcl.core.DType;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.PrimitiveCall;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.opencl.OpenClBackend;
import org.ndcl.internal.opencl.UserFunction;
import org.ndcl.internal.opencl.UserSource;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.Operands;
import org.ndcl.internal.tracking.Tracking;

/** A user's element-wise function: checks, conversion and broadcasting of its operands. */
public final class CustomMap {
  private final UserSource source;
  private final String name;
  private final DType result;
  private final List<DType> parameters;
  private final UserFunction function;

  public CustomMap(String text, String name, DType result, DType... parameters) {
    this.source = new UserSource(text, name);
    this.name = name;
    this.result = Objects.requireNonNull(result, "CustomKernel: the result's dtype is null");
    this.parameters = List.of(parameters);
    if (parameters.length == 0 || parameters.length > UserFunction.MAX_PARAMETERS) {
      throw new IllegalArgumentException(
          name
              + ": "
              + parameters.length
              + " parameters; give the result's dtype, and then those of 1 to "
              + UserFunction.MAX_PARAMETERS
              + " parameters");
    }
    this.function = new UserFunction(source, result, this.parameters);
  }

  /** Each argument is a public array, a boxed scalar or Java data. */
  public Tensor apply(Object... arguments) {
    if (arguments.length != parameters.size()) {
      throw new IllegalArgumentException(
          name + ": " + arguments.length + " operands for the parameters " + parameters);
    }
    try (Operands operands = Operands.of(name, arguments)) {
      Object[] bound = new Object[arguments.length];
      for (int i = 0; i < bound.length; i++) {
        requireSameKind(operands, i);
        bound[i] = operands.as(i, parameters.get(i));
        if (bound[i] instanceof Tensor array) {
          Tracking.refuse(array);
        }
      }
      Elementwise.CommonShape common = Elementwise.CommonShape.of(name, bound);
      OpenClBackend device = source.requireDevice(common.first().backend());
      Layout layout = Elementwise.layoutFor(common.shape(), bound);
      Tensor fresh = Tensor.allocate(device, result, layout, common.usmType());
      return fresh.size() == 0 ? fresh : fresh.initialize(target -> fill(device, target, bound));
    }
  }

  private void requireSameKind(Operands operands, int index) {
    DType wanted = parameters.get(index);
    Object operand = operands.get(index);
    if (operand instanceof Tensor array) {
      if (!Promotion.isSameKind(array.dtype(), wanted)) {
        throw operands.error(
            "operand "
                + index
                + " is "
                + array.dtype()
                + ", and its parameter is "
                + wanted
                + ", an earlier kind; convert it with astype");
      }
    } else if (!suits(name, operand, wanted)) {
      throw operands.error(
          "operand "
              + index
              + " is the scalar "
              + operand
              + ", and its parameter is "
              + wanted
              + ", an earlier kind; pass a scalar of that kind");
    }
  }

  /** Whether an in-place operator on the dtype would take a scalar of this kind. */
  static boolean suits(String function, Object scalar, DType dtype) {
    DType promoted = Promotion.withScalar(dtype, JavaScalars.requireType(function, scalar));
    return Promotion.isSameKind(promoted, dtype);
  }

  private void fill(OpenClBackend device, Tensor target, Object[] operands) {
    try (Temporaries made = new Temporaries()) {
      List<Tensor> arrays = new ArrayList<>(List.of(target));
      for (int i = 0; i < operands.length; i++) {
        if (operands[i] instanceof Tensor array) {
          Tensor distinct = made.view(array, array.layout().withoutRepeats());
          Tensor converted = made.as(distinct, parameters.get(i));
          arrays.add(
              made.view(converted, Broadcasting.stretch(name, converted.layout(), target.shape())));
        }
      }
      if (!function.fits(nestOf(arrays))) {
        // Copies in the result's layout need only one loop.
        for (int i = 1; i < arrays.size(); i++) {
          Tensor array = arrays.get(i);
          arrays.set(
              i, made.own(Planner.copy(array, array.dtype(), target.layout(), array.usmType())));
        }
      }
      LoopNest nest = nestOf(arrays);
      PrimitiveCall.run(
          PrimitiveCall.NEVER_IN_JAVA,
          (primitives, inMemory) -> function.run(device, nest, inMemory, List.of(operands)),
          arrays.toArray(Tensor[]::new));
    }
  }

  private static LoopNest nestOf(List<Tensor> arrays) {
    return LoopNest.of(arrays.stream().map(Tensor::layout).toArray(Layout[]::new));
  }
}
