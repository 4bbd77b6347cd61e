package org.ndcl.internal.ops.reduce;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Cacheable;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.PerDType;
import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.ComplexArithmetic;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Tensor;

/**
 * Products of floating-point numbers. Multiplied in a tree, one branch could overflow and another
 * vanish, giving NaN where the product is an ordinary number. So a state is the parts of a value
 * that stays near 1, and then a count of the powers of two that were taken out of it.
 */
public final class FloatProducts {
  /** Scaling steps for an element: enough to bring the smallest subnormal number into range. */
  private static final int STEPS_IN = 3;

  /** Scaling steps for the result: enough to take any value in range to zero or infinity. */
  private static final int STEPS_OUT = 5;

  /** One instance for each result dtype, so that its programs are built once. */
  private static final PerDType<FloatProducts> BY_RESULT = new PerDType<>(FloatProducts::new);

  private final DType type;
  private final int parts;

  /**
   * A value is in range between this and its reciprocal, where the product of two is still safe.
   */
  private final double scale;

  private final ReductionCall.Fold fold;
  private final Formula product = (Formula & Cacheable) this::fromState;

  private FloatProducts(DType result) {
    this.type = Formulas.arithmeticType(result);
    this.parts = Kind.parts(type);
    this.scale = Kind.part(type) == DType.FLOAT32 ? 0x1p48 : 0x1p400;
    this.fold = ReductionCall.Fold.cacheable(reducer(), in -> toState(in[0].to(result)));
  }

  public static Tensor of(Tensor x, Axes axes, DType result) {
    FloatProducts products = BY_RESULT.get(result);
    try (ReductionCall reduction = new ReductionCall("prod", x, axes)) {
      List<Tensor> states = reduction.fold(products.fold);
      return reduction.result(reduction.derive(result, products.product, states));
    }
  }

  private Reducer reducer() {
    List<Scalar> one = new ArrayList<>(List.of(Scalar.ofInteger(1, false, Kind.part(type))));
    if (parts == 2) {
      one.add(new Scalar(Kind.part(type), 0, 0));
    }
    one.add(new Scalar(DType.INT64, 0, 0));
    return Reducer.of(
        one,
        (a, b) -> {
          List<Term> product =
              parts == 1
                  ? List.of(a.get(0).times(b.get(0)))
                  : ComplexArithmetic.multiply(Value.ofParts(a), Value.ofParts(b)).parts();
          // A complex product can be twice that of the larger parts, which takes a second step.
          return intoRange(product, a.get(parts).plus(b.get(parts)), parts);
        });
  }

  private List<Term> toState(Value element) {
    Term none = element.real().constant(new Scalar(DType.INT64, 0, 0));
    return intoRange(element.to(type).parts(), none, STEPS_IN);
  }

  private Value fromState(Value... state) {
    List<Term> value = ReductionCall.join(state, 0, parts).parts();
    Term count = state[parts].real();
    for (int step = 0; step < STEPS_OUT; step++) {
      value =
          scaled(value, count.constant(step).isLess(count), count.isLess(count.constant(-step)));
    }
    return Value.ofParts(value);
  }

  private List<Term> intoRange(List<Term> start, Term startCount, int steps) {
    List<Term> value = start;
    Term count = startCount;
    for (int step = 0; step < steps; step++) {
      Term size = value.get(0).apply(Op.ABS);
      size = parts == 1 ? size : size.apply(Op.MAXIMUM, value.get(1).apply(Op.ABS));
      Term isSmall = size.isLess(size.constant(1 / scale));
      Term isLarge = size.constant(scale).isLess(size);
      value = scaled(value, isSmall, isLarge);
      count = count.plus(isLarge.to(DType.INT64)).minus(isSmall.to(DType.INT64));
    }
    List<Term> state = new ArrayList<>(value);
    state.add(count);
    return state;
  }

  private List<Term> scaled(List<Term> value, Term up, Term down) {
    Term any = value.get(0);
    Term factor =
        up.select(any.constant(scale), down.select(any.constant(1 / scale), any.constant(1)));
    return value.stream().map(part -> part.times(factor)).toList();
  }
}
