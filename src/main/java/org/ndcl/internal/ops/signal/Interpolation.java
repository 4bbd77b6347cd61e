package org.ndcl.internal.ops.signal;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.SearchSide;
import org.ndcl.core.Shape;
import org.ndcl.internal.grad.SignalRules;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Planner.Lookup;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.WhereAndClip;
import org.ndcl.internal.ops.index.IndexArrays;
import org.ndcl.internal.ops.sort.BinarySearch;
import org.ndcl.internal.ops.sort.Searching;
import org.ndcl.internal.tracking.Tracking;

/** Piecewise linear interpolation, with NumPy's arithmetic. */
public final class Interpolation {
  private static final String NAME = "interp";

  private Interpolation() {}

  public static Tensor linear(
      Object x, Tensor xp, Tensor fp, @Nullable Object left, @Nullable Object right) {
    Searching.requireVector(NAME, "xp", xp);
    if (xp.size() == 0 || !xp.shape().equals(fp.shape())) {
      throw new IllegalArgumentException(
          NAME
              + ": xp and fp must have one length that is not 0, not shapes "
              + xp.shape()
              + " and "
              + fp.shape());
    }
    Devices.requireSame(NAME, xp, fp);
    DType result = Promotion.widest(fp.dtype());
    DType real = Kind.part(result);
    Tensor.requireSupport(fp.backend(), result);
    try (Temporaries temporaries = new Temporaries()) {
      boolean isScalar = JavaScalars.typeOf(x) != null;
      Tensor at =
          isScalar
              ? temporaries.filled(xp, Shape.of(), JavaScalars.convert(NAME, x, real))
              : IndexArrays.onDeviceOf(NAME, xp, x, temporaries);
      if (Kind.isComplex(at.dtype()) || Kind.isComplex(xp.dtype())) {
        throw new IllegalArgumentException(
            NAME + ": x and xp must be real, not " + at.dtype() + " and " + xp.dtype());
      }
      if (Tracking.sees(at) || Tracking.sees(xp, fp)) {
        return SignalRules.interp(
            at, xp, fp, left != null, right != null, () -> linear(at, xp, fp, left, right));
      }
      long last = fp.size() - 1;
      return Elementwise.lookUp(
          NAME,
          result,
          List.of(temporaries.dense(xp, real), temporaries.dense(fp, result)),
          formula(xp.size(), real, result),
          at,
          Scalar.ofLong(xp.size()),
          left != null ? JavaScalars.convert(NAME, left, result) : temporaries.element(fp, 0),
          right != null ? JavaScalars.convert(NAME, right, result) : temporaries.element(fp, last));
    }
  }

  private static Lookup formula(long points, DType real, DType result) {
    BinarySearch search = BinarySearch.of(points, SearchSide.RIGHT);
    return (tables, in) -> {
      Term x = in[0].real().to(real);
      Term length = in[1].real();
      Term after = search.place(tables[0], length, Value.of(x));
      Term before = after.minus(after.constant(1));
      Term x0 = tables[0].at(before).real();
      Value y0 = tables[1].at(before);
      Value inside = between(x, x0, tables[0].at(after).real(), y0, tables[1].at(after));
      Term isPastLast = after.isEqual(length);
      Value value = WhereAndClip.select(x.isEqual(x0).or(isPastLast), y0, inside);
      value = WhereAndClip.select(isPastLast.and(x0.isLess(x)), in[3].to(result), value);
      value = WhereAndClip.select(Formulas.isZero(after), in[2].to(result), value);
      return points == 1 ? value : WhereAndClip.select(x.isNan(), Value.of(x).to(result), value);
    };
  }

  /**
   * Interpolates between two points. Starting from an infinite end gives NaN, so then the other end
   * is tried.
   */
  private static Value between(Term x, Term x0, Term x1, Value y0, Value y1) {
    Term run = x1.minus(x0);
    List<Term> parts = new ArrayList<>(2);
    for (int i = 0; i < y0.parts().size(); i++) {
      Term from = y0.parts().get(i);
      Term to = y1.parts().get(i);
      Term slope =
          y0.isComplex()
              ? to.minus(from).times(run.constant(1).over(run))
              : to.minus(from).over(run);
      Term forwards = slope.times(x.minus(x0)).plus(from);
      Term backwards = slope.times(x.minus(x1)).plus(to);
      Term level = backwards.isNan().and(from.isEqual(to)).select(from, backwards);
      parts.add(forwards.isNan().select(level, forwards));
    }
    return Value.ofParts(parts);
  }
}
