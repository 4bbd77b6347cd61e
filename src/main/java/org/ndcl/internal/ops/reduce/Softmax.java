package org.ndcl.internal.ops.reduce;

import static org.ndcl.internal.ir.math.Formulas.binary;
import static org.ndcl.internal.ir.math.Formulas.isZero;
import static org.ndcl.internal.ir.math.PartMath.isFinite;

import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.SpecialFunctions;
import org.ndcl.internal.tracking.Tracking;

/**
 * One call of {@code softmax}, {@code logSoftmax} or {@code logsumexp}. Each subtracts the greatest
 * element before it takes exponentials, so that none overflows.
 */
public final class Softmax implements AutoCloseable {
  private static final Formula WEIGHT = binary((x, top) -> x.minus(top).apply(Op.EXP));
  private static final Formula LOG_OF_PARTS =
      binary((rest, ones) -> rest.plus(ones.minus(1)).apply(Op.LOG1P));
  private static final Formula LOG_OF_TOTAL = binary((top, log) -> shift(top).plus(log));
  private static final Formula LOG_OF_SHARE =
      in -> Value.of(in[0].real().minus(shift(in[1].real())).minus(in[2].real()));

  private final String function;
  private final Tensor x;
  private final Axes kept;
  private final DType result;
  private final DType working;
  private final ReductionCall reduction;
  private final Temporaries temporaries = new Temporaries();

  private Softmax(String function, Tensor x, Axes axes) {
    this.function = function;
    this.x = x;
    this.kept = axes.keepdims();
    this.result = SpecialFunctions.resultType(function, x);
    this.working = Formulas.arithmeticType(result);
    this.reduction = new ReductionCall(function, x, kept);
  }

  public static Tensor softmax(Tensor x, Axes axes) {
    try (Softmax call = new Softmax("softmax", x, axes)) {
      Tensor weights = call.map(call.working, OpCost.COSTLY, WEIGHT, x, call.top());
      Tensor total = call.temporaries.own(Sums.sum(weights, call.kept, null));
      Tensor shares = call.temporaries.own(Arithmetic.DIVIDE.apply(weights, total));
      return Temporaries.keep(call.temporaries.as(shares, call.result));
    }
  }

  public static Tensor logSoftmax(Tensor x, Axes axes) {
    try (Softmax call = new Softmax("logSoftmax", x, axes)) {
      Tensor top = call.top();
      return Temporaries.keep(
          call.map(call.result, OpCost.CHEAP, LOG_OF_SHARE, x, top, call.logOfWeights(top)));
    }
  }

  public static Tensor logsumexp(Tensor x, Axes axes) {
    try (Softmax call = new Softmax("logsumexp", x, axes)) {
      // With no elements the sum is 0, whatever is subtracted.
      Tensor top =
          call.reduction.count() == 0
              ? call.temporaries.own(Sums.sum(x, call.kept, call.working))
              : call.top();
      Tensor log = call.map(call.result, OpCost.CHEAP, LOG_OF_TOTAL, top, call.logOfWeights(top));
      return axes.isKept() ? Temporaries.keep(log) : Views.squeeze(log, axes);
    }
  }

  /** The greatest elements. No result depends on what is subtracted, so they need no gradient. */
  private Tensor top() {
    reduction.requireElements();
    return temporaries.own(Tracking.untracked(() -> Extremes.MAX.value(x, kept)));
  }

  /**
   * The logarithm of the sum of the shifted exponentials. The ones that the greatest elements give
   * are summed apart, or they would swallow a small rest.
   */
  private Tensor logOfWeights(Tensor top) {
    DType type = working;
    ReductionCall.Fold fold =
        new ReductionCall.Fold(
            Sums.adder(List.of(type, type)),
            (tables, in) -> {
              Term gap = in[0].real().to(type).minus(shift(in[1].real().to(type)));
              Term one = isZero(gap).select(gap.constant(1), gap.constant(0));
              return List.of(gap.apply(Op.EXP).minus(one), one);
            });
    List<Tensor> sums = reduction.fold(fold, reduction.stretched(top));
    return map(type, OpCost.COSTLY, LOG_OF_PARTS, sums.get(0), sums.get(1));
  }

  /** Subtracting an infinity would give NaN. */
  private static Term shift(Term top) {
    return isFinite(top).select(top, top.constant(0));
  }

  private Tensor map(DType dtype, OpCost cost, Formula formula, Object... operands) {
    return temporaries.own(
        Elementwise.apply(function, dtype, cost, Formulas.in(working, formula), operands));
  }

  @Override
  public void close() {
    temporaries.close();
    reduction.close();
  }
}
