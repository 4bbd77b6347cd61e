package org.ndcl.internal.ops.signal;

import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Initial;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.ir.math.PartMath;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAxis;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.arrange.Differences;
import org.ndcl.internal.ops.reduce.Scans;

/** NumPy's {@code unwrap}: removes the jumps of a whole period from a sequence of phases. */
public final class Unwrapping {
  private static final String FUNCTION = "unwrap";

  private Unwrapping() {}

  public static Tensor unwrap(Tensor phases, double discont, Axes axis, double period) {
    int along = ArrayAxis.onlyAxis(FUNCTION, axis, phases.ndim());
    if (Kind.isComplex(phases.dtype())) {
      throw new IllegalArgumentException(
          FUNCTION
              + ": the phases are "
              + phases.dtype()
              + "; give real ones, such as from angle()");
    }
    if (!(period > 0 && Double.isFinite(period)) || Double.isNaN(discont)) {
      throw new IllegalArgumentException(
          FUNCTION
              + ": the period is "
              + period
              + " and discont "
              + discont
              + "; give a finite, positive period, and a number");
    }
    DType type = Kind.isFloating(phases.dtype()) ? phases.dtype() : DType.FLOAT64;
    DType working = Formulas.arithmeticType(type);
    if (phases.size() == 0) {
      return Copying.dense(phases, type);
    }
    try (Temporaries temporaries = new Temporaries()) {
      Tensor x = temporaries.as(phases, working);
      Tensor corrections =
          temporaries.own(
              Elementwise.apply(
                  FUNCTION,
                  working,
                  OpCost.COSTLY,
                  Unwrapping::correction,
                  temporaries.own(Differences.once(x, along)),
                  Scalar.ofComplex(Math.max(discont, period / 2), 0, working),
                  Scalar.ofComplex(period, 0, working)));
      Tensor totals =
          temporaries.own(Scans.cumulativeSum(corrections, Axes.of(along), null, Initial.INCLUDED));
      return Elementwise.apply(FUNCTION, type, OpCost.CHEAP, Formulas.of(Op.ADD), x, totals);
    }
  }

  /**
   * Takes a step, the least that counts as a jump, and the period. Half a period keeps its sign.
   */
  private static Value correction(Value... x) {
    Term step = x[0].real();
    Term period = x[2].real();
    Term half = period.times(0.5);
    Term shifted = step.plus(half).apply(Op.REMAINDER, period);
    Term isHalfUp = Formulas.isZero(shifted).and(PartMath.isAbove(step, 0));
    Term wrapped = isHalfUp.select(half, shifted.minus(half));
    return Value.of(
        PartMath.choose(PartMath.magnitude(step).isLess(x[1].real()), 0, wrapped.minus(step)));
  }
}
