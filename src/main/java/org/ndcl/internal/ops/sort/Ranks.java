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
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.index.IndexArrays;
import org.ndcl.internal.ops.reduce.Extremes;

/**
 * Where quantiles lie in a sorted row. Ranks and weights are tensors if q is an array. For a scalar
 * they are {@link Scalar}s, found on the host so that the device needs no double precision. If rows
 * differ in length, they are tensors with a last axis for the rows.
 *
 * @param shape that of q
 * @param blend null if each quantile is the element of the lower rank
 */
record Ranks(Shape shape, Object lower, @Nullable Blend blend) {
  /**
   * The interpolation of a quantile between two neighbouring elements.
   *
   * @param weight the share of the gap to add to the lower element, or if negative to the upper. As
   *     a tensor it has one more axis than q.
   * @param dtype that of the quantiles
   */
  record Blend(Object upper, Object weight, DType dtype) {}

  /**
   * Checks a q that runs from 0 to {@code whole}, and returns it as a number or a tensor up to 1.
   */
  static Object fractions(String function, Tensor x, Object q, int whole, Temporaries owner) {
    DType scalarType = JavaScalars.typeOf(q);
    if (scalarType != null) {
      requireReal(function, scalarType);
      double value = JavaScalars.convert(function, q, DType.FLOAT64).realValue();
      requireWithin(function, value, whole);
      return whole == 1 ? q : (Object) (value / whole);
    }
    Tensor all = IndexArrays.onDeviceOf(function, x, q, owner);
    requireReal(function, all.dtype());
    if (all.size() > 0) {
      for (Extremes end : Extremes.values()) {
        requireWithin(function, ElementReads.getDouble(owner.own(end.value(all, Axes.ALL))), whole);
      }
    }
    return whole == 1 ? all : owner.own(Arithmetic.DIVIDE.apply(all, whole));
  }

  /**
   * For the rows of a matrix, which have elements.
   *
   * @param counts how many leading elements of each sorted row count, or null for all
   * @param q from {@link #fractions}
   */
  static Ranks of(
      String function,
      Tensor rows,
      @Nullable Tensor counts,
      Object q,
      QuantileMethod method,
      Temporaries owner) {
    if (counts != null) {
      return ofEachRow(function, rows, counts, q, method, owner);
    }
    if (q instanceof Tensor all) {
      return ofArray(
          function, rows.dtype(), Scalar.ofLong(rows.shape().get(1) - 1), all, method, owner);
    }
    DType scalarType = JavaScalars.requireType(function, q);
    double fraction = JavaScalars.convert(function, q, DType.FLOAT64).realValue();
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

  /** A scalar q needs double precision here, so it goes to {@code jvm} from a device with none. */
  private static Ranks ofEachRow(
      String function,
      Tensor rows,
      Tensor counts,
      Object q,
      QuantileMethod method,
      Temporaries owner) {
    Tensor lasts =
        owner.derive(
            function,
            DType.INT64,
            in -> in[0].minus(1).apply(Op.MAXIMUM, in[0].constant(0)),
            counts);
    if (q instanceof Tensor all) {
      return ofArray(function, rows.dtype(), lasts, all, method, owner);
    }
    Tensor near = owner.on(lasts, Devices.orJvm(rows.backend(), DType.FLOAT64));
    DType type =
        Kind.isFloating(JavaScalars.requireType(function, q)) ? DType.FLOAT64 : DType.INT64;
    Tensor fraction = owner.filled(near, Shape.of(), JavaScalars.convert(function, q, type));
    Ranks ranks = ofArray(function, rows.dtype(), near, fraction, method, owner);
    Tensor lower = owner.on((Tensor) ranks.lower, rows.backend());
    if (ranks.blend == null) {
      return new Ranks(ranks.shape, lower, null);
    }
    Tensor upper = owner.on((Tensor) ranks.blend.upper, rows.backend());
    Tensor weight = owner.as((Tensor) ranks.blend.weight, Formulas.arithmeticType(rows.dtype()));
    return new Ranks(
        ranks.shape, lower, new Blend(upper, owner.on(weight, rows.backend()), rows.dtype()));
  }

  /** The last rank is an INT64 scalar, or a vector with one for each row. */
  private static Ranks ofArray(
      String function,
      DType elements,
      Object last,
      Tensor q,
      QuantileMethod method,
      Temporaries owner) {
    boolean blends = blends(method, q.dtype());
    DType fractionType = Kind.isFloating(q.dtype()) ? q.dtype() : DType.FLOAT64;
    DType placeType =
        blends || Kind.isFloating(q.dtype()) ? Formulas.arithmeticType(fractionType) : DType.INT64;
    Tensor fractions = last instanceof Tensor ? beforeRows(q, owner) : q;
    Tensor place =
        owner.derive(
            function,
            placeType,
            in -> in[0].to(placeType).times(in[1].to(placeType)),
            fractions,
            last);
    Tensor lower = ranks(function, place, last, at -> wholePlace(at, method), owner);
    if (!blends) {
      return new Ranks(q.shape(), lower, null);
    }
    Tensor upper = ranks(function, lower, last, rank -> rank.plus(rank.constant(1)), owner);
    Tensor weight = owner.derive(function, placeType, in -> weight(in[0], method), place);
    DType dtype = Promotion.promote(elements, fractionType);
    Tensor weights = last instanceof Tensor ? weight : beforeRows(weight, owner);
    return new Ranks(q.shape(), lower, new Blend(upper, weights, dtype));
  }

  private static Tensor beforeRows(Tensor x, Temporaries owner) {
    return owner.view(x, Rearranging.insert(x.layout(), 1L << x.ndim()));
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
      String function, Tensor from, Object last, UnaryOperator<Term> rank, Temporaries owner) {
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

  private static void requireWithin(String function, double q, int whole) {
    if (!(q >= 0 && q <= whole)) {
      throw new IllegalArgumentException(
          function
              + ": q must lie from 0 to "
              + whole
              + ", not at "
              + q
              + (whole == 1 ? "; divide a percentage by 100" : ""));
    }
  }
}
