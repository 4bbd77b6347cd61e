package org.ndcl.internal.ops.elementwise;

import static org.ndcl.internal.ir.math.Formulas.binary;
import static org.ndcl.internal.ops.elementwise.ElementFunction.transcendental;

import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.ir.math.PartMath;
import org.ndcl.internal.lazy.OpCost;

/** Exponentials, logarithms and the error function. */
public final class Exponentials {
  public static final ElementFunction EXP = transcendental("exp", Op.EXP);
  public static final ElementFunction EXP2 = transcendental("exp2", Op.EXP2);
  public static final ElementFunction EXPM1 = transcendental("expm1", Op.EXPM1);
  public static final ElementFunction LOG = transcendental("log", Op.LOG);
  public static final ElementFunction LOG2 = transcendental("log2", Op.LOG2);
  public static final ElementFunction LOG10 = transcendental("log10", Op.LOG10);
  public static final ElementFunction LOG1P = transcendental("log1p", Op.LOG1P);
  public static final ElementFunction LOGADDEXP =
      ElementFunction.of(
          "logaddexp",
          TypeRule.AS_REAL_FLOATING,
          OpCost.COSTLY,
          Formulas.withSlopes(binary(Exponentials::logOfSum), Exponentials::shareOfSum));
  public static final ElementFunction ERF =
      ElementFunction.of("erf", TypeRule.AS_REAL_FLOATING, OpCost.COSTLY, Formulas.of(Op.ERF));

  private Exponentials() {}

  /** The slope of {@code logaddexp}, which is smooth where its formula has a kink. */
  private static Value shareOfSum(int argument, Value[] x, Value y) {
    Term own = x[argument].real();
    Term other = x[1 - argument].real();
    Term areSameInfinity = own.isEqual(other).and(PartMath.isFinite(own).not());
    Term gap = PartMath.choose(areSameInfinity, 0, other.minus(own));
    return Value.of(own.constant(1).over(gap.apply(Op.EXP).plus(1)));
  }

  private static Term logOfSum(Term a, Term b) {
    // The difference of equal infinities would be NaN.
    Term gap = a.isEqual(b).select(a.constant(0), a.minus(b).apply(Op.ABS));
    return a.apply(Op.MAXIMUM, b).plus(gap.apply(Op.NEGATE).apply(Op.EXP).apply(Op.LOG1P));
  }
}
