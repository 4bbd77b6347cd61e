package org.ndcl.internal.ops.linalg;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.grad.SpectralRules;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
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
     * decomposition. The sides are then projected with no need to form Q.
     */
    static Factors of(
        String function, Tensor x, @Nullable Tensor sides, DType type, Temporaries temporaries) {
      long count = SingularValues.count(function, x);
      Part values = Part.of(Kind.part(type), count);
      Part uh = Part.ofAdjoint(type, count, sides == null ? x.shape().get(-2) : count);
      List<Part> wanted =
          new ArrayList<>(List.of(uh, values, Part.of(type, x.shape().get(-1), count), values));
      if (sides != null) {
        wanted.add(Part.of(type, count + 1, sides.shape().get(1)));
      }
      List<Tensor> parts =
          HostStack.map(function, x, wanted, (matrix, products) -> factor(matrix, sides, products));
      parts.forEach(temporaries::own);
      return new Factors(
          parts.get(0),
          parts.get(1),
          parts.get(2),
          parts.get(3),
          sides == null ? null : parts.get(4));
    }

    private static List<Matrix> factor(Matrix a, @Nullable Tensor sides, Products products) {
      SingularTriplets svd = SingularTriplets.forLeastSquares(a, products);
      Matrix v = svd.rightVectors(false);
      if (sides == null) {
        return List.of(svd.leftVectors(false), svd.values(), v, svd.shares());
      }
      Matrix b = new Matrix(a.rows(), (int) sides.shape().get(1), a.isComplex());
      MatrixTransfer.download(sides, List.of(Rows.of(b)), Order.C);
      return List.of(svd.leftVectorsOfR(), svd.values(), v, svd.shares(), svd.qr().project(b));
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
                  List.of(new SingularTriplets(matrix, false, products).shares()));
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
      Factors factors = Factors.of("pinv", x, null, type, temporaries);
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
      Factors factors;
      if (isWorthProjecting(a, sides)) {
        TallSystem system = new TallSystem(a, sides).shortened(type, temporaries);
        factors = Factors.of("lstsq", system.a(), system.sides(), type, temporaries);
      } else {
        factors = Factors.of("lstsq", a, null, type, temporaries);
      }
      Tensor kept = kept("lstsq", factors.shares, limit, temporaries);
      if (rcond == null && Kind.part(a.dtype()) == DType.FLOAT32) {
        kept = withoutRoundingNoise(kept, temporaries.as(a, type), factors, temporaries);
      }
      Tensor rank = temporaries.own(Sums.sum(kept, Axes.ALL, DType.INT32));
      Tensor projection = factors.projection;
      Tensor coordinates = projection == null ? sides : temporaries.slice(projection, 0, 0, n);
      Tensor along = temporaries.own(MatrixProducts.matmul(factors.uh, coordinates));
      Tensor weights = divideRows("lstsq", along, factors.s, kept, temporaries);
      Tensor x = temporaries.own(MatrixProducts.matmul(factors.v, weights));
      Tensor residuals;
      if (m <= n || ElementReads.getLong(rank) < n) {
        residuals = temporaries.allocate(x, real, Shape.of(0));
      } else if (projection != null) {
        Tensor lengths = temporaries.slice(projection, 0, n, n + 1);
        residuals = temporaries.own(Norms.sumOfSquares("lstsq", lengths, Axes.of(0)));
      } else {
        residuals = residuals(sides, factors.uh, along, temporaries);
      }
      return Temporaries.keep(
          List.of(
              temporaries.as(b.ndim() == 1 ? temporaries.reshape(x, n) : x, result),
              temporaries.as(residuals, Kind.part(result)),
              rank,
              temporaries.as(factors.s, Kind.part(result))));
    }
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
