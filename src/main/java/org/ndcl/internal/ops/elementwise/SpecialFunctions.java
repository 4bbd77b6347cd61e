package org.ndcl.internal.ops.elementwise;

import static org.ndcl.internal.ir.math.Formulas.binary;
import static org.ndcl.internal.ir.math.Formulas.isNegative;
import static org.ndcl.internal.ir.math.Formulas.isZero;
import static org.ndcl.internal.ir.math.Formulas.unary;
import static org.ndcl.internal.ir.math.Formulas.withSlopes;
import static org.ndcl.internal.ir.math.PartMath.choose;
import static org.ndcl.internal.ir.math.PartMath.negate;
import static org.ndcl.internal.ir.math.PartMath.squared;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Tensor;

/** The element-wise functions of {@code scipy.special}. */
public final class SpecialFunctions {
  public static final ElementFunction EXPIT =
      of("expit", withSlopes(unary(SpecialFunctions::expit), SpecialFunctions::expitSlope));
  public static final ElementFunction LOGIT = of("logit", Formulas.of(Op.LOGIT));
  public static final ElementFunction XLOGY =
      of("xlogy", withSlopes(binary(SpecialFunctions::xlogy), SpecialFunctions::xlogySlope));
  public static final ElementFunction ERFC = of("erfc", Formulas.of(Op.ERFC));
  public static final ElementFunction ERFINV = of("erfinv", Formulas.of(Op.ERFINV));
  public static final ElementFunction NDTR = of("ndtr", Formulas.of(Op.NDTR));
  public static final ElementFunction NDTRI = of("ndtri", Formulas.of(Op.NDTRI));
  public static final ElementFunction GAMMA = of("gamma", Formulas.of(Op.GAMMA));
  public static final ElementFunction GAMMALN = of("gammaln", Formulas.of(Op.GAMMALN));
  public static final ElementFunction DIGAMMA = of("digamma", Formulas.of(Op.DIGAMMA));
  public static final ElementFunction I0 = of("i0", Formulas.of(Op.I0));

  private SpecialFunctions() {}

  /** The dtype that a special function gives for an array. It refuses a complex one. */
  public static DType resultType(String function, Tensor x) {
    try (Operands operands = Operands.of(function, x)) {
      return TypeRule.AS_REAL_SINGLE.resolve(operands);
    }
  }

  private static ElementFunction of(String name, Formula formula) {
    return ElementFunction.of(name, TypeRule.AS_REAL_SINGLE, OpCost.COSTLY, formula);
  }

  private static Term expit(Term x) {
    return isNegative(x).select(decay(x), x.constant(1)).over(decay(x).plus(1));
  }

  /** Unlike y (1 - y), this keeps its digits where y rounds to 1. */
  private static Value expitSlope(int argument, Value[] x, Value y) {
    Term decay = decay(x[0].real());
    return Value.of(decay.over(squared(decay.plus(1))));
  }

  /**
   * exp(-|x|). With {@code abs}, whose slope at 0 is 0, higher derivatives would be wrong there.
   */
  private static Term decay(Term x) {
    return isNegative(x).select(x, negate(x)).apply(Op.EXP);
  }

  private static Term xlogy(Term x, Term y) {
    return choose(isZero(x).and(y.isNan().not()), 0, x.times(y.apply(Op.LOG)));
  }

  /** Where x is 0 the function does not change with y, even at y = 0. */
  private static Value xlogySlope(int argument, Value[] in, Value result) {
    Term x = in[0].real();
    Term y = in[1].real();
    return Value.of(
        argument == 0 ? y.apply(Op.LOG) : choose(isZero(x).and(isZero(y)), 0, x.over(y)));
  }
}
