package org.ndcl.internal.ir.math;

import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Cacheable;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.PerDType;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;

/** Factory methods that build a formula from its real and its complex case. */
public final class Formulas {
  private Formulas() {}

  /**
   * Wraps a formula so that its arguments are converted to one type first. FLOAT16 is then widened
   * to FLOAT32, because backends do no arithmetic in half precision.
   */
  public static Formula in(DType type, Formula formula) {
    return new Typed(type, formula);
  }

  /** {@link #in} for each dtype. The formula must be a singleton that captures no array. */
  public static PerDType<Formula> inEach(Formula formula) {
    return new PerDType<>(type -> (Formula & Cacheable) in(type, formula)::apply);
  }

  private record Typed(DType type, Formula formula) implements Formula {
    @Override
    public Value apply(Value... arguments) {
      Value[] converted = new Value[arguments.length];
      for (int i = 0; i < converted.length; i++) {
        converted[i] = arguments[i].to(type).to(arithmeticType(type));
      }
      return formula.apply(converted);
    }
  }

  public static DType arithmeticType(DType type) {
    return type == DType.FLOAT16 ? DType.FLOAT32 : type;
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

  public static Formula unary(Op real, UnaryOperator<Value> complex) {
    return unary(x -> x.apply(real), complex);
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

  public static Formula binary(Op real, BinaryOperator<Value> complex) {
    return binary((a, b) -> a.apply(real, b), complex);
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
