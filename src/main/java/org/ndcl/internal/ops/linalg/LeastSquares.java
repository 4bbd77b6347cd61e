package org.ndcl.internal.ops.linalg;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.grad.SpectralRules;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.math.PartMath;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.DataTypes;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.Operands;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.linalg.HostStack.Part;
import org.ndcl.internal.ops.reduce.Extremes;
import org.ndcl.internal.ops.reduce.Sums;
import org.ndcl.internal.spectral.Matrix;
import org.ndcl.internal.spectral.Products;
import org.ndcl.internal.spectral.QrFactors;
import org.ndcl.internal.spectral.Rows;
import org.ndcl.internal.spectral.SingularTriplets;
import org.ndcl.internal.tracking.Tracking;

/** Ranks, pseudo-inverses and least squares, from the singular value decomposition. */
public final class LeastSquares {
  /**
   * The most epsilons that the long side adds to the default cut-off in single precision. Rounding
   * the elements moves a singular value by at most {@code sqrt(min(m, n)) / 2} epsilons of the
   * largest, whatever the long side, and the decomposition is in double precision.
   */
  private static final int MAX_SINGLE_EPSILONS = 4;

  /** The same in double precision, where the errors of the decomposition must fit as well. */
  private static final int MAX_DOUBLE_EPSILONS = 1024;

  /** The relative error that {@code lstsq} allows for in an element of single precision. */
  private static final double SINGLE_ELEMENT_ERROR = 2 * Math.ulp(1f);

  // Data beyond this size, or below its reciprocal, may have to be scaled by so much.
  private static final double MAX_UNSCALED = 0x1p900;
  private static final double SCALE = 0x1p200;

  /** Both of those in single precision. */
  private static final double SINGLE_SCALE = 0x1p64;

  private LeastSquares() {}

  /**
   * A reduced SVD. {@code shares} is each singular value divided by the largest.
   *
   * @param projection the right-hand sides as {@link QrFactors#project} leaves them, if any were
   *     given
   */
  private record Factors(
      Tensor uh, Tensor s, Tensor v, Tensor shares, @Nullable Tensor projection) {
    /**
     * If right-hand sides are given, the matrix is tall, and this is the SVD of the R of its QR
     * decomposition. The sides are then projected with no need to form Q. If it {@code splits},
     * only the quotient of {@code v} and {@code s} is that of the SVD, and neither overflows.
     */
    static Factors of(
        String function,
        Tensor x,
        @Nullable Tensor sides,
        DType type,
        boolean splits,
        Temporaries temporaries) {
      long count = SingularValues.count(function, x);
      Part values = Part.of(Kind.part(type), count);
      Part uh = Part.ofAdjoint(type, count, sides == null ? x.shape().get(-2) : count);
      List<Part> wanted =
          new ArrayList<>(List.of(uh, values, Part.of(type, x.shape().get(-1), count), values));
      if (sides != null) {
        wanted.add(Part.of(type, count + 1, sides.shape().get(1)));
      }
      List<Tensor> parts =
          HostStack.map(
              function,
              x,
              wanted,
              (matrix, products) -> factor(matrix, sides, splits, leastShare(type), products));
      parts.forEach(temporaries::own);
      return new Factors(
          parts.get(0),
          parts.get(1),
          parts.get(2),
          parts.get(3),
          sides == null ? null : parts.get(4));
    }

    private static List<Matrix> factor(
        Matrix a, @Nullable Tensor sides, boolean splits, double leastShare, Products products) {
      SingularTriplets svd = SingularTriplets.forLeastSquares(a, products);
      Matrix v = svd.rightVectors(false);
      Matrix s = splits ? svd.splitValues(v) : svd.values();
      Matrix shares = svd.shares(leastShare);
      if (sides == null) {
        return List.of(svd.leftVectors(false), s, v, shares);
      }
      Matrix b = new Matrix(a.rows(), (int) sides.shape().get(1), a.isComplex());
      MatrixTransfer.download(sides, List.of(Rows.of(b)), Order.C);
      return List.of(svd.leftVectorsOfR(), s, v, shares, svd.qr().project(b));
    }
  }

  public static Tensor matrixRank(Tensor x, @Nullable Object rtol) {
    if (Tracking.sees(x)) {
      return Tracking.untracked(() -> matrixRank(x, rtol));
    }
    String function = "matrixRank";
    DType real = Kind.part(MatrixChecks.workingType(function, x));
    Part part = Part.of(real, SingularValues.count(function, x));
    try (Temporaries temporaries = new Temporaries()) {
      Object limit = limit(function, x, real, rtol, temporaries);
      List<Tensor> shares =
          HostStack.map(
              function,
              x,
              List.of(part),
              (matrix, products) ->
                  List.of(new SingularTriplets(matrix, false, products).shares(leastShare(real))));
      Tensor kept = kept(function, temporaries.own(shares.get(0)), limit, temporaries);
      return Sums.countNonzero(kept, Axes.of(-1));
    }
  }

  public static Tensor pinv(Tensor x, @Nullable Object rtol) {
    if (Tracking.sees(x)) {
      return SpectralRules.pinv(x, rtol != null, () -> pinv(x, rtol));
    }
    MatrixChecks.requireMatrices("pinv", x);
    DType type = MatrixChecks.workingType("pinv", x);
    try (Temporaries temporaries = new Temporaries()) {
      Object limit = limit("pinv", x, Kind.part(type), rtol, temporaries);
      Factors factors = Factors.of("pinv", x, null, type, true, temporaries);
      Tensor kept = kept("pinv", factors.shares, limit, temporaries);
      return MatrixProducts.matmul(
          factors.v, divideRows("pinv", factors.uh, factors.s, kept, temporaries));
    }
  }

  public static List<Tensor> lstsq(Tensor a, Tensor b, @Nullable Double rcond) {
    if (Tracking.sees(a, b)) {
      return SpectralRules.lstsq(a, b, () -> lstsq(a, b, rcond));
    }
    requireSystem(a, b);
    DType result = MatrixChecks.workingType("lstsq", a, b);
    Devices.requireSame("lstsq", a, b);
    if (!a.backend().supports(DType.FLOAT64)) {
      return lstsqInJava(a, b, rcond);
    }
    DType type = Promotion.widest(result);
    DType real = Kind.part(type);
    long m = a.shape().get(0);
    long n = a.shape().get(1);
    // A negative rcond stands for one epsilon, as in LAPACK.
    double rtol =
        rcond == null ? defaultCutOff(a, DType.FLOAT64) : rcond < 0 ? Math.ulp(1.0) : rcond;
    try (Temporaries temporaries = new Temporaries()) {
      Object limit = limit("lstsq", a, real, rtol, temporaries);
      Tensor sides = b.ndim() == 1 ? temporaries.reshape(b, m, 1) : b;
      boolean dropsNoise = rcond == null && Kind.part(a.dtype()) == DType.FLOAT32;
      Fit fit = fit(a, sides, type, limit, dropsNoise, temporaries);
      if (!fit.isInRange(temporaries)) {
        Tensor ofA = scaleIntoRange(temporaries.as(a, type), Axes.ALL, temporaries);
        Tensor ofSides = scaleIntoRange(temporaries.as(sides, type), Axes.of(0), temporaries);
        Tensor scaledA = divided(temporaries.as(a, type), ofA, temporaries);
        Tensor scaledSides = divided(temporaries.as(sides, type), ofSides, temporaries);
        fit =
            fit(scaledA, scaledSides, type, limit, dropsNoise, temporaries)
                .unscaled(ofA, ofSides, temporaries);
      }
      return Temporaries.keep(
          List.of(
              temporaries.as(b.ndim() == 1 ? temporaries.reshape(fit.x, n) : fit.x, result),
              temporaries.as(fit.residuals, Kind.part(result)),
              fit.rank,
              temporaries.as(fit.s, Kind.part(result))));
    }
  }

  /** The results of {@code lstsq} in double precision, with a column of x for each side. */
  private record Fit(Tensor x, Tensor residuals, Tensor rank, Tensor s) {
    /** Whether the values and the sides' coordinates were safe from overflow and underflow. */
    boolean isInRange(Temporaries owner) {
      if (s.size() == 0 || x.size() == 0) {
        return true;
      }
      double largest = ElementReads.getDouble(s, 0);
      Complex sum = ElementReads.getComplex(owner.own(Sums.sum(x, Axes.ALL, null)));
      return (largest == 0 || largest >= 1 / MAX_UNSCALED)
          && Double.isFinite(largest + sum.real() + sum.imag());
    }

    /** The fit of the system whose matrix and sides were divided by these scales. */
    Fit unscaled(Tensor ofA, Tensor ofSides, Temporaries owner) {
      Tensor squares = owner.own(Arithmetic.MULTIPLY.apply(ofSides, ofSides));
      return new Fit(
          divided(x, divided(ofA, ofSides, owner), owner),
          residuals.size() == 0
              ? residuals
              : owner.own(Arithmetic.MULTIPLY.apply(residuals, squares)),
          rank,
          owner.own(Arithmetic.MULTIPLY.apply(s, ofA)));
    }
  }

  private static Fit fit(
      Tensor a, Tensor sides, DType type, Object limit, boolean dropsNoise, Temporaries owner) {
    long n = a.shape().get(1);
    Factors factors;
    if (isWorthProjecting(a, sides)) {
      TallSystem system = new TallSystem(a, sides).shortened(type, owner);
      factors = Factors.of("lstsq", system.a(), system.sides(), type, false, owner);
    } else {
      factors = Factors.of("lstsq", a, null, type, false, owner);
    }
    Tensor kept = kept("lstsq", factors.shares, limit, owner);
    if (dropsNoise) {
      kept = withoutRoundingNoise(kept, owner.as(a, type), factors, owner);
    }
    Tensor rank = owner.own(Sums.sum(kept, Axes.ALL, DType.INT32));
    Tensor projection = factors.projection;
    Tensor coordinates = projection == null ? sides : owner.slice(projection, 0, 0, n);
    Tensor along = owner.own(MatrixProducts.matmul(factors.uh, coordinates));
    Tensor weights = divideRows("lstsq", along, factors.s, kept, owner);
    Tensor x = owner.own(MatrixProducts.matmul(factors.v, weights));
    Tensor residuals;
    if (a.shape().get(0) <= n || ElementReads.getLong(rank) < n) {
      residuals = owner.allocate(x, Kind.part(type), Shape.of(0));
    } else if (projection != null) {
      Tensor lengths = owner.slice(projection, 0, n, n + 1);
      residuals = owner.own(Norms.sumOfSquares("lstsq", lengths, Axes.of(0)));
    } else {
      residuals = residuals(sides, factors.uh, along, owner);
    }
    return new Fit(x, residuals, rank, factors.s);
  }

  /**
   * Matrices divided by powers of two, where that keeps their singular values, norms and inverses
   * from overflow and underflow.
   */
  public static Tensor inRange(Tensor x, DType type, Temporaries owner) {
    Tensor matrices = owner.as(x, type);
    Axes axes = Axes.of(-2, -1).keepdims();
    return divided(
        matrices, Tracking.untracked(() -> scaleIntoRange(matrices, axes, owner)), owner);
  }

  /** A power of two to divide by, which is 1 unless the largest element is huge or tiny. */
  private static Tensor scaleIntoRange(Tensor x, Axes axes, Temporaries owner) {
    Tensor largest = owner.own(Extremes.MAX.value(owner.own(Arithmetic.ABS.apply(x)), axes));
    return owner.derive(
        "lstsq",
        largest.dtype(),
        in -> {
          double limit = PartMath.isSingle(in[0]) ? SINGLE_SCALE : MAX_UNSCALED;
          double scale = PartMath.isSingle(in[0]) ? SINGLE_SCALE : SCALE;
          Term unlessHuge =
              PartMath.choose(PartMath.isBelow(in[0], 1 / limit), 1 / scale, in[0].constant(1));
          return PartMath.choose(PartMath.isAbove(in[0], limit), scale, unlessHuge);
        },
        largest);
  }

  private static Tensor divided(Tensor x, Tensor scale, Temporaries owner) {
    return owner.own(
        Elementwise.apply(
            "lstsq",
            x.dtype(),
            OpCost.MODERATE,
            in -> in[0].eachPart(part -> part.over(in[1].real())),
            x,
            scale));
  }

  private static void requireSystem(Tensor a, Tensor b) {
    if (a.ndim() != 2 || b.ndim() < 1 || b.ndim() > 2 || b.shape().get(0) != a.shape().get(0)) {
      throw new IllegalArgumentException(
          "lstsq: shapes "
              + a.shape()
              + " and "
              + b.shape()
              + " are not a matrix, and a vector or matrix with as many rows");
    }
  }

  /**
   * Whether the host should take the right-hand sides through the reflectors of a tall matrix. For
   * more sides than columns it is cheaper to form U, and to leave the sides on the device.
   */
  private static boolean isWorthProjecting(Tensor a, Tensor sides) {
    long n = a.shape().get(1);
    return a.shape().get(0) > n
        && sides.size() > 0
        && sides.shape().get(1) <= n
        && (Kind.isComplex(a.dtype()) || !Kind.isComplex(sides.dtype()));
  }

  /** Factors in single precision would lose digits of an ill-conditioned fit, or overflow. */
  private static List<Tensor> lstsqInJava(Tensor a, Tensor b, @Nullable Double rcond) {
    try (Temporaries temporaries = new Temporaries()) {
      List<Tensor> parts =
          lstsq(
              temporaries.on(a, JvmBackend.INSTANCE),
              temporaries.on(b, JvmBackend.INSTANCE),
              rcond);
      parts.forEach(temporaries::own);
      return Temporaries.keep(
          parts.stream().map(part -> temporaries.on(part, a.backend())).toList());
    }
  }

  /**
   * The Array API standard's {@code max(m, n)} epsilons, with a cap on the long side: more rows
   * bring no more noise, and would cut off ever more real singular values.
   */
  private static double defaultCutOff(Tensor x, DType real) {
    long m = x.shape().get(-2);
    long n = x.shape().get(-1);
    long cap = real == DType.FLOAT64 ? MAX_DOUBLE_EPSILONS : MAX_SINGLE_EPSILONS;
    return Math.max(Math.min(m, n), Math.min(Math.max(m, n), cap)) * DataTypes.finfo(real).eps();
  }

  /**
   * Drops the singular values that rounding the elements to single precision can account for. A
   * relative error e in each element moves a value by up to {@code e |u|^T |a| |v|}, where {@code u
   * = a v / s}. A cut-off that is a share of the largest value would also drop those of columns
   * that are merely small, as in a polynomial fit.
   */
  private static Tensor withoutRoundingNoise(
      Tensor kept, Tensor a, Factors factors, Temporaries owner) {
    Tensor images = owner.own(Arithmetic.ABS.apply(owner.own(MatrixProducts.matmul(a, factors.v))));
    Tensor v = owner.own(Arithmetic.ABS.apply(factors.v));
    Tensor bounds = owner.own(MatrixProducts.matmul(owner.own(Arithmetic.ABS.apply(a)), v));
    Tensor sums =
        owner.own(Sums.sum(owner.own(Arithmetic.MULTIPLY.apply(images, bounds)), Axes.of(0), null));
    Tensor noise = owner.own(Arithmetic.MULTIPLY.apply(sums, SINGLE_ELEMENT_ERROR));
    return owner.derive(
        "lstsq",
        DType.BOOL,
        in -> in[0].and(in[1].isLess(in[2].times(in[2]))),
        kept,
        noise,
        factors.s);
  }

  /** The tolerance as an operand: a scalar, or a tensor with a last axis of length 1. */
  private static Object limit(
      String function, Tensor x, DType real, @Nullable Object rtol, Temporaries temporaries) {
    if (rtol == null) {
      return Scalar.ofComplex(defaultCutOff(x, real), 0, real);
    }
    try (Operands operands = Operands.of(function, x, rtol)) {
      Object given = operands.get(1);
      if (Kind.isComplex(
          given instanceof Tensor each ? each.dtype() : JavaScalars.requireType(function, given))) {
        throw operands.error("rtol is complex; pass a real tolerance");
      }
      if (!(given instanceof Tensor each)) {
        return operands.as(1, real);
      }
      Devices.requireSame(function, x, each);
      Broadcasting.shape(function + "'s stack and rtol", MatrixChecks.stackShape(x), each.shape());
      return temporaries.reshape(each, each.shape().append(1).toArray());
    }
  }

  private static double leastShare(DType type) {
    return DataTypes.finfo(Kind.part(type)).smallestNormal();
  }

  /** Which singular values do not count as 0. */
  private static Tensor kept(
      String function, Tensor shares, Object limit, Temporaries temporaries) {
    return temporaries.derive(
        function,
        DType.BOOL,
        in -> PartMath.isAbove(in[0], 0).and(in[1].to(in[0].type()).isLess(in[0])),
        shares,
        limit);
  }

  /** Each row over its singular value, or zeros if that is not kept. */
  private static Tensor divideRows(
      String function, Tensor rows, Tensor s, Tensor kept, Temporaries temporaries) {
    return temporaries.own(
        Elementwise.apply(
            function,
            rows.dtype(),
            OpCost.MODERATE,
            in -> Sums.zeroIf(in[2].real().not(), in[0].eachPart(part -> part.over(in[1].real()))),
            rows,
            temporaries.reshape(s, s.shape().append(1).toArray()),
            temporaries.reshape(kept, kept.shape().append(1).toArray())));
  }

  /**
   * The squared residuals, from {@code b - U U* b}, which unlike {@code b - a x} does not cancel
   * when x is large.
   */
  private static Tensor residuals(Tensor b, Tensor uh, Tensor along, Temporaries temporaries) {
    Tensor u = temporaries.own(Views.matrixTranspose(uh));
    if (Kind.isComplex(u.dtype())) {
      u = temporaries.own(Arithmetic.CONJ.apply(u));
    }
    Tensor reached = temporaries.own(MatrixProducts.matmul(u, along));
    Tensor errors = temporaries.own(Arithmetic.SUBTRACT.apply(b, reached));
    return temporaries.own(Norms.sumOfSquares("lstsq", errors, Axes.of(0)));
  }
}
