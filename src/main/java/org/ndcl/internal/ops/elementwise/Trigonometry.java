package org.ndcl.internal.ops.elementwise;

import static org.ndcl.internal.ir.math.Formulas.unary;
import static org.ndcl.internal.ops.elementwise.ElementFunction.transcendental;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.PerDType;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.ir.math.PartMath;
import org.ndcl.internal.lazy.OpCost;

/** Circular and hyperbolic functions, and the units of angles. */
public final class Trigonometry {
  public static final ElementFunction SIN = transcendental("sin", Op.SIN);
  public static final ElementFunction COS = transcendental("cos", Op.COS);
  public static final ElementFunction TAN = transcendental("tan", Op.TAN);
  public static final ElementFunction ASIN = transcendental("asin", Op.ASIN);
  public static final ElementFunction ACOS = transcendental("acos", Op.ACOS);
  public static final ElementFunction ATAN = transcendental("atan", Op.ATAN);
  public static final ElementFunction SINH = transcendental("sinh", Op.SINH);
  public static final ElementFunction COSH = transcendental("cosh", Op.COSH);
  public static final ElementFunction TANH = transcendental("tanh", Op.TANH);
  public static final ElementFunction ASINH = transcendental("asinh", Op.ASINH);
  public static final ElementFunction ACOSH = transcendental("acosh", Op.ACOSH);
  public static final ElementFunction ATANH = transcendental("atanh", Op.ATANH);
  public static final ElementFunction ATAN2 =
      ElementFunction.of("atan2", TypeRule.AS_REAL_FLOATING, OpCost.COSTLY, Formulas.of(Op.ATAN2));
  public static final ElementFunction DEGREES = scaling("degrees", 180, Math.PI);
  public static final ElementFunction RADIANS = scaling("radians", Math.PI, 180);

  public static final ElementFunction SINC =
      ElementFunction.of("sinc", TypeRule.AS_FRACTIONS, OpCost.COSTLY, Trigonometry::sinc);

  private static final PerDType<Formula> PHASE =
      Formulas.inEach(z -> Value.of(z[0].imag().apply(Op.ATAN2, z[0].real())));

  public static final ElementFunction ANGLE =
      ElementFunction.byTypes(
          "angle",
          operands -> {
            DType least = TypeRule.AS_FLOATING.resolve(operands);
            // NumPy takes atan2 of the integer 0 and the number, which makes integers of booleans.
            DType type = operands.commonType(0, DType.BOOL) == DType.BOOL ? DType.FLOAT64 : least;
            return new ElementFunction.Binding(
                Kind.part(type), OpCost.COSTLY, PHASE.get(type), operands.as(type));
          });

  private Trigonometry() {}

  /** Near 0 it sums the series, since the quotient's derivatives cancel there. */
  private static Value sinc(Value... x) {
    Value angle = x[0].eachPart(part -> part.times(Math.PI));
    Value square = Formulas.of(Op.MULTIPLY).apply(angle, angle);
    Value series = Value.of(angle.real().constant(1)).to(angle.type());
    Value one = series;
    for (int n = 8; n > 0; n -= 2) {
      double factor = -1.0 / (n * (n + 1));
      Value term = Formulas.of(Op.MULTIPLY).apply(series, square);
      series = Formulas.of(Op.ADD).apply(one, term.eachPart(part -> part.times(factor)));
    }
    Value quotient = Formulas.of(Op.DIVIDE).apply(Formulas.of(Op.SIN).apply(angle), angle);
    Term size = PartMath.magnitude(angle.real()).plus(PartMath.magnitude(angle.imag()));
    return WhereAndClip.select(PartMath.isBelow(size, 0.1), series, quotient);
  }

  private static ElementFunction scaling(String name, double numerator, double denominator) {
    // NumPy divides in the working precision, which differs from the rounded ratio in the last bit.
    double single = (float) numerator / (float) denominator;
    double ratio = numerator / denominator;
    Formula formula = unary(x -> x.times(x.constant(x.type() == DType.FLOAT32 ? single : ratio)));
    return ElementFunction.of(name, TypeRule.AS_REAL_FLOATING, OpCost.CHEAP, formula);
  }
}
