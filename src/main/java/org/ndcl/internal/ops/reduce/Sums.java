package org.ndcl.internal.ops.reduce;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.internal.grad.ReductionRules;
import org.ndcl.internal.ir.Cacheable;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.PerDType;
import org.ndcl.internal.ir.ProgramCache;
import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Table;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.elementwise.FloatingPoint;
import org.ndcl.internal.tracking.Tracking;

/** Sums and products, and the truth tests and counts that are sums and products of booleans. */
public final class Sums {
  /** What a total does with its elements. Nothing here is a lambda, which is slow to link. */
  private enum Total implements Function<DType, ReductionCall.Fold> {
    SUM,
    NAN_SUM,
    PRODUCT,
    COUNT;

    @SuppressWarnings("ImmutableEnumChecker") // It is only a cache.
    private final PerDType<ReductionCall.Fold> folds = new PerDType<>(this);

    @Override
    public ReductionCall.Fold apply(DType result) {
      DType working = Formulas.arithmeticType(result);
      return new ReductionCall.Fold(
          this == PRODUCT ? multiplier(working) : adder(partTypes(working)),
          new Entry(this, result));
    }
  }

  /** Converts each element to the result's dtype. FLOAT16 then accumulates as FLOAT32. */
  private static final class Entry implements ProgramCache.Results, Cacheable {
    private final Total total;
    private final DType result;

    Entry(Total total, DType result) {
      this.total = total;
      this.result = result;
    }

    @Override
    public List<Term> of(Table[] tables, Value[] values) {
      Value term = total == Total.COUNT ? values[0].to(DType.BOOL) : values[0];
      term = total == Total.NAN_SUM ? zeroIf(FloatingPoint.isnan(term), term) : term;
      return term.to(result).to(Formulas.arithmeticType(result)).parts();
    }
  }

  private static final Map<List<DType>, Reducer> ADDERS = new ConcurrentHashMap<>();

  private Sums() {}

  public static Tensor sum(Tensor x, Axes axes, @Nullable DType dtype) {
    return total("sum", x, axes, dtype, Total.SUM);
  }

  public static Tensor nansum(Tensor x, Axes axes, @Nullable DType dtype) {
    return total("nansum", x, axes, dtype, Total.NAN_SUM);
  }

  public static Tensor prod(Tensor x, Axes axes, @Nullable DType dtype) {
    if (Tracking.sees(x)) {
      return ReductionRules.prod(x, axes, () -> prod(x, axes, dtype));
    }
    DType result = dtype != null ? dtype : x.dtype();
    if (Kind.isFloating(result)) {
      return FloatProducts.of(x, axes, result);
    }
    return total("prod", x, axes, dtype, Total.PRODUCT);
  }

  public static Tensor all(Tensor x, Axes axes) {
    return total("all", x, axes, DType.BOOL, Total.PRODUCT);
  }

  public static Tensor any(Tensor x, Axes axes) {
    return total("any", x, axes, DType.BOOL, Total.SUM);
  }

  public static Tensor countNonzero(Tensor x, Axes axes) {
    return total("countNonzero", x, axes, DType.INT64, Total.COUNT);
  }

  /** Adds several real values side by side, or takes the "or" of booleans. */
  public static Reducer adder(List<DType> types) {
    Reducer known = ADDERS.get(types);
    if (known == null) {
      List<Scalar> zeros = new ArrayList<>(types.size());
      for (DType type : types) {
        zeros.add(new Scalar(type, 0, 0));
      }
      known = Reducer.by(types.get(0) == DType.BOOL ? Op.BITWISE_OR : Op.ADD, zeros);
      ADDERS.put(List.copyOf(types), known);
    }
    return known;
  }

  public static List<DType> partTypes(DType type) {
    return Collections.nCopies(Kind.parts(type), Kind.part(type));
  }

  public static Value zeroIf(Term condition, Value value) {
    List<Term> parts = new ArrayList<>(2);
    for (Term part : value.parts()) {
      parts.add(condition.select(part.constant(0), part));
    }
    return Value.ofParts(parts);
  }

  private static Reducer multiplier(DType type) {
    Scalar one = Scalar.ofInteger(1, false, type);
    return Reducer.by(type == DType.BOOL ? Op.BITWISE_AND : Op.MULTIPLY, List.of(one));
  }

  private static Tensor total(
      String function, Tensor x, Axes axes, @Nullable DType asked, Total total) {
    DType result = asked != null ? asked : widened(x.dtype());
    try (ReductionCall reduction = new ReductionCall(function, x, axes)) {
      return reduction.resultOfParts(result, reduction.fold(total.folds.get(result)));
    }
  }

  public static DType widened(DType type) {
    return switch (Kind.of(type)) {
      case BOOL, SIGNED -> DType.INT64;
      case UNSIGNED -> DType.UINT64;
      case FLOAT, COMPLEX -> type;
    };
  }
}
