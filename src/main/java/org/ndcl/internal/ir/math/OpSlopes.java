package org.ndcl.internal.ir.math;

import org.ndcl.internal.ir.Differentiator;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Slopes;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;

/** The one derivative rule of each operation, for real and complex arguments alike. */
public final class OpSlopes {
  /** For a function that is constant between its jumps. */
  public static final Slopes ZERO = of(Op.FLOOR);

  private static final double LN_10 = 2.302585092994046;
  private static final double TWO_OVER_ROOT_PI = 1.1283791670955126;
  private static final double ROOT_TWO_PI = 2.5066282746310007;

  private OpSlopes() {}

  public static Slopes of(Op op) {
    return new Rule(op);
  }

  /** {@link Differentiator#product}, of two real or two complex values. */
  public static Value product(Value a, Value b) {
    Term real = Differentiator.product(a.real(), b.real());
    return !a.isComplex()
        ? Value.of(real)
        : Value.complex(
            real.minus(Differentiator.product(a.imag(), b.imag())),
            Differentiator.product(a.real(), b.imag())
                .plus(Differentiator.product(a.imag(), b.real())));
  }

  private record Rule(Op op) implements Slopes {
    @Override
    public Value of(int argument, Value[] x, Value y) {
      return slope(op, argument, x, y);
    }
  }

  /** The switch has no default, so a new operation does not compile without a rule. */
  private static Value slope(Op op, int i, Value[] x, Value y) {
    Value a = x[0];
    Value one = constant(y, 1);
    return switch (op) {
      case ADD -> one;
      case SUBTRACT -> constant(y, 1 - 2 * i);
      case NEGATE -> constant(y, -1);
      case MULTIPLY -> x[1 - i];
      case FMA -> i == 2 ? one : x[1 - i];
      case DIVIDE -> over(i == 0 ? one : call(Op.NEGATE, y), x[1]);
      case REMAINDER -> i == 0 ? one : call(Op.RINT, over(minus(y, a), x[1]));
      case ABS -> Value.of(sign(a.real()));
      case COPYSIGN -> i == 0 ? ofSigned(a, x[1]) : constant(y, 0);
      case MINIMUM, MAXIMUM -> Value.of(share(x[i].real(), x[1 - i].real(), y.real()));
      case FLOOR, CEIL, TRUNC, RINT -> constant(y, 0);
      case NEXTAFTER -> constant(y, 1 - i);
      case SQRT -> over(constant(y, 0.5), y);
      case CBRT -> over(constant(y, 1.0 / 3), times(y, y));
      case HYPOT -> overLength(x[i], y);
      case POW -> i == 0 ? product(x[1], call(Op.POW, a, minus(x[1], one))) : byExponent(a, y);
      case EXP -> y;
      case EXP2 -> times(y, constant(y, PartMath.LN_2));
      case EXPM1 -> call(Op.EXP, a);
      case LOG -> over(one, a);
      case LOG2 -> over(constant(y, 1 / PartMath.LN_2), a);
      case LOG10 -> over(constant(y, 1 / LN_10), a);
      case LOG1P -> over(one, plus(one, a));
      case ERF, ERFC, ERFINV, NDTR, NDTRI, LOGIT, GAMMA, GAMMALN, DIGAMMA, I0 -> special(op, a, y);
      case SIN -> call(Op.COS, a);
      case COS -> call(Op.NEGATE, call(Op.SIN, a));
      case TAN -> plus(one, times(y, y));
      case ASIN -> over(one, roots(minus(one, a), plus(one, a)));
      case ACOS -> over(constant(y, -1), roots(minus(one, a), plus(one, a)));
      case ATAN -> over(one, plus(one, times(a, a)));
      case ATAN2 -> ofAngle(i == 0 ? x[1] : call(Op.NEGATE, a), call(Op.HYPOT, x));
      case SINH -> call(Op.COSH, a);
      case COSH -> call(Op.SINH, a);
      case TANH -> minus(one, times(y, y));
      case ASINH -> over(one, a.isComplex() ? call(Op.COSH, y) : call(Op.HYPOT, a, one));
      case ACOSH -> over(one, roots(minus(a, one), plus(a, one)));
      case ATANH -> over(one, times(minus(one, a), plus(one, a)));
      case BITWISE_AND,
          BITWISE_OR,
          BITWISE_XOR,
          SHIFT_LEFT,
          SHIFT_RIGHT,
          GCD,
          EQUAL,
          NOT_EQUAL,
          LESS,
          LESS_EQUAL,
          SELECT,
          SELECT_RARELY,
          TO_BITS,
          FROM_BITS,
          FAR_SINE ->
          throw new AssertionError(op + " is no function of a formula's floating-point values");
    };
  }

  private static Value special(Op op, Value a, Value y) {
    Value one = constant(y, 1);
    return switch (op) {
      case ERF -> gaussian(TWO_OVER_ROOT_PI, -1, a);
      case ERFC -> gaussian(-TWO_OVER_ROOT_PI, -1, a);
      case ERFINV -> gaussian(1 / TWO_OVER_ROOT_PI, 1, y);
      case NDTR -> gaussian(1 / ROOT_TWO_PI, -0.5, a);
      case NDTRI -> gaussian(ROOT_TWO_PI, 0.5, y);
      case LOGIT -> over(one, times(a, minus(one, a)));
      case GAMMA -> times(y, call(Op.DIGAMMA, a));
      case GAMMALN -> call(Op.DIGAMMA, a);
      case DIGAMMA -> Value.of(GammaFunctions.trigamma(a.real()));
      case I0 -> Value.of(BesselFunctions.i1(a.real()));
      default -> throw new AssertionError(op + " is no special function");
    };
  }

  /** height exp(rate x^2). */
  private static Value gaussian(double height, double rate, Value x) {
    return times(call(Op.EXP, times(times(x, constant(x, rate)), x)), constant(x, height));
  }

  private static Value ofSigned(Value magnitude, Value sign) {
    return Value.of(sign(magnitude.real()).times(PartMath.copySign(1, sign.real())));
  }

  /** Zero at zero, and NaN at NaN. */
  private static Term sign(Term x) {
    Term notPositive =
        PartMath.choose(
            Formulas.isNegative(x),
            -1,
            Differentiator.apply(in -> in[0], ZERO, Value.of(x)).real());
    return PartMath.choose(PartMath.isAbove(x, 0), 1, notPositive);
  }

  /** How much of an extreme is due to one of two operands. Equal ones share it. */
  private static Term share(Term own, Term other, Term extreme) {
    Term alone = own.isEqual(extreme).or(own.isNan()).to(own.type());
    return PartMath.choose(own.isEqual(other), 0.5, alone);
  }

  /** A length has a kink at zero, where its slope is taken as zero. */
  private static Value overLength(Value x, Value length) {
    return Value.of(PartMath.choose(Formulas.isZero(length.real()), 0, over(x, length).real()));
  }

  private static Value ofAngle(Value side, Value length) {
    return overLength(overLength(side, length), length);
  }

  /** A power of zero does not change with its exponent. */
  private static Value byExponent(Value base, Value power) {
    Term isZero = ComplexArithmetic.equalsZero(base);
    return product(power, call(Op.LOG, base).eachPart(part -> PartMath.choose(isZero, 0, part)));
  }

  /** Two roots, and not the root of a product, keep the branch cuts of the inverse functions. */
  private static Value roots(Value a, Value b) {
    return times(call(Op.SQRT, a), call(Op.SQRT, b));
  }

  private static Value constant(Value like, double value) {
    return like.isComplex()
        ? PartMath.constant(like, value, 0)
        : Value.of(like.real().constant(value));
  }

  private static Value plus(Value a, Value b) {
    return call(Op.ADD, a, b);
  }

  private static Value minus(Value a, Value b) {
    return call(Op.SUBTRACT, a, b);
  }

  private static Value times(Value a, Value b) {
    return call(Op.MULTIPLY, a, b);
  }

  private static Value over(Value a, Value b) {
    return call(Op.DIVIDE, a, b);
  }

  private static Value call(Op op, Value... x) {
    return Formulas.of(op).apply(x);
  }
}
