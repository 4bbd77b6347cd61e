package org.ndcl.internal.ops.reduce;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.internal.grad.ReductionRules;
import org.ndcl.internal.ir.Integers;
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
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.FloatingPoint;
import org.ndcl.internal.tracking.Tracking;

/**
 * {@code min} and {@code max}, with their {@code arg} and {@code nan} forms. Complex numbers
 * compare by their real part first.
 */
@SuppressWarnings("ImmutableEnumChecker") // The folds are only a cache.
public enum Extremes {
  MIN("min", "nanmin", "argmin", Op.MINIMUM, Reducer.Goal.LEAST),
  MAX("max", "nanmax", "argmax", Op.MAXIMUM, Reducer.Goal.GREATEST);

  /** Among fewer elements, narrow indices save less than converting the result costs. */
  private static final long MIN_SIZE_FOR_NARROW_INDICES = 1 << 15;

  /** The same for a search of a whole real array, whose main loop on a CPU has no indices. */
  private static final long MIN_SEARCH_FOR_NARROW_INDICES = 1 << 22;

  /** What a fold finds. */
  private enum Form {
    VALUE,
    VALUE_SKIPPING_NAN,
    NARROW_INDEX,
    WIDE_INDEX
  }

  /** The folds of one form, each made when its arithmetic type is first met. */
  private final class Folds implements Function<DType, ReductionCall.Fold> {
    private final Form form;
    private final PerDType<ReductionCall.Fold> made = new PerDType<>(this);

    Folds(Form form) {
      this.form = form;
    }

    ReductionCall.Fold of(Tensor x) {
      return made.get(Formulas.arithmeticType(x.dtype()));
    }

    @Override
    public ReductionCall.Fold apply(DType type) {
      if (form == Form.NARROW_INDEX || form == Form.WIDE_INDEX) {
        return indexFold(type, form == Form.NARROW_INDEX ? DType.INT32 : DType.INT64);
      }
      return ReductionCall.Fold.cacheable(
          form == Form.VALUE ? best(type) : bestSkippingNan(type), in -> in[0].to(type).parts());
    }
  }

  private final String function;
  private final String nanFunction;
  private final String indexFunction;
  private final Op op;
  private final Reducer.Goal goal;

  private final Folds values = new Folds(Form.VALUE);
  private final Folds valuesSkippingNan = new Folds(Form.VALUE_SKIPPING_NAN);
  private final Folds narrowIndices = new Folds(Form.NARROW_INDEX);
  private final Folds wideIndices = new Folds(Form.WIDE_INDEX);

  Extremes(String function, String nanFunction, String indexFunction, Op op, Reducer.Goal goal) {
    this.function = function;
    this.nanFunction = nanFunction;
    this.indexFunction = indexFunction;
    this.op = op;
    this.goal = goal;
  }

  /** NaN if any element is. */
  public Tensor value(Tensor x, Axes axes) {
    return find(function, x, axes, values.of(x));
  }

  /** NaN only if every element is. */
  public Tensor valueSkippingNan(Tensor x, Axes axes) {
    return find(nanFunction, x, axes, valuesSkippingNan.of(x));
  }

  /** The index of the first NaN, or else of the first of the best elements. */
  public Tensor index(Tensor x, Axes axes) {
    if (Tracking.sees(x)) {
      return Tracking.untracked(() -> index(x, axes));
    }
    try (ReductionCall reduction = new ReductionCall(indexFunction, x, axes)) {
      reduction.requireElements();
      // INT32 indices take no more vector width than 32-bit values do.
      long count = reduction.count();
      boolean isOneSearch = count == x.size() && !Kind.isComplex(x.dtype());
      boolean isNarrow =
          x.size() >= (isOneSearch ? MIN_SEARCH_FOR_NARROW_INDICES : MIN_SIZE_FOR_NARROW_INDICES)
              && count < Integer.MAX_VALUE;
      List<Tensor> states =
          reduction.fold((isNarrow ? narrowIndices : wideIndices).of(x), reduction.indices());
      return reduction.resultOfParts(DType.INT64, List.of(states.get(states.size() - 1)));
    }
  }

  /** {@code ptp}: the largest element less the smallest. */
  public static Tensor range(Tensor x, Axes axes) {
    ReductionCall.requireElements("ptp", x, axes);
    if (x.dtype() == DType.BOOL) {
      throw new IllegalArgumentException(
          "ptp: BOOL values have no difference; convert with astype");
    }
    try (Tensor largest = MAX.value(x, axes);
        Tensor least = MIN.value(x, axes)) {
      return Arithmetic.SUBTRACT.apply(largest, least);
    }
  }

  private Reducer best(DType type) {
    return Kind.isComplex(type)
        ? Reducer.of(worst(type), (a, b) -> better(Value.ofParts(a), Value.ofParts(b)))
        : Reducer.by(op, worst(type));
  }

  private Reducer bestSkippingNan(DType type) {
    return Reducer.of(
        Kind.isFloating(type) ? everyPart(Double.NaN, type) : worst(type),
        (a, b) -> {
          Value one = Value.ofParts(a);
          Value other = Value.ofParts(b);
          return pick(
              FloatingPoint.isnan(one), b, pick(FloatingPoint.isnan(other), a, better(one, other)));
        });
  }

  private ReductionCall.Fold indexFold(DType type, DType indexType) {
    List<Scalar> identity = new ArrayList<>(worst(type));
    identity.add(new Scalar(indexType, Integers.max(indexType), 0));
    Reducer reducer = Reducer.of(identity, (a, b) -> pick(comesFirst(b, a), b, a));
    return ReductionCall.Fold.cacheable(
        Kind.isComplex(type) ? reducer : reducer.seeking(goal),
        in -> {
          List<Term> state = new ArrayList<>(in[0].to(type).parts());
          state.add(in[1].real().to(indexType));
          return state;
        });
  }

  private static Tensor find(String name, Tensor x, Axes axes, ReductionCall.Fold fold) {
    if (Tracking.sees(x)) {
      return ReductionRules.extreme(x, axes, () -> find(name, x, axes, fold));
    }
    try (ReductionCall reduction = new ReductionCall(name, x, axes)) {
      reduction.requireElements();
      return reduction.resultOfParts(x.dtype(), reduction.fold(fold));
    }
  }

  private List<Term> better(Value a, Value b) {
    if (!a.isComplex()) {
      return List.of(a.real().apply(op, b.real()));
    }
    return (this == MIN ? ComplexArithmetic.minimum(a, b) : ComplexArithmetic.maximum(a, b))
        .parts();
  }

  /** A strict order of states that are a value and then its index. */
  private Term comesFirst(List<Term> one, List<Term> other) {
    int parts = one.size() - 1;
    Term result = one.get(parts).isLess(other.get(parts));
    Term earlier = result;
    for (int part = parts - 1; part >= 0; part--) {
      Term a = one.get(part);
      Term b = other.get(part);
      result = (this == MIN ? a.isLess(b) : b.isLess(a)).or(a.isEqual(b).and(result));
    }
    Term oneIsNan = FloatingPoint.isnan(Value.ofParts(one.subList(0, parts)));
    Term otherIsNan = FloatingPoint.isnan(Value.ofParts(other.subList(0, parts)));
    return otherIsNan.select(oneIsNan.and(earlier), oneIsNan.or(result));
  }

  private List<Scalar> worst(DType type) {
    double infinity = this == MIN ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    // An infinity saturates to the limit of an integer type.
    return everyPart(type == DType.BOOL && this == MAX ? 0 : infinity, type);
  }

  private static List<Scalar> everyPart(double value, DType type) {
    return Collections.nCopies(Kind.parts(type), Scalar.ofComplex(value, 0, Kind.part(type)));
  }

  private static List<Term> pick(Term condition, List<Term> ifTrue, List<Term> ifFalse) {
    List<Term> picked = new ArrayList<>(ifTrue.size());
    for (int i = 0; i < ifTrue.size(); i++) {
      picked.add(condition.select(ifTrue.get(i), ifFalse.get(i)));
    }
    return picked;
  }
}
