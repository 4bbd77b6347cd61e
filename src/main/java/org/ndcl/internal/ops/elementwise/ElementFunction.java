package org.ndcl.internal.ops.elementwise;

import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.PerDType;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Promotion;

/** An element-wise function: its name, and how it turns operands into a typed formula. */
public final class ElementFunction {
  /** One call, with its types settled. The operands are tensors and launch parameters. */
  public static final class Binding {
    public final DType result;
    final OpCost cost;
    public final Formula formula;
    public final Object[] operands;

    Binding(DType result, OpCost cost, Formula formula, Object... operands) {
      this.result = result;
      this.cost = cost;
      this.formula = formula;
      this.operands = operands;
    }
  }

  private final String name;
  private final String inPlaceName;
  private final Function<Operands, Binding> binder;

  ElementFunction(String name, Function<Operands, Binding> binder) {
    this.name = name;
    this.inPlaceName = name.concat("InPlace");
    this.binder = binder;
  }

  /** A function whose result has the type that it works in. */
  static ElementFunction of(String name, TypeRule typeRule, OpCost cost, Formula formula) {
    return of(name, typeRule, UnaryOperator.identity(), cost, formula);
  }

  static ElementFunction of(
      String name, TypeRule typeRule, UnaryOperator<DType> result, OpCost cost, Formula formula) {
    PerDType<Formula> typed = Formulas.inEach(formula);
    return new ElementFunction(
        name,
        operands -> {
          DType type = typeRule.resolve(operands);
          return new Binding(result.apply(type), cost, typed.get(type), operands.as(type));
        });
  }

  static ElementFunction transcendental(String name, Op real, UnaryOperator<Value> complex) {
    return of(name, TypeRule.AS_FLOATING, OpCost.COSTLY, Formulas.unary(real, complex));
  }

  static ElementFunction predicate(String name, TypeRule typeRule, Formula formula) {
    return of(name, typeRule, type -> DType.BOOL, OpCost.CHEAP, formula);
  }

  public String name() {
    return name;
  }

  public Binding bind(Operands operands) {
    return binder.apply(operands);
  }

  /**
   * This function, marked costly for complex operands because its complex form is transcendental.
   * Such results differ in the last bits between Java and the kernels, so broadcasting must not
   * fuse them into a larger kernel call.
   */
  ElementFunction costlyIfComplex() {
    return new ElementFunction(
        name,
        operands -> {
          Binding bound = binder.apply(operands);
          return Kind.isComplex(operands.commonType())
              ? new Binding(bound.result, OpCost.COSTLY, bound.formula, bound.operands)
              : bound;
        });
  }

  /** Each argument is a tensor, a public array, a boxed scalar or Java data. */
  public Tensor apply(Object... arguments) {
    try (Operands operands = Operands.of(name, arguments)) {
      Binding binding = bind(operands);
      return Elementwise.apply(
          name, binding.result, binding.cost, binding.formula, binding.operands);
    }
  }

  public void applyInPlace(Tensor target, Object other) {
    try (Operands operands = Operands.of(inPlaceName, target, other)) {
      Binding binding = bindInPlace(operands, target.dtype());
      Elementwise.applyInPlace(operands.function(), target, binding.formula, binding.operands);
    }
  }

  /**
   * As {@link #bind}, and checks that the first operand, of the given dtype, can hold the result.
   */
  public Binding bindInPlace(Operands operands, DType target) {
    Binding binding = bind(operands);
    if (!Promotion.isSameKind(binding.result, target)) {
      throw operands.error(
          operands.describe()
              + " give "
              + binding.result
              + ", which an array of "
              + target
              + " cannot hold; call Nd."
              + name
              + " for a new array");
    }
    return binding;
  }
}
