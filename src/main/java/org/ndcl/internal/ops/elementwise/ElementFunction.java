package org.ndcl.internal.ops.elementwise;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.PerDType;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Argument;
import org.ndcl.internal.lazy.Call;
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

  /** Settles the types of a call. */
  interface Binder {
    Binding bind(Operands operands);
  }

  /** The type of a result, given the one that its function works in. */
  private enum ResultType {
    SAME,
    REAL,
    BOOL;

    DType of(DType working) {
      return this == SAME ? working : this == REAL ? Kind.part(working) : DType.BOOL;
    }
  }

  /** Converts all operands to the one type that a rule chooses. */
  private record ByRule(TypeRule rule, ResultType result, OpCost cost, PerDType<Formula> formulas)
      implements Binder {
    @Override
    public Binding bind(Operands operands) {
      DType type = rule.resolve(operands);
      return new Binding(result.of(type), cost, formulas.get(type), operands.as(type));
    }
  }

  private final String name;
  private final String inPlaceName;
  private final Binder binder;
  private final boolean isCostlyIfComplex;

  /** Null if the binder looks at values. */
  private final @Nullable DispatchCache cache;

  /** A function that is bound anew for each call. */
  ElementFunction(String name, Binder binder) {
    this(name, binder, false, null);
  }

  private ElementFunction(
      String name, Binder binder, boolean isCostlyIfComplex, @Nullable DispatchCache cache) {
    this.name = name;
    this.inPlaceName = name.concat("InPlace");
    this.binder = binder;
    this.isCostlyIfComplex = isCostlyIfComplex;
    this.cache = cache;
  }

  /**
   * A function whose binder converts each scalar in its place, and looks only at the operands'
   * types and at whether an integer overflows.
   */
  static ElementFunction byTypes(String name, Binder binder) {
    return new ElementFunction(name, binder, false, new DispatchCache());
  }

  /** A function whose result has the type that it works in. */
  static ElementFunction of(String name, TypeRule typeRule, OpCost cost, Formula formula) {
    return of(name, typeRule, ResultType.SAME, cost, formula);
  }

  /** A cheap function of numbers, whose result has their common type. */
  public static ElementFunction ofNumbers(String name, Formula formula) {
    return of(name, TypeRule.AS_NUMBERS, OpCost.CHEAP, formula);
  }

  static ElementFunction transcendental(String name, Op op) {
    return of(name, TypeRule.AS_FLOATING, OpCost.COSTLY, Formulas.of(op));
  }

  static ElementFunction predicate(String name, TypeRule typeRule, Formula formula) {
    return of(name, typeRule, ResultType.BOOL, OpCost.CHEAP, formula);
  }

  /** A function of any dtype, which gives a complex number's result the type of its parts. */
  static ElementFunction realValued(String name, Formula formula) {
    return of(name, TypeRule.ANY, ResultType.REAL, OpCost.CHEAP, formula);
  }

  private static ElementFunction of(
      String name, TypeRule typeRule, ResultType result, OpCost cost, Formula formula) {
    return byTypes(name, new ByRule(typeRule, result, cost, Formulas.inEach(formula)));
  }

  public String name() {
    return name;
  }

  public Binding bind(Operands operands) {
    Binding bound = binder.bind(operands);
    return isCostlyIfComplex && Kind.isComplex(operands.commonType())
        ? new Binding(bound.result, OpCost.COSTLY, bound.formula, bound.operands)
        : bound;
  }

  /**
   * This function, marked costly for complex operands because its complex form is transcendental.
   */
  ElementFunction costlyIfComplex() {
    return new ElementFunction(name, binder, true, cache == null ? null : new DispatchCache());
  }

  /** Each operand is a tensor, a public array, a boxed scalar or Java data. */
  public Tensor apply(Object... given) {
    Argument[] arguments = new Argument[given.length];
    Binding known = cache == null ? null : cache.find(name, given, arguments);
    return known == null
        ? bindAndApply(given)
        : Elementwise.apply(new Call(name, known.formula, arguments), known.result, known.cost);
  }

  public void applyInPlace(Tensor target, Object other) {
    Object[] given = {target, other};
    Argument[] arguments = new Argument[given.length];
    Binding known = cache == null ? null : cache.find(inPlaceName, given, arguments);
    if (known != null && Promotion.isSameKind(known.result, target.dtype())) {
      Elementwise.applyInPlace(inPlaceName, target, known.formula, (Object[]) arguments);
      return;
    }
    try (Operands operands = Operands.of(inPlaceName, given)) {
      Binding binding = bindInPlace(operands, target.dtype());
      remember(operands, given, binding);
      Elementwise.applyInPlace(inPlaceName, target, binding.formula, binding.operands);
    }
  }

  private Tensor bindAndApply(Object[] given) {
    try (Operands operands = Operands.of(name, given)) {
      Binding binding = bind(operands);
      remember(operands, given, binding);
      return Elementwise.apply(
          name, binding.result, binding.cost, binding.formula, binding.operands);
    }
  }

  private void remember(Operands operands, Object[] given, Binding binding) {
    if (cache != null && !operands.hasOverflow()) {
      cache.add(given, binding);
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
