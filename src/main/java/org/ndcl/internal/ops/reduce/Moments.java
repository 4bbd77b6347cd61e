package org.ndcl.internal.ops.reduce;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.ComplexArithmetic;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.elementwise.FloatingPoint;

/** Means, variances and standard deviations, of all elements or of those that are not NaN. */
public final class Moments {
  private final ReductionCall reduction;
  private final boolean skipsNan;
  private final DType result;
  private final DType working;
  private final int parts;

  private Moments(ReductionCall reduction, boolean skipsNan) {
    boolean isFloating = Kind.isFloating(reduction.dtype());
    this.reduction = reduction;
    this.skipsNan = skipsNan && isFloating;
    this.result = isFloating ? reduction.dtype() : DType.FLOAT64;
    this.working = Formulas.arithmeticType(result);
    this.parts = Kind.parts(result);
  }

  public static Tensor mean(Tensor x, Axes axes) {
    return mean("mean", x, axes, false);
  }

  public static Tensor nanmean(Tensor x, Axes axes) {
    return mean("nanmean", x, axes, true);
  }

  public static Tensor var(Tensor x, Axes axes, double correction) {
    return spread("var", x, axes, correction, false, false);
  }

  public static Tensor std(Tensor x, Axes axes, double correction) {
    return spread("std", x, axes, correction, false, true);
  }

  public static Tensor nanvar(Tensor x, Axes axes, double correction) {
    return spread("nanvar", x, axes, correction, true, false);
  }

  public static Tensor nanstd(Tensor x, Axes axes, double correction) {
    return spread("nanstd", x, axes, correction, true, true);
  }

  private static Tensor mean(String function, Tensor x, Axes axes, boolean skipsNan) {
    try (ReductionCall reduction = new ReductionCall(function, x, axes)) {
      Moments moments = new Moments(reduction, skipsNan);
      return reduction.result(moments.quotient(moments.sumAndCount(), moments.result));
    }
  }

  private static Tensor spread(
      String function,
      Tensor x,
      Axes axes,
      double correction,
      boolean skipsNan,
      boolean takesRoot) {
    try (ReductionCall reduction = new ReductionCall(function, x, axes)) {
      return reduction.result(new Moments(reduction, skipsNan).spread(correction, takesRoot));
    }
  }

  /** The parts of the sum, and then the count, which is a scalar unless NaN is skipped. */
  private List<Object> sumAndCount() {
    List<DType> types = new ArrayList<>(Sums.partTypes(working));
    if (!skipsNan) {
      List<Object> states =
          new ArrayList<>(reduction.fold(Sums.adder(types), in -> in[0].to(working).parts()));
      states.add(Scalar.ofInteger(reduction.count(), false, DType.INT64));
      return states;
    }
    types.add(DType.INT64);
    return new ArrayList<>(
        reduction.fold(
            Sums.adder(types),
            in -> {
              Term missing = FloatingPoint.isnan(in[0]);
              List<Term> state = new ArrayList<>(Sums.zeroIf(missing, in[0].to(working)).parts());
              state.add(missing.not().to(DType.INT64));
              return state;
            }));
  }

  private Tensor quotient(List<Object> sumAndCount, DType dtype) {
    return reduction.derive(
        dtype,
        in -> {
          Term count = in[parts].real().to(Kind.part(working));
          return Value.ofParts(
              ReductionCall.join(in, 0, parts).parts().stream()
                  .map(part -> part.over(count))
                  .toList());
        },
        sumAndCount);
  }

  /**
   * The variance or its root, in two passes. The second sums the deviations as well as their
   * squares. They would add up to 0 but for the rounding of the mean, so their sum corrects that
   * error.
   */
  private Tensor spread(double correction, boolean takesRoot) {
    DType real = Kind.part(working);
    List<Object> sumAndCount = sumAndCount();
    Tensor mean = reduction.stretched(Planner.materialize(quotient(sumAndCount, working)));
    List<Object> operands =
        new ArrayList<>(
            reduction.fold(
                Sums.adder(Collections.nCopies(parts + 1, real)), this::deviation, mean));
    operands.add(sumAndCount.get(parts));
    operands.add(Scalar.ofComplex(correction, 0, real));
    return reduction.derive(
        Kind.part(result),
        in -> {
          Term squares = in[parts].real();
          Term count = in[parts + 1].real().to(real);
          Term zero = count.constant(0);
          Term corrected = squares;
          for (int part = 0; part < parts; part++) {
            corrected = corrected.minus(in[part].real().times(in[part].real().over(count)));
          }
          // Squares that overflowed stay infinite.
          corrected = corrected.isNan().select(squares, corrected.apply(Op.MAXIMUM, zero));
          Term freedom = count.minus(in[parts + 2].real());
          Term variance =
              zero.isLess(freedom).select(corrected.over(freedom), count.constant(Double.NaN));
          return Value.of(takesRoot ? variance.apply(Op.SQRT) : variance);
        },
        operands);
  }

  /** The parts of an element's deviation from the mean, and then its squared magnitude. */
  private List<Term> deviation(Value[] in) {
    Value element = in[0].to(working);
    Value deviation =
        element.isComplex()
            ? ComplexArithmetic.subtract(element, in[1])
            : Value.of(element.real().minus(in[1].real()));
    List<Term> state =
        new ArrayList<>(
            (skipsNan ? Sums.zeroIf(FloatingPoint.isnan(element), deviation) : deviation).parts());
    Term square = state.get(0).times(state.get(0));
    state.add(parts == 1 ? square : square.plus(state.get(1).times(state.get(1))));
    return state;
  }
}
