package org.ndcl.internal.ops.sort;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.QuantileMethod;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.index.IndexArrays;
import org.ndcl.internal.ops.reduce.Extremes;

/**
 * Where quantiles lie in a sorted row. Ranks and weights are tensors if q is an array. For a scalar
 * they are {@link Scalar}s, found on the host so that the device needs no double precision.
 *
 * @param shape that of q
 * @param blend null if each quantile is the element of the lower rank
 */
record Ranks(Shape shape, Object lower, @Nullable Blend blend) {
  /**
   * The interpolation of a quantile between two neighbouring elements.
   *
   * @param weight the share of the gap to add to the lower element, or if negative to the upper. As
   *     a tensor it has one more axis than q, of length 1.
   * @param dtype that of the quantiles
   */
  record Blend(Object upper, Object weight, DType dtype) {}

  /** For the rows of a matrix, which have elements. */
  static Ranks of(
      String function, Tensor rows, Object q, QuantileMethod method, Temporaries owner) {
    DType scalarType = JavaScalars.typeOf(q);
    if (scalarType == null) {
      return ofArray(
          function, rows, IndexArrays.onDeviceOf(function, rows, q, owner), method, owner);
    }
    requireReal(function, scalarType);
    double fraction = JavaScalars.convert(function, q, DType.FLOAT64).realValue();
    requireFraction(function, fraction);
    long last = rows.shape().get(1) - 1;
    double place = last * fraction;
    long lower =
        (long)
            switch (method) {
              case HIGHER -> Math.ceil(place);
              case NEAREST -> Math.rint(place);
              case LINEAR, LOWER, MIDPOINT -> Math.floor(place);
            };
    if (!blends(method, scalarType)) {
      return new Ranks(Shape.of(), Scalar.ofLong(lower), null);
    }
    double share = method == QuantileMethod.MIDPOINT && place > lower ? 0.5 : place - lower;
    DType dtype = Promotion.withScalar(rows.dtype(), DType.FLOAT64);
    Scalar weight = Scalar.ofComplex(share < 0.5 ? share : share - 1, 0, dtype);
    Scalar upper = Scalar.ofLong(Math.min(lower + 1, last));
    Blend blend = new Blend(upper, weight.as(Formulas.arithmeticType(dtype)), dtype);
    return new Ranks(Shape.of(), Scalar.ofLong(lower), blend);
  }

  private static Ranks ofArray(
      String function, Tensor rows, Tensor q, QuantileMethod method, Temporaries owner) {
    requireReal(function, q.dtype());
    if (q.size() > 0) {
      requireFraction(function, ElementReads.getDouble(owner.own(Extremes.MIN.value(q, Axes.ALL))));
      requireFraction(function, ElementReads.getDouble(owner.own(Extremes.MAX.value(q, Axes.ALL))));
    }
    boolean blends = blends(method, q.dtype());
    DType fractionType = Kind.isFloating(q.dtype()) ? q.dtype() : DType.FLOAT64;
    DType placeType =
        blends || Kind.isFloating(q.dtype()) ? Formulas.arithmeticType(fractionType) : DType.INT64;
    Scalar last = Scalar.ofLong(rows.shape().get(1) - 1);
    Tensor place =
        owner.derive(
            function, placeType, in -> in[0].to(placeType).times(in[1]), q, last.as(placeType));
    Tensor lower = ranks(function, place, last, at -> wholePlace(at, method), owner);
    if (!blends) {
      return new Ranks(q.shape(), lower, null);
    }
    Tensor upper = ranks(function, lower, last, rank -> rank.plus(rank.constant(1)), owner);
    Tensor weight = owner.derive(function, placeType, in -> weight(in[0], method), place);
    Tensor beforeRows = owner.view(weight, Rearranging.insert(weight.layout(), 1L << q.ndim()));
    DType dtype = Promotion.promote(rows.dtype(), fractionType);
    return new Ranks(q.shape(), lower, new Blend(upper, beforeRows, dtype));
  }

  /**
   * Whether to interpolate. NumPy keeps the elements' dtype for an integer q (0 or 1), except with
   * MIDPOINT.
   */
  private static boolean blends(QuantileMethod method, DType q) {
    return method == QuantileMethod.MIDPOINT
        || (method == QuantileMethod.LINEAR && Kind.isFloating(q));
  }

  private static Tensor ranks(
      String function, Tensor from, Scalar last, UnaryOperator<Term> rank, Temporaries owner) {
    return owner.derive(
        function,
        DType.INT64,
        in -> rank.apply(in[0]).to(DType.INT64).apply(Op.MINIMUM, in[1]),
        from,
        last);
  }

  private static Term wholePlace(Term place, QuantileMethod method) {
    Op rounding =
        switch (method) {
          case HIGHER -> Op.CEIL;
          case NEAREST -> Op.RINT;
          case LINEAR, LOWER, MIDPOINT -> Op.FLOOR;
        };
    return Formulas.isFloat(place) ? place.apply(rounding) : place;
  }

  private static Term weight(Term place, QuantileMethod method) {
    Term half = place.constant(0.5);
    Term share = place.minus(place.apply(Op.FLOOR));
    if (method == QuantileMethod.MIDPOINT) {
      share = Formulas.isZero(share).select(share, half);
    }
    return share.isLess(half).select(share, share.minus(share.constant(1)));
  }

  private static void requireReal(String function, DType q) {
    if (Kind.isComplex(q)) {
      throw new IllegalArgumentException(function + ": q must be real, not " + q);
    }
  }

  private static void requireFraction(String function, double q) {
    if (!(q >= 0 && q <= 1)) {
      throw new IllegalArgumentException(
          function + ": q must lie from 0 to 1, not at " + q + "; divide a percentage by 100");
    }
  }
}
