package org.ndcl.internal.ops.elementwise;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.elementwise.ElementFunction.Binding;

/**
 * Many real functions of two arrays in one kernel, where a selector picks one for each element.
 * Nesting {@code where} would do the same, but passes the bounds on fusion after three functions.
 */
public final class FunctionSelector {
  private static final List<Class<?>> FAMILIES =
      List.of(
          Arithmetic.class,
          WhereAndClip.class,
          Comparisons.class,
          Exponentials.class,
          FloatingPoint.class,
          Logic.class,
          Powers.class,
          Rounding.class,
          SpecialFunctions.class,
          Trigonometry.class);

  private final Tensor left;
  private final Tensor right;
  private final List<Binding> bindings = new ArrayList<>();

  /** Takes empty arrays of the operands' dtypes, in which {@code pow} finds nothing to refuse. */
  public FunctionSelector(Tensor left, Tensor right) {
    this.left = left;
    this.right = right;
  }

  /** Gives the function the next number, and returns the dtype of its result. */
  public DType add(String name, int arity) {
    Object[] arguments = arity == 1 ? new Object[] {left} : new Object[] {left, right};
    try (Operands operands = Operands.of(name, arguments)) {
      Binding binding = find(name).bind(operands);
      bindings.add(binding);
      return binding.result;
    }
  }

  public Tensor run(Tensor selector, Tensor a, Tensor b, DType commonType) {
    return Elementwise.apply(
        "selected", commonType, OpCost.COSTLY, x -> select(x, commonType), selector, a, b);
  }

  private Value select(Value[] x, DType commonType) {
    Term selector = x[0].real();
    Term selected = selector.to(commonType);
    for (int i = 0; i < bindings.size(); i++) {
      Binding binding = bindings.get(i);
      Value[] arguments = Stream.of(binding.operands).map(o -> value(o, x)).toArray(Value[]::new);
      Term result = binding.formula.apply(arguments).to(binding.result).to(commonType).real();
      selected = selector.isEqual(selector.constant(i)).select(result, selected);
    }
    return Value.of(selected);
  }

  private Value value(Object operand, Value[] x) {
    if (operand instanceof Scalar scalar) {
      return Value.of(x[0].real().constant(scalar));
    }
    return operand.equals(left) ? x[1] : x[2];
  }

  private ElementFunction find(String name) {
    return switch (name) {
      case "isclose" -> Comparisons.closeness(name, 1e-5, 1e-8, false);
      case "nanToNum" -> FloatingPoint.nanToNum(left.dtype(), 0);
      default -> named(name);
    };
  }

  static ElementFunction named(String name) {
    return FAMILIES.stream()
        .flatMap(family -> Stream.of(family.getDeclaredFields()))
        .filter(field -> field.getType() == ElementFunction.class)
        .map(FunctionSelector::read)
        .filter(function -> function.name().equals(name))
        .findAny()
        .orElseThrow();
  }

  private static ElementFunction read(Field constant) {
    try {
      constant.setAccessible(true);
      return (ElementFunction) constant.get(null);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
