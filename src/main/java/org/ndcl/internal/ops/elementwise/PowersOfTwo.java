package org.ndcl.internal.ops.elementwise;

import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.math.BinaryExponents;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;

/** {@code frexp} and {@code ldexp}, which split off a power of two and multiply by one. */
public final class PowersOfTwo {
  public static final ElementFunction LDEXP = new ElementFunction("ldexp", PowersOfTwo::bindLdexp);

  private static final ElementFunction MANTISSA =
      ElementFunction.of(
          "frexp",
          TypeRule.AS_REAL_FLOATING,
          OpCost.MODERATE,
          Formulas.unary(BinaryExponents::mantissa));

  private PowersOfTwo() {}

  /** The mantissas and the exponents. */
  public static List<Tensor> frexp(Tensor x) {
    try (Tensor mantissas = MANTISSA.apply(x)) {
      Formula formula = Formulas.in(mantissas.dtype(), Formulas.unary(BinaryExponents::exponent));
      Tensor exponents = Elementwise.apply("frexp", DType.INT32, OpCost.MODERATE, formula, x);
      return List.of(Temporaries.keep(mantissas), exponents);
    }
  }

  /** The exponent's type has no part in the result's. */
  private static ElementFunction.Binding bindLdexp(Operands operands) {
    DType number = typeOf(operands.get(0));
    if (Kind.isComplex(number) || Kind.isFloating(typeOf(operands.get(1)))) {
      throw operands.error(
          "not defined for "
              + operands.describe()
              + "; it takes real numbers, and integer exponents");
    }
    boolean isWholeScalar = !(operands.get(0) instanceof Tensor) && !Kind.isFloating(number);
    DType type = isWholeScalar ? DType.FLOAT64 : Promotion.promote(number, DType.FLOAT16);
    DType working = Formulas.arithmeticType(type);
    return new ElementFunction.Binding(
        type,
        OpCost.MODERATE,
        Formulas.binary((x, exponent) -> BinaryExponents.ldexp(x.to(working), signed(exponent))),
        operands.as(0, type),
        operands.as(1, typeOf(operands.get(1)) == DType.UINT64 ? DType.UINT64 : DType.INT64));
  }

  /** An exponent as INT64. An unsigned one past that range must not turn negative. */
  private static Term signed(Term exponent) {
    return exponent.type() == DType.UINT64
        ? exponent.apply(Op.MINIMUM, exponent.constant(Integer.MAX_VALUE)).to(DType.INT64)
        : exponent;
  }

  private static DType typeOf(Object operand) {
    return operand instanceof Tensor tensor
        ? tensor.dtype()
        : JavaScalars.requireType("ldexp", operand);
  }
}
