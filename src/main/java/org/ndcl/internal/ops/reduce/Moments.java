package org.ndcl.internal.ops.reduce;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Cacheable;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.PerDType;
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
  // One instance for each working dtype, so that its programs are built once.
  private static final PerDType<Moments> OF_ALL = new PerDType<>(type -> new Moments(type, false));
  private static final PerDType<Moments> SKIPPING_NAN =
      new PerDType<>(type -> new Moments(type, true));

  private final boolean skipsNan;
  private final DType working;
  private final int parts;
  private final ReductionCall.Fold sum;
  private final ReductionCall.Fold deviations;
  private final Formula quotient = (Formula & Cacheable) this::quotient;
  private final Formula variance = (Formula & Cacheable) in -> Value.of(variance(in));
  private final Formula standardDeviation =
      (Formula & Cacheable) in -> Value.of(variance(in).apply(Op.SQRT));

  private Moments(DType working, boolean skipsNan) {
    this.skipsNan = skipsNan;
    this.working = working;
    this.parts = Kind.parts(working);
    List<DType> types = new ArrayList<>(Sums.partTypes(working));
    if (skipsNan) {
      types.add(DType.INT64);
    }
    this.sum = ReductionCall.Fold.cacheable(Sums.adder(types), this::term);
    this.deviations =
        ReductionCall.Fold.cacheable(
            Sums.adder(Collections.nCopies(parts + 1, Kind.part(working))), this::deviation);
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

  private static DType resultType(Tensor x) {
    return Kind.isFloating(x.dtype()) ? x.dtype() : DType.FLOAT64;
  }

  private static Moments of(Tensor x, boolean skipsNan) {
    return (skipsNan && Kind.isFloating(x.dtype()) ? SKIPPING_NAN : OF_ALL)
        .get(Formulas.arithmeticType(resultType(x)));
  }

  private static Tensor mean(String function, Tensor x, Axes axes, boolean skipsNan) {
    Moments moments = of(x, skipsNan);
    try (ReductionCall reduction = new ReductionCall(function, x, axes)) {
      return reduction.result(
          reduction.derive(resultType(x), moments.quotient, moments.sumAndCount(reduction)));
    }
  }

  /** The variance or its root, in two passes. */
  private static Tensor spread(
      String function,
      Tensor x,
      Axes axes,
      double correction,
      boolean skipsNan,
      boolean takesRoot) {
    Moments moments = of(x, skipsNan);
    try (ReductionCall reduction = new ReductionCall(function, x, axes)) {
      List<Object> sumAndCount = moments.sumAndCount(reduction);
      Tensor mean = reduction.derive(moments.working, moments.quotient, sumAndCount);
      if (!mean.awaitsReduction()) {
        Planner.materialize(mean);
      }
      List<Object> operands =
          new ArrayList<>(reduction.fold(moments.deviations, reduction.stretched(mean)));
      operands.add(sumAndCount.get(moments.parts));
      operands.add(Scalar.ofComplex(correction, 0, Kind.part(moments.working)));
      Formula formula = takesRoot ? moments.standardDeviation : moments.variance;
      return reduction.result(reduction.derive(Kind.part(resultType(x)), formula, operands));
    }
  }

  /** The parts of the sum, and then the count, which is a scalar unless NaN is skipped. */
  private List<Object> sumAndCount(ReductionCall reduction) {
    List<Object> states = new ArrayList<>(reduction.fold(sum));
    if (!skipsNan) {
      states.add(Scalar.ofInteger(reduction.count(), false, DType.INT64));
    }
    return states;
  }

  /** An element's share of {@link #sumAndCount}. */
  private List<Term> term(Value[] in) {
    if (!skipsNan) {
      return in[0].to(working).parts();
    }
    Term missing = FloatingPoint.isnan(in[0]);
    List<Term> state = new ArrayList<>(Sums.zeroIf(missing, in[0].to(working)).parts());
    state.add(missing.not().to(DType.INT64));
    return state;
  }

  private Value quotient(Value... sumAndCount) {
    Term count = sumAndCount[parts].real().to(Kind.part(working));
    return ReductionCall.join(sumAndCount, 0, parts).eachPart(part -> part.over(count));
  }

  /**
   * The variance, from the sums of the deviations and of their squares, the count and the
   * correction. The deviations would add up to 0 but for the rounding of the mean, so their sum
   * corrects that error.
   */
  private Term variance(Value... in) {
    Term squares = in[parts].real();
    Term count = in[parts + 1].real().to(Kind.part(working));
    Term zero = count.constant(0);
    Term corrected = squares;
    for (int part = 0; part < parts; part++) {
      corrected = corrected.minus(in[part].real().times(in[part].real().over(count)));
    }
    // Squares that overflowed stay infinite.
    corrected = corrected.isNan().select(squares, corrected.isLess(zero).select(zero, corrected));
    Term freedom = count.minus(in[parts + 2].real());
    return zero.isLess(freedom).select(corrected.over(freedom), count.constant(Double.NaN));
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
