package org.ndcl.internal.ops.linalg;

import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.PanelPlan;
import org.ndcl.internal.grad.FactorRules;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.ComplexArithmetic;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.ir.math.PartMath;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.arrange.Diagonals;
import org.ndcl.internal.ops.elementwise.Exponentials;
import org.ndcl.internal.ops.elementwise.WhereAndClip;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.reduce.FloatProducts;
import org.ndcl.internal.ops.reduce.Sums;
import org.ndcl.internal.tracking.Tracking;

/** Determinants, as the products of the pivots of LU decompositions. */
public final class Determinants {
  private static final Axes LAST = Axes.of(-1);

  private final String function;
  private final Temporaries temporaries;
  private final Shape stack;
  private final LuFactors lu;

  private Determinants(String function, Temporaries temporaries, Tensor x, DType dtype) {
    this.function = function;
    this.temporaries = temporaries;
    this.stack = MatrixChecks.stackShape(x);
    this.lu = LuFactors.of(temporaries, x, dtype);
  }

  public static Tensor det(Tensor x) {
    if (Tracking.sees(x)) {
      return FactorRules.det(x, () -> det(x));
    }
    MatrixChecks.requireSquare("det", x);
    DType dtype = MatrixChecks.workingType("det", x);
    try (Temporaries temporaries = new Temporaries()) {
      return Temporaries.keep(
          x.size() == 0
              ? constant(temporaries, x, dtype, 1)
              : new Determinants("det", temporaries, x, dtype).products());
    }
  }

  public static List<Tensor> slogdet(Tensor x) {
    if (Tracking.sees(x)) {
      return FactorRules.slogdet(x, () -> slogdet(x));
    }
    MatrixChecks.requireSquare("slogdet", x);
    DType dtype = MatrixChecks.workingType("slogdet", x);
    try (Temporaries temporaries = new Temporaries()) {
      return Temporaries.keep(
          x.size() == 0
              ? List.of(
                  constant(temporaries, x, dtype, 1), constant(temporaries, x, Kind.part(dtype), 0))
              : new Determinants("slogdet", temporaries, x, dtype).signsAndLogarithms());
    }
  }

  private static Tensor constant(Temporaries temporaries, Tensor x, DType dtype, int value) {
    return temporaries.filled(x, MatrixChecks.stackShape(x), Scalar.ofInteger(value, false, dtype));
  }

  /**
   * The signed products of the pivots. {@link FloatProducts} keeps exponents apart, so no partial
   * product overflows or underflows.
   */
  private Tensor products() {
    DType dtype = lu.factors().dtype();
    double plain = isOneSmallMatrix() ? plainProduct() : Double.NaN;
    if (!Double.isNaN(plain)) {
      return scalar(plain);
    }
    Tensor pivots = ofPivots(dtype, OpCost.CHEAP, in -> signed(in[0], in[1], in[2]));
    return unlessSingular(FloatProducts.of(pivots, LAST, dtype), 0);
  }

  private List<Tensor> signsAndLogarithms() {
    DType dtype = lu.factors().dtype();
    double plain = isOneSmallMatrix() ? plainProduct() : Double.NaN;
    if (!Double.isNaN(plain)) {
      Tensor logarithm = Exponentials.LOG.apply(scalar(Math.abs(plain)));
      return List.of(scalar(Math.signum(plain)), temporaries.own(logarithm));
    }
    Tensor signs = ofPivots(dtype, OpCost.MODERATE, in -> signed(sign(in[0]), in[1], in[2]));
    Tensor logarithms = ofPivots(Kind.part(dtype), OpCost.MODERATE, in -> logarithm(in[0]));
    return List.of(
        unlessSingular(FloatProducts.of(signs, LAST, dtype), 0),
        unlessSingular(Sums.sum(logarithms, LAST, null), Double.NEGATIVE_INFINITY));
  }

  /** Whether reading the pivots one by one is quicker than reducing them. */
  private boolean isOneSmallMatrix() {
    return stack.ndim() == 0
        && lu.order() <= PanelPlan.MAX_PANEL_WIDTH
        && !Kind.isComplex(lu.factors().dtype())
        && lu.factors().backend().usesCpuSchedule();
  }

  /**
   * The signed product of one matrix's pivots, or NaN if it leaves the normal numbers on its way.
   */
  private double plainProduct() {
    boolean isSingle = lu.factors().dtype() == DType.FLOAT32;
    double product = 1;
    for (long row = 0; row < lu.order(); row++) {
      double pivot = ElementReads.getDouble(lu.factors(), 0, row, row);
      product *= ElementReads.getLong(lu.pivots(), 0, row, 0) == row ? pivot : -pivot;
      product = isSingle ? (double) (float) product : product;
      if (!Double.isFinite(product)
          || Math.abs(product) < (isSingle ? Float.MIN_NORMAL : Double.MIN_NORMAL)) {
        return Double.NaN;
      }
    }
    return product;
  }

  private Tensor scalar(double value) {
    return temporaries.filled(
        lu.factors(), stack, Scalar.ofComplex(value, 0, lu.factors().dtype()));
  }

  /** The formula gets a pivot, its row, and the row that it came from. */
  private Tensor ofPivots(DType dtype, OpCost cost, Formula formula) {
    Tensor factors = lu.factors();
    return temporaries.own(
        Elementwise.apply(
            function,
            dtype,
            cost,
            formula,
            temporaries.view(factors, Diagonals.diagonalOf(factors.layout(), 0, 1, 2)),
            temporaries.counting(factors, lu.order()),
            temporaries.reshape(lu.pivots(), stack.size(), lu.order())));
  }

  /**
   * Replaces the value of each singular matrix, and takes ownership of {@code values}. A pivot of 0
   * decides the result, even if another is infinite.
   */
  private Tensor unlessSingular(Tensor values, double ifSingular) {
    Tensor shaped = temporaries.reshape(temporaries.own(values), stack.toArray());
    return temporaries.own(
        Elementwise.apply(
            function,
            values.dtype(),
            OpCost.CHEAP,
            in -> WhereAndClip.select(in[0].real().isEqual(in[1].real()), in[2], in[3]),
            temporaries.reshape(lu.status(), stack.toArray()),
            Scalar.ofLong(PanelPlan.NO_FAILURE),
            shaped,
            Scalar.ofComplex(ifSingular, 0, values.dtype())));
  }

  /** Each swap of two rows changes the determinant's sign. */
  private static Value signed(Value pivot, Value row, Value origin) {
    Value negated = pivot.eachPart(PartMath::negate);
    return WhereAndClip.select(row.real().isEqual(origin.real()), pivot, negated);
  }

  /** As in NumPy, a real NaN shows in the logarithm alone. */
  private static Value sign(Value pivot) {
    if (pivot.isComplex()) {
      return ComplexArithmetic.sign(pivot);
    }
    Term x = pivot.real();
    return Value.of(Formulas.isNegative(x).select(x.constant(-1), x.constant(1)));
  }

  private static Value logarithm(Value pivot) {
    return Value.of(
        pivot.isComplex()
            ? Formulas.of(Op.LOG).apply(pivot).real()
            : PartMath.magnitude(pivot.real()).apply(Op.LOG));
  }
}
