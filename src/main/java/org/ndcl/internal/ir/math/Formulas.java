package org.ndcl.internal.ir.math;

import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Cacheable;
import org.ndcl.internal.ir.Differentiator;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.PerDType;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Slopes;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.TypedFormula;
import org.ndcl.internal.ir.Value;

/** Factory methods that build a formula from its real and its complex case. */
@SuppressWarnings("EnumOrdinal") // An array is the quickest table of the operations.
public final class Formulas {
  private Formulas() {}

  /** A {@link TypedFormula}. */
  public static Formula in(DType type, Formula formula) {
    return new TypedFormula(type, formula);
  }

  /** {@link #in} for each dtype. */
  public static PerDType<Formula> inEach(Formula formula) {
    return new PerDType<>(new InEach(formula));
  }

  // These two are no lambdas, since linking one for each function delays a program's first result.

  private record InEach(Formula formula) implements Function<DType, Formula> {
    @Override
    public Formula apply(DType type) {
      return in(type, formula);
    }
  }

  private static final class Operation implements Formula, Cacheable {
    private static final Operation[] ALL = new Operation[Op.values().length];

    static {
      for (Op op : Op.values()) {
        ALL[op.ordinal()] = new Operation(op);
      }
    }

    private final Op op;

    private Operation(Op op) {
      this.op = op;
    }

    @Override
    public Value apply(Value... x) {
      if (x[0].isComplex()) {
        return ComplexFunctions.apply(op, x);
      }
      Term first = x[0].real();
      return Value.of(x.length == 1 ? first.apply(op) : first.apply(op, x[1].real()));
    }
  }

  /** The formula of an operation of one or two arguments, real or complex. */
  public static Formula of(Op op) {
    return Operation.ALL[op.ordinal()];
  }

  /**
   * A formula with derivatives of its own. It needs them if it is put together from bits, picks a
   * constant at a point where it is smooth, or is an approximation whose slope is less exact.
   */
  public static Formula withSlopes(Formula formula, Slopes slopes) {
    return new WithSlopes(formula, slopes);
  }

  private record WithSlopes(Formula formula, Slopes slopes) implements Formula {
    @Override
    public Value apply(Value... x) {
      return Differentiator.apply(formula, slopes, x);
    }
  }

  public static DType arithmeticType(DType type) {
    return TypedFormula.arithmeticType(type);
  }

  public static Formula unary(UnaryOperator<Term> real) {
    return x -> Value.of(real.apply(x[0].real()));
  }

  public static Formula unary(UnaryOperator<Term> real, UnaryOperator<Value> complex) {
    return x -> x[0].isComplex() ? complex.apply(x[0]) : Value.of(real.apply(x[0].real()));
  }

  public static Formula unary(Op real) {
    return unary(x -> x.apply(real));
  }

  public static Formula binary(BinaryOperator<Term> real) {
    return x -> Value.of(real.apply(x[0].real(), x[1].real()));
  }

  public static Formula binary(BinaryOperator<Term> real, BinaryOperator<Value> complex) {
    return x ->
        x[0].isComplex()
            ? complex.apply(x[0], x[1])
            : Value.of(real.apply(x[0].real(), x[1].real()));
  }

  public static Formula binary(Op real) {
    return binary((a, b) -> a.apply(real, b));
  }

  public static boolean isFloat(Term x) {
    return Kind.of(x.type()) == Kind.FLOAT;
  }

  public static Term isNegative(Term x) {
    return x.isLess(x.constant(0));
  }

  public static Term isZero(Term x) {
    return x.isEqual(x.constant(0));
  }

  public static Term truth(Term any, boolean value) {
    return any.constant(new Scalar(DType.BOOL, value ? 1 : 0, 0));
  }
}
