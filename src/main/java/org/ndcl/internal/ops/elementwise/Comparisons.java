package org.ndcl.internal.ops.elementwise;

import static org.ndcl.internal.ir.math.Formulas.isNegative;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.PerDType;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.ComplexArithmetic;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.elementwise.ElementFunction.Binding;

/**
 * Comparisons, which are exact for integers of any two types. Complex numbers order as in NumPy.
 */
public final class Comparisons {
  public static final ElementFunction EQUAL = comparison("equal", Relation.EQUAL);
  public static final ElementFunction NOT_EQUAL = comparison("notEqual", Relation.NOT_EQUAL);
  public static final ElementFunction LESS = comparison("less", Relation.LESS);
  public static final ElementFunction LESS_EQUAL = comparison("lessEqual", Relation.LESS_EQUAL);
  public static final ElementFunction GREATER = comparison("greater", Relation.GREATER);
  public static final ElementFunction GREATER_EQUAL =
      comparison("greaterEqual", Relation.GREATER_EQUAL);

  public static final double DEFAULT_RTOL = 1e-5;
  public static final double DEFAULT_ATOL = 1e-8;

  private enum Relation implements Formula {
    EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_EQUAL,
    GREATER,
    GREATER_EQUAL;

    @Override
    public Value apply(Value... x) {
      return Value.of(
          switch (this) {
            case EQUAL -> equal(x[0], x[1]);
            case NOT_EQUAL -> equal(x[0], x[1]).not();
            case LESS -> less(x[0], x[1]);
            case LESS_EQUAL -> lessEqual(x[0], x[1]);
            case GREATER -> less(x[1], x[0]);
            case GREATER_EQUAL -> lessEqual(x[1], x[0]);
          });
    }
  }

  private Comparisons() {}

  public static Tensor isclose(Object a, Object b) {
    return isclose(a, b, DEFAULT_RTOL, DEFAULT_ATOL, false);
  }

  public static Tensor isclose(Object a, Object b, double rtol, double atol, boolean equalNan) {
    return closeness("isclose", rtol, atol, equalNan).apply(a, b);
  }

  public static ElementFunction closeness(String name, double rtol, double atol, boolean equalNan) {
    return new ElementFunction(
            name,
            operands -> {
              DType type = TypeRule.AS_FRACTIONS.resolve(operands);
              DType working = Formulas.arithmeticType(type);
              Formula formula =
                  x -> {
                    Value a = x[0].to(working);
                    Value b = x[1].to(working);
                    Term close = isClose(a, b, x[2].real(), x[3].real());
                    return Value.of(
                        equalNan
                            ? close.or(FloatingPoint.isnan(a).and(FloatingPoint.isnan(b)))
                            : close);
                  };
              return new Binding(
                  DType.BOOL,
                  OpCost.CHEAP,
                  formula,
                  operands.as(0, type),
                  operands.as(1, type),
                  Scalar.ofComplex(rtol, 0, Kind.part(working)),
                  Scalar.ofComplex(atol, 0, Kind.part(working)));
            })
        .costlyIfComplex();
  }

  private static Term isClose(Value a, Value b, Term rtol, Term atol) {
    Value gap =
        a.isComplex() ? ComplexArithmetic.subtract(a, b) : Value.of(a.real().minus(b.real()));
    Term allowed = atol.plus(rtol.times(Arithmetic.abs(b)));
    Term within = Arithmetic.abs(gap).apply(Op.LESS_EQUAL, allowed);
    return within.and(FloatingPoint.isfinite(b)).or(equal(a, b));
  }

  /** A value in the type in which it compares with another. */
  public static Value comparable(Value own, Value other) {
    DType common = Promotion.promote(own.type(), other.type());
    if (Kind.of(common) == Kind.FLOAT
        && Kind.isInteger(own.type())
        && Kind.isInteger(other.type())) {
      return asUnsigned(own, other);
    }
    return own.to(common).to(Formulas.arithmeticType(common));
  }

  public static Term equalAcrossTypes(Value a, Value b) {
    return equal(comparable(a, b), comparable(b, a));
  }

  private static Term equal(Value a, Value b) {
    return a.isComplex() ? ComplexArithmetic.equal(a, b) : a.real().isEqual(b.real());
  }

  private static Term less(Value a, Value b) {
    return a.isComplex() ? ComplexArithmetic.less(a, b) : a.real().isLess(b.real());
  }

  private static Term lessEqual(Value a, Value b) {
    return a.isComplex()
        ? ComplexArithmetic.lessEqual(a, b)
        : a.real().apply(Op.LESS_EQUAL, b.real());
  }

  private static ElementFunction comparison(String name, Relation formula) {
    PerDType<Formula> typed = Formulas.inEach(formula);
    return ElementFunction.byTypes(name, operands -> bind(operands, formula, typed));
  }

  private static Binding bind(Operands operands, Formula test, PerDType<Formula> typed) {
    DType type = operands.commonType();
    if (Kind.of(type) == Kind.FLOAT && isIntegers(operands.get(0)) && isIntegers(operands.get(1))) {
      Formula formula = x -> test.apply(asUnsigned(x[0], x[1]), asUnsigned(x[1], x[0]));
      return new Binding(DType.BOOL, OpCost.CHEAP, formula, operands.get(0), operands.get(1));
    }
    int left = JavaScalars.overflow(operands.get(0), type);
    int right = JavaScalars.overflow(operands.get(1), type);
    if (left == right) {
      return new Binding(DType.BOOL, OpCost.CHEAP, typed.get(type), operands.as(type));
    }
    // The scalar is outside the dtype's range, so the result depends only on which side it lies.
    Scalar[] sides = {new Scalar(DType.INT8, left, 0), new Scalar(DType.INT8, right, 0)};
    Object array = operands.get(left == 0 ? 0 : 1);
    return new Binding(
        DType.BOOL, OpCost.CHEAP, x -> test.apply(x[1], x[2]), array, sides[0], sides[1]);
  }

  private static boolean isIntegers(Object operand) {
    return operand instanceof Tensor tensor && Kind.isInteger(tensor.dtype());
  }

  /**
   * No type holds both UINT64 and a signed type. A negative number is below any UINT64, so such a
   * pair compares as 0 and 1 do, and every other pair compares as UINT64.
   */
  private static Value asUnsigned(Value own, Value other) {
    boolean isSigned = own.type() != DType.UINT64;
    Term bits = own.real().to(DType.UINT64);
    Term negative = isNegative((isSigned ? own : other).real());
    return Value.of(negative.select(bits.constant(isSigned ? 0 : 1), bits));
  }
}
