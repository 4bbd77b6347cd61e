package org.ndcl.internal.ops.linalg;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.MatrixNorm;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.grad.ReductionRules;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.ir.math.PartMath;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.layout.Reshaping;
import org.ndcl.internal.lazy.Elements;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.reduce.HostPredicates;
import org.ndcl.internal.ops.reduce.ReductionCall;
import org.ndcl.internal.ops.reduce.Sums;
import org.ndcl.internal.tracking.Tracking;

/** Norms of vectors and of matrices. An instance is one reduction to norms of vectors. */
public final class Norms {
  private static final double LARGEST = Double.POSITIVE_INFINITY;
  private static final double SMALLEST = Double.NEGATIVE_INFINITY;

  /** For fewer elements, checking many unscaled sums of squares costs more than scaling them. */
  private static final long MIN_SIZE_TO_TRY_UNSCALED = 1 << 16;

  private final ReductionCall reduction;
  private final DType result;
  private final DType working;

  private Norms(ReductionCall reduction) {
    this.reduction = reduction;
    this.result = Kind.isFloating(reduction.dtype()) ? Kind.part(reduction.dtype()) : DType.FLOAT64;
    this.working = Formulas.arithmeticType(result);
  }

  public static Tensor ofVectors(String function, Tensor x, Axes axes, double ord) {
    if (Double.isNaN(ord)) {
      throw new IllegalArgumentException(function + ": ord is NaN; pass a number or an infinity");
    }
    if (Tracking.sees(x)) {
      return ReductionRules.norm(x, axes, ord, () -> ofVectors(function, x, axes, ord));
    }
    Tensor length = ord == 2 && axes.equals(Axes.ALL) ? byDotProduct(x) : null;
    if (length != null) {
      return length;
    }
    try (ReductionCall reduction = new ReductionCall(function, x, axes)) {
      Norms norms = new Norms(reduction);
      boolean triesPlainSquares =
          (x.size() >= MIN_SIZE_TO_TRY_UNSCALED || axes.equals(Axes.ALL))
              && x.backend().usesCpuSchedule();
      return reduction.result(ord == 2 ? norms.euclidean(triesPlainSquares) : norms.of(ord));
    }
  }

  public static Tensor ofMatrices(String function, Tensor x, Axes axes, double ord) {
    int[] pair = matrixAxes(function, x, axes);
    double extreme = ord > 0 ? LARGEST : SMALLEST;
    if (Math.abs(ord) == 2) {
      return ofSingularValues(function, x, axes, extreme);
    }
    if (Math.abs(ord) != 1 && !Double.isInfinite(ord)) {
      throw new IllegalArgumentException(
          function
              + ": matrices have no norm of ord "
              + ord
              + "; use 1, 2 or infinity, with either sign, or a MatrixNorm");
    }
    Axes summed = Axes.of(Math.abs(ord) == 1 ? pair[0] : pair[1]).keepdims();
    try (Tensor sums = ofVectors(function, x, summed, 1)) {
      return ofVectors(function, sums, axes, extreme);
    }
  }

  public static Tensor ofMatrices(String function, Tensor x, Axes axes, MatrixNorm ord) {
    matrixAxes(function, x, axes);
    return requireNonNull(ord, "ord") == MatrixNorm.FRO
        ? ofVectors(function, x, axes, 2)
        : ofSingularValues(function, x, axes, 1);
  }

  public static Tensor ofEither(Tensor x, Axes axes, double ord) {
    int count = axes.toArray(x.ndim()).length;
    if (count != 1 && count != 2) {
      throw new IllegalArgumentException(
          "norm: an ord needs one axis or two, not "
              + count
              + " of shape "
              + x.shape()
              + "; vectorNorm takes any number");
    }
    return count == 1 ? ofVectors("norm", x, axes, ord) : ofMatrices("norm", x, axes, ord);
  }

  static Tensor sumOfSquares(String function, Tensor x, Axes axes) {
    try (ReductionCall reduction = new ReductionCall(function, x, axes)) {
      Norms norms = new Norms(reduction);
      return reduction.resultOfParts(norms.result, norms.sumOfSquares());
    }
  }

  /**
   * The Euclidean norm of a short real vector on a CPU, as the root of its product with itself.
   * Returns null for other arrays, and if the squares need scaling.
   */
  private static @Nullable Tensor byDotProduct(Tensor x) {
    DType dtype = x.dtype();
    boolean suits =
        (dtype == DType.FLOAT64 || dtype == DType.FLOAT32)
            && x.size() < MatrixProducts.MAX_DOT_TERMS
            && x.backend().usesCpuSchedule();
    Layout line = suits ? Reshaping.view(x.layout(), Shape.of(x.size()), Order.C) : null;
    if (line == null) {
      return null;
    }
    try (Tensor vector = x.view(line);
        Tensor result = MatrixProducts.matmul(vector, vector)) {
      long place = result.layout().offset();
      double sum = Elements.get(result, place).realValue();
      if (!ScaledSquares.isAccurateWithoutScaling(sum, dtype)) {
        return null;
      }
      Elements.set(result, place, Scalar.ofComplex(Math.sqrt(sum), 0, dtype).real(), 0);
      return Temporaries.keep(result);
    }
  }

  private static int[] matrixAxes(String function, Tensor x, Axes axes) {
    MatrixChecks.requireMatrices(function, x);
    int[] pair = AxisLists.normalize(function, axes.toArray(x.ndim()), x.ndim());
    if (pair.length != 2) {
      throw new IllegalArgumentException(
          function + ": a matrix has two axes, not " + axes + " of shape " + x.shape());
    }
    return pair;
  }

  private static Tensor ofSingularValues(String function, Tensor x, Axes axes, double ord) {
    int[] pair = matrixAxes(function, x, axes);
    try (Tensor matrices = Views.moveaxis(x, pair, new int[] {-2, -1});
        Tensor values = SingularValues.values(function, matrices);
        Tensor norms = ofVectors(function, values, Axes.of(-1), ord)) {
      return norms.view(
          Rearranging.insert(norms.layout(), axes.isKept() ? AxisLists.toSet(pair) : 0));
    }
  }

  private Tensor of(double ord) {
    DType type = working;
    if (ord == 1) {
      return converted(sum(in -> magnitude(in[0], type)).get(0));
    }
    if (ord == 0) {
      Reducer counter = Sums.adder(List.of(DType.INT64));
      return converted(
          reduction.fold(counter, in -> in[0].to(DType.BOOL).to(DType.INT64).parts()).get(0));
    }
    if (ord == SMALLEST) {
      reduction.requireElements();
    }
    return Double.isInfinite(ord) ? converted(extreme(ord)) : ofPower(ord);
  }

  /**
   * The 2-norm. Scaling against overflow is free on a GPU. Elsewhere it pays to try unscaled
   * squares, and check their sums.
   */
  private Tensor euclidean(boolean triesPlainSquares) {
    // The squares of FLOAT16 values and integers stay far inside the working type's range.
    boolean isSafe = Kind.part(reduction.dtype()) != working;
    if (isSafe || triesPlainSquares) {
      List<Tensor> sum = sumOfSquares();
      Formula isAccurate = Formulas.unary(ScaledSquares::isAccurateWithoutScaling);
      if (isSafe || HostPredicates.isAllTrue(reduction.derive(DType.BOOL, isAccurate, sum))) {
        return reduction.derive(result, Formulas.unary(Op.SQRT), sum);
      }
    }
    return reduction.derive(
        result,
        in -> Value.of(ScaledSquares.root(in[0].real(), in[1].real(), in[2].real())),
        reduction.fold(
            Sums.adder(List.of(working, working, working)), in -> ScaledSquares.of(in[0])));
  }

  /**
   * The p-norm. A first pass finds the dominant magnitude, and the second divides by it, so that no
   * power overflows. Small powers are not scaled: they cannot overflow, and quotients that matter
   * could underflow.
   */
  private Tensor ofPower(double ord) {
    DType type = working;
    Scalar one = Scalar.ofComplex(1, 0, working);
    Tensor unit = Math.abs(ord) <= 0.5 ? null : Planner.materialize(unit(ord));
    List<Tensor> sum =
        sum(
            in -> magnitude(in[0], type).over(in[1].real()).apply(Op.POW, in[2].real()),
            unit == null ? one : reduction.stretched(unit),
            Scalar.ofComplex(ord, 0, working));
    return reduction.derive(
        result,
        in -> Value.of(in[0].real().apply(Op.POW, in[2].real()).times(in[1].real())),
        List.of(sum.get(0), unit == null ? one : unit, Scalar.ofComplex(1 / ord, 0, working)));
  }

  /** The extreme magnitude, or 1 where that is zero or not finite. */
  private Tensor unit(double ord) {
    return reduction.derive(
        working,
        Formulas.unary(
            size ->
                PartMath.isAbove(size, 0)
                    .and(PartMath.isFinite(size))
                    .select(size, size.constant(1))),
        List.of(extreme(ord)));
  }

  /** The largest magnitude for a positive ord, and otherwise the smallest. */
  private Tensor extreme(double ord) {
    DType type = working;
    Op better = ord > 0 ? Op.MAXIMUM : Op.MINIMUM;
    Reducer reducer =
        Reducer.of(
            List.of(Scalar.ofComplex(ord > 0 ? 0 : LARGEST, 0, working)),
            (a, b) -> List.of(a.get(0).apply(better, b.get(0))));
    return reduction.fold(reducer, in -> List.of(magnitude(in[0], type))).get(0);
  }

  private List<Tensor> sumOfSquares() {
    DType type = working;
    return sum(in -> square(in[0], type));
  }

  /** A term that captures a dtype, and not this object, lets the program be cached. */
  private List<Tensor> sum(Function<Value[], Term> term, Object... others) {
    return reduction.fold(Sums.adder(List.of(working)), in -> List.of(term.apply(in)), others);
  }

  private Tensor converted(Tensor state) {
    return state.dtype() == result
        ? state
        : reduction.derive(result, Planner.IDENTITY, List.of(state));
  }

  private static Term magnitude(Value element, DType working) {
    return Arithmetic.abs(element.isComplex() ? element : element.to(working));
  }

  private static Term square(Value element, DType working) {
    Term ofReal = PartMath.squared(element.real().to(working));
    return element.isComplex() ? ofReal.plus(PartMath.squared(element.imag())) : ofReal;
  }
}
