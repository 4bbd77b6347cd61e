package org.ndcl.internal.ops;

import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.Formula;
import org.ndcl.internal.backend.Kind;
import org.ndcl.internal.backend.Lasting;
import org.ndcl.internal.backend.Op;
import org.ndcl.internal.backend.Scalar;
import org.ndcl.internal.backend.Term;
import org.ndcl.internal.backend.Value;

/** Ways to assemble a formula from its real and its complex case. */
final class Formulas {
  private Formulas() {}

  /** Converts the arguments to one type first. Halves go on to FLOAT32, which backends compute. */
  static Formula in(DType type, Formula formula) {
    return arguments -> {
      Value[] converted = new Value[arguments.length];
      for (int i = 0; i < converted.length; i++) {
        converted[i] = arguments[i].to(type).to(arithmeticType(type));
      }
      return formula.apply(converted);
    };
  }

  /** {@link #in} for each type, of a formula that is made once and refers to no array. */
  static ByType<Formula> inEach(Formula formula) {
    return new ByType<>(type -> (Formula & Lasting) in(type, formula)::apply);
  }

  static DType arithmeticType(DType type) {
    return type == DType.FLOAT16 ? DType.FLOAT32 : type;
  }

  static Formula unary(UnaryOperator<Term> real) {
    return x -> Value.of(real.apply(x[0].real()));
  }

  static Formula unary(UnaryOperator<Term> real, UnaryOperator<Value> complex) {
    return x -> x[0].isComplex() ? complex.apply(x[0]) : Value.of(real.apply(x[0].real()));
  }

  static Formula unary(Op real) {
    return unary(x -> x.apply(real));
  }

  static Formula unary(Op real, UnaryOperator<Value> complex) {
    return unary(x -> x.apply(real), complex);
  }

  static Formula binary(BinaryOperator<Term> real) {
    return x -> Value.of(real.apply(x[0].real(), x[1].real()));
  }

  static Formula binary(BinaryOperator<Term> real, BinaryOperator<Value> complex) {
    return x ->
        x[0].isComplex()
            ? complex.apply(x[0], x[1])
            : Value.of(real.apply(x[0].real(), x[1].real()));
  }

  static Formula binary(Op real) {
    return binary((a, b) -> a.apply(real, b));
  }

  static Formula binary(Op real, BinaryOperator<Value> complex) {
    return binary((a, b) -> a.apply(real, b), complex);
  }

  static boolean isFloat(Term x) {
    return Kind.of(x.type()) == Kind.FLOAT;
  }

  static Term isNegative(Term x) {
    return x.isLess(x.constant(0));
  }

  static Term isZero(Term x) {
    return x.isEqual(x.constant(0));
  }

  static Term truth(Term any, boolean value) {
    return any.constant(new Scalar(DType.BOOL, value ? 1 : 0, 0));
  }
}
