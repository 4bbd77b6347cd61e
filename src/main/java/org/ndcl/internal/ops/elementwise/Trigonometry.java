package org.ndcl.internal.ops.elementwise;

import static org.ndcl.internal.ir.math.Formulas.unary;
import static org.ndcl.internal.ops.elementwise.ElementFunction.transcendental;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.math.Formulas;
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

  private Trigonometry() {}

  private static ElementFunction scaling(String name, double numerator, double denominator) {
    // NumPy divides in the working precision, which differs from the rounded ratio in the last bit.
    double single = (float) numerator / (float) denominator;
    double ratio = numerator / denominator;
    Formula formula = unary(x -> x.times(x.constant(x.type() == DType.FLOAT32 ? single : ratio)));
    return ElementFunction.of(name, TypeRule.AS_REAL_FLOATING, OpCost.CHEAP, formula);
  }
}
