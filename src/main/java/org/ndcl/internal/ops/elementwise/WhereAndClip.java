package org.ndcl.internal.ops.elementwise;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Cacheable;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Integers;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.PerDType;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.ElementFunction.Binding;

/**
 * {@code where}, {@code clip}, {@code minimum} and {@code maximum}: each selects one of its
 * operands.
 */
public final class WhereAndClip {
  private static final Formula SMALLER = Formulas.of(Op.MINIMUM);
  private static final Formula LARGER = Formulas.of(Op.MAXIMUM);
  private static final PerDType<Formula> CHOICE =
      new PerDType<>(
          type ->
              (Formula & Cacheable)
                  x -> select(x[0].to(DType.BOOL).real(), x[1].to(type), x[2].to(type)));

  public static final ElementFunction MINIMUM =
      ElementFunction.of("minimum", TypeRule.ANY, OpCost.CHEAP, SMALLER);
  public static final ElementFunction MAXIMUM =
      ElementFunction.of("maximum", TypeRule.ANY, OpCost.CHEAP, LARGER);
  public static final ElementFunction FMIN = skippingNan("fmin", SMALLER);
  public static final ElementFunction FMAX = skippingNan("fmax", LARGER);
  public static final ElementFunction WHERE =
      ElementFunction.byTypes("where", WhereAndClip::bindWhere);

  private static final ElementFunction CLIP_NEITHER = clipping(Planner.IDENTITY);
  private static final ElementFunction CLIP_BELOW = clipping(LARGER, -1);
  private static final ElementFunction CLIP_ABOVE = clipping(SMALLER, 1);
  private static final ElementFunction CLIP_BOTH =
      clipping(x -> SMALLER.apply(LARGER.apply(x[0], x[1]), x[2]), -1, 1);

  private WhereAndClip() {}

  public static Tensor clip(Tensor x, @Nullable Object min, @Nullable Object max) {
    if (min == null) {
      return max == null ? CLIP_NEITHER.apply(x) : CLIP_ABOVE.apply(x, max);
    }
    return max == null ? CLIP_BELOW.apply(x, min) : CLIP_BOTH.apply(x, min, max);
  }

  /**
   * A form of {@code clip}. Each side is -1 for a lower bound or 1 for an upper one; a scalar bound
   * beyond the integer type's range on that side is clamped to it.
   */
  private static ElementFunction clipping(Formula formula, int... sides) {
    PerDType<Formula> typed = Formulas.inEach(formula);
    return ElementFunction.byTypes(
        "clip",
        operands -> {
          DType type = operands.commonType();
          Object[] bound = new Object[sides.length + 1];
          bound[0] = operands.get(0);
          for (int i = 1; i < bound.length; i++) {
            int side = sides[i - 1];
            bound[i] =
                JavaScalars.overflow(operands.get(i), type) == side
                    ? new Scalar(type, side < 0 ? Integers.min(type) : Integers.max(type), 0)
                    : operands.as(i, type);
          }
          return new Binding(type, OpCost.CHEAP, typed.get(type), bound);
        });
  }

  /** NumPy's {@code select}: for each element, the choice of the first condition that holds. */
  public static Tensor firstChoice(List<Tensor> conditions, List<?> choices, Object otherwise) {
    int count = conditions.size();
    if (count == 0 || count != choices.size()) {
      throw new IllegalArgumentException(
          "select: got "
              + count
              + " conditions and "
              + choices.size()
              + " choices; give one choice for each condition, and at least one");
    }
    List<Object> all = new ArrayList<>(conditions);
    all.addAll(choices);
    all.add(otherwise);
    try (Operands operands = Operands.of("select", all.toArray());
        Temporaries temporaries = new Temporaries()) {
      DType type = operands.commonType(count, DType.BOOL);
      Object result = operands.as(2 * count, type);
      for (int i = count - 1; i >= 0; i--) {
        Tensor condition = conditions.get(i);
        if (condition.dtype() != DType.BOOL) {
          throw operands.error(
              "condition " + i + " is " + condition.dtype() + "; convert it with astype(BOOL)");
        }
        Object choice = operands.as(count + i, type);
        result =
            temporaries.own(
                Elementwise.apply(
                    "select", type, OpCost.CHEAP, CHOICE.get(type), condition, choice, result));
      }
      return Temporaries.keep((Tensor) result);
    }
  }

  private static ElementFunction skippingNan(String name, Formula extreme) {
    Formula formula =
        x ->
            select(
                FloatingPoint.isnan(x[1]),
                x[0],
                select(FloatingPoint.isnan(x[0]), x[1], extreme.apply(x)));
    return ElementFunction.of(name, TypeRule.ANY, OpCost.CHEAP, formula);
  }

  private static Binding bindWhere(Operands operands) {
    DType type = operands.commonType(1, DType.BOOL);
    return new Binding(
        type,
        OpCost.CHEAP,
        CHOICE.get(type),
        operands.as(0, DType.BOOL),
        operands.as(1, type),
        operands.as(2, type));
  }

  public static Value select(Term condition, Value ifTrue, Value ifFalse) {
    Term real = condition.select(ifTrue.real(), ifFalse.real());
    return ifTrue.isComplex()
        ? Value.complex(real, condition.select(ifTrue.imag(), ifFalse.imag()))
        : Value.of(real);
  }
}
