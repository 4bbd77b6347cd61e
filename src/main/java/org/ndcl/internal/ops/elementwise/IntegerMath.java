package org.ndcl.internal.ops.elementwise;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.PerDType;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.OpCost;

/** Functions of the magnitudes of integers: common divisors and multiples, and counts of bits. */
public final class IntegerMath {
  public static final ElementFunction GCD =
      ElementFunction.of(
          "gcd",
          TypeRule.AS_INTEGERS,
          OpCost.COSTLY,
          x -> Value.of(size(x[0]).apply(Op.GCD, size(x[1]))));
  public static final ElementFunction LCM =
      ElementFunction.of("lcm", TypeRule.AS_INTEGERS, OpCost.COSTLY, IntegerMath::lcm);

  private static final PerDType<Formula> BIT_COUNT = Formulas.inEach(IntegerMath::bitCount);

  public static final ElementFunction BITWISE_COUNT =
      ElementFunction.byTypes(
          "bitwiseCount",
          operands -> {
            DType type = TypeRule.AS_INTEGERS.resolve(operands);
            return new ElementFunction.Binding(
                DType.UINT8, OpCost.MODERATE, BIT_COUNT.get(type), operands.as(type));
          });

  private IntegerMath() {}

  /** The magnitude as an unsigned integer, which holds that of the lowest signed one too. */
  private static Term size(Value x) {
    return Arithmetic.abs(x).to(Kind.bitsType(x.type()));
  }

  private static Value lcm(Value... x) {
    Term one = size(x[0]);
    Term other = size(x[1]);
    return Value.of(one.over(one.apply(Op.GCD, other)).times(other));
  }

  /** Adds neighbouring fields of 1, 2, 4 and more bits, until one field is left. */
  private static Value bitCount(Value... x) {
    Term fields = size(x[0]);
    for (int width = 1; width < Byte.SIZE * fields.type().itemSize(); width *= 2) {
      long alternate = Long.divideUnsigned(-1, (1L << width) + 1);
      Term mask = fields.constant(Scalar.ofInteger(alternate, true, fields.type()));
      fields = fields.and(mask).plus(fields.shiftRight(width).and(mask));
    }
    return Value.of(fields);
  }
}
