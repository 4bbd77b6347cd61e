package org.ndcl.internal.ops.elementwise;

import static org.ndcl.internal.ir.math.Formulas.isFloat;
import static org.ndcl.internal.ir.math.Formulas.isZero;

import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Differentiator;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.PerDType;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.ComplexArithmetic;
import org.ndcl.internal.ir.math.ComplexFunctions;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.ir.math.OpSlopes;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.elementwise.ElementFunction.Binding;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.reduce.Extremes;

/** Powers and roots. */
public final class Powers {
  /** Up to this, each whole exponent of a complex number is worth a kernel of its own. */
  private static final int MAX_MULTIPLIED_OUT = 8;

  private static final PerDType<Formula> SECOND_POWER = Formulas.inEach(Power.SQUARE);
  private static final PerDType<Formula> INVERSE_POWER = Formulas.inEach(Power.INVERSE);
  private static final PerDType<Formula> HALF_POWER = Formulas.inEach(Power.ROOT);
  private static final PerDType<Formula> ANY_POWER = Formulas.inEach(Formulas.of(Op.POW));

  public static final ElementFunction POW =
      new ElementFunction("pow", Powers::bindPower).costlyIfComplex();
  public static final ElementFunction SQUARE =
      ElementFunction.of("square", TypeRule.AS_NUMBERS, OpCost.CHEAP, Power.SQUARE);
  public static final ElementFunction RECIPROCAL =
      ElementFunction.of("reciprocal", TypeRule.AS_NUMBERS, OpCost.MODERATE, Power.INVERSE);
  public static final ElementFunction SQRT =
      ElementFunction.of("sqrt", TypeRule.AS_FLOATING, OpCost.MODERATE, Formulas.of(Op.SQRT))
          .costlyIfComplex();
  public static final ElementFunction CBRT =
      ElementFunction.of("cbrt", TypeRule.AS_REAL_FLOATING, OpCost.COSTLY, Formulas.of(Op.CBRT));
  public static final ElementFunction HYPOT =
      ElementFunction.of("hypot", TypeRule.AS_REAL_FLOATING, OpCost.COSTLY, Formulas.of(Op.HYPOT));

  /** Formulas for the commonest exponents, of real and complex numbers. */
  private enum Power implements Formula {
    SQUARE,
    INVERSE,
    ROOT;

    @Override
    public Value apply(Value... arguments) {
      Value z = arguments[0];
      Term x = z.real();
      return switch (this) {
        case SQUARE -> z.isComplex() ? ComplexArithmetic.square(z) : Value.of(x.times(x));
        case INVERSE -> z.isComplex() ? ComplexArithmetic.reciprocal(z) : Value.of(reciprocal(x));
        case ROOT -> z.isComplex() ? Formulas.of(Op.SQRT).apply(z) : Value.of(halfPower(x));
      };
    }
  }

  /**
   * Formulas for common real exponents. Each is within 3 ulps, and no step overflows or underflows
   * before the result does.
   */
  private enum RealPower implements Formula {
    CUBE(3),
    FOURTH(4),
    INVERSE_SQUARE(-2),
    INVERSE_ROOT(-0.5),
    THREE_HALVES(1.5),
    INVERSE_THREE_HALVES(-1.5);

    private static final RealPower[] ALL = values();

    private final double exponent;

    RealPower(double exponent) {
      this.exponent = exponent;
    }

    @Override
    public Value apply(Value... arguments) {
      Term x = arguments[0].real();
      return Value.of(
          switch (this) {
            case CUBE -> x.times(x).times(x);
            case FOURTH -> x.times(x).times(x.times(x));
            case INVERSE_SQUARE -> reciprocal(x).over(x);
            case INVERSE_ROOT -> reciprocal(halfPower(x));
            case THREE_HALVES -> x.apply(Op.ABS).times(halfPower(x));
            case INVERSE_THREE_HALVES -> reciprocal(x.apply(Op.ABS)).over(halfPower(x));
          });
    }
  }

  private Powers() {}

  /** The commonest scalar exponents get a formula of their own, which is faster. */
  private static Binding bindPower(Operands operands) {
    DType type = TypeRule.AS_NUMBERS.resolve(operands);
    Object[] bound = operands.as(type);
    if (Kind.of(type) == Kind.SIGNED) {
      requireNoNegativeExponent(operands, bound[0], bound[1]);
    }
    if (bound[1] instanceof Scalar scalar && scalar.imagValue() == 0) {
      double exponent = scalar.realValue();
      if (exponent == 2) {
        return new Binding(type, OpCost.CHEAP, SECOND_POWER.get(type), bound[0]);
      }
      if (exponent == 0.5 || exponent == -1) {
        PerDType<Formula> formula = exponent < 0 ? INVERSE_POWER : HALF_POWER;
        return new Binding(type, OpCost.MODERATE, formula.get(type), bound[0]);
      }
      int whole = (int) exponent;
      if (Kind.isComplex(type) && whole == exponent && whole > 2 && whole <= MAX_MULTIPLIED_OUT) {
        Formula product = in -> ComplexFunctions.wholePower(in[0], whole);
        return new Binding(type, OpCost.MODERATE, Formulas.in(type, product), bound[0]);
      }
      for (RealPower power : RealPower.ALL) {
        if (power.exponent == exponent && Kind.of(type) == Kind.FLOAT) {
          return new Binding(type, OpCost.MODERATE, Formulas.in(type, power), bound[0]);
        }
      }
    }
    return new Binding(type, OpCost.COSTLY, ANY_POWER.get(type), bound);
  }

  /** For a power in a signed integer type. A kernel cannot throw, so this waits for an array. */
  private static void requireNoNegativeExponent(Operands operands, Object base, Object exponent) {
    if (exponent instanceof Scalar scalar && scalar.real() < 0) {
      throw operands.error(
          "integers have no power "
              + scalar.real()
              + "; write the exponent as "
              + scalar.realValue());
    }
    boolean hasNoBase = base instanceof Tensor bases && bases.size() == 0;
    if (exponent instanceof Tensor exponents
        && Kind.of(exponents.dtype()) == Kind.SIGNED
        && exponents.size() > 0
        && !hasNoBase) {
      try (Tensor distinct = exponents.view(exponents.layout().withoutRepeats());
          Tensor smallest = Extremes.MIN.value(distinct, Axes.ALL)) {
        long least = ElementReads.getLong(smallest);
        if (least < 0) {
          throw operands.error(
              "integers have no power "
                  + least
                  + ", which is among the exponents; convert the base to floating point");
        }
      }
    }
  }

  /** Of the integers, only 1 and -1 have a reciprocal that does not truncate to 0. */
  private static Term reciprocal(Term x) {
    return isFloat(x) ? x.constant(1).over(x) : isUnit(x).select(x, x.constant(0));
  }

  private static Term isUnit(Term integer) {
    return Arithmetic.abs(Value.of(integer)).isEqual(integer.constant(1));
  }

  /** Unlike the square root, the power is +0 at -0 and +infinity at -infinity. */
  private static Term halfPower(Term x) {
    return Differentiator.apply(
            Formulas.unary(Powers::unsignedRoot), OpSlopes.of(Op.SQRT), Value.of(x))
        .real();
  }

  private static Term unsignedRoot(Term x) {
    Term isBottom = x.isEqual(x.constant(Double.NEGATIVE_INFINITY));
    return isBottom.or(isZero(x)).select(x.apply(Op.ABS), x.apply(Op.SQRT));
  }
}
