package org.ndcl.internal.ops.reduce;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.PerDType;
import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.elementwise.FloatingPoint;

/** Sums and products, and the truth tests and counts that are sums and products of booleans. */
public final class Sums {
  private static final PerDType<ReductionCall.Fold> SUM =
      folds(Sums::adder, UnaryOperator.identity());
  private static final PerDType<ReductionCall.Fold> NAN_SUM =
      folds(Sums::adder, value -> zeroIf(FloatingPoint.isnan(value), value));
  private static final PerDType<ReductionCall.Fold> PRODUCT =
      folds(Sums::multiplier, UnaryOperator.identity());
  private static final PerDType<ReductionCall.Fold> COUNT =
      folds(Sums::adder, value -> value.to(DType.BOOL));

  private Sums() {}

  public static Tensor sum(Tensor x, Axes axes, @Nullable DType dtype) {
    return total("sum", x, axes, dtype, SUM);
  }

  public static Tensor nansum(Tensor x, Axes axes, @Nullable DType dtype) {
    return total("nansum", x, axes, dtype, NAN_SUM);
  }

  public static Tensor prod(Tensor x, Axes axes, @Nullable DType dtype) {
    DType result = dtype != null ? dtype : x.dtype();
    if (Kind.isFloating(result)) {
      return FloatProducts.of(x, axes, result);
    }
    return total("prod", x, axes, dtype, PRODUCT);
  }

  public static Tensor all(Tensor x, Axes axes) {
    return total("all", x, axes, DType.BOOL, PRODUCT);
  }

  public static Tensor any(Tensor x, Axes axes) {
    return total("any", x, axes, DType.BOOL, SUM);
  }

  public static Tensor countNonzero(Tensor x, Axes axes) {
    return total("countNonzero", x, axes, DType.INT64, COUNT);
  }

  /** Adds several real values side by side. */
  public static Reducer adder(List<DType> types) {
    List<Scalar> zeros = new ArrayList<>(types.size());
    for (DType type : types) {
      zeros.add(new Scalar(type, 0, 0));
    }
    return Reducer.of(
        zeros,
        (a, b) -> {
          List<Term> sums = new ArrayList<>(a.size());
          for (int i = 0; i < a.size(); i++) {
            sums.add(a.get(i).apply(types.get(i) == DType.BOOL ? Op.BITWISE_OR : Op.ADD, b.get(i)));
          }
          return sums;
        });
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

  private static Reducer adder(DType type) {
    return adder(partTypes(type));
  }

  private static Reducer multiplier(DType type) {
    Scalar one = Scalar.ofInteger(1, false, type);
    Op times = type == DType.BOOL ? Op.BITWISE_AND : Op.MULTIPLY;
    return Reducer.of(List.of(one), (a, b) -> List.of(a.get(0).apply(times, b.get(0))));
  }

  /**
   * A fold for each result dtype. Each element is converted to that first; FLOAT16 then accumulates
   * as FLOAT32.
   */
  private static PerDType<ReductionCall.Fold> folds(
      Function<DType, Reducer> reducer, UnaryOperator<Value> prepare) {
    return new PerDType<>(
        result -> {
          DType working = Formulas.arithmeticType(result);
          return ReductionCall.Fold.cacheable(
              reducer.apply(working), in -> prepare.apply(in[0]).to(result).to(working).parts());
        });
  }

  private static Tensor total(
      String function,
      Tensor x,
      Axes axes,
      @Nullable DType asked,
      PerDType<ReductionCall.Fold> folds) {
    DType result = asked != null ? asked : widened(x.dtype());
    try (ReductionCall reduction = new ReductionCall(function, x, axes)) {
      return reduction.resultOfParts(result, reduction.fold(folds.get(result)));
    }
  }

  static DType widened(DType type) {
    return switch (Kind.of(type)) {
      case BOOL, SIGNED -> DType.INT64;
      case UNSIGNED -> DType.UINT64;
      case FLOAT, COMPLEX -> type;
    };
  }
}
