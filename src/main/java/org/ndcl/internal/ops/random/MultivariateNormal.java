package org.ndcl.internal.ops.random;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Distribution.Continuous;
import org.ndcl.internal.backend.Distribution.Law;
import org.ndcl.internal.backend.Philox;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.DataTypes;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.host.JavaData;
import org.ndcl.internal.ops.linalg.MatrixProducts;
import org.ndcl.internal.tracking.Tracking;

/**
 * Correlated normal vectors: the mean, plus a factor of the covariance times standard ones. The
 * host finds the factor by Cholesky's method with pivoting, which stops at a singular matrix's
 * rank.
 */
public final class MultivariateNormal {
  private MultivariateNormal() {}

  public static Tensor draw(Philox source, Tensor mean, Tensor cov, Shape shape, Options options) {
    long n = mean.size();
    DType common = Promotion.promote(mean.dtype(), cov.dtype());
    if (mean.ndim() != 1 || !cov.shape().equals(Shape.of(n, n)) || Kind.isComplex(common)) {
      throw options.error(
          "mean is %s %s and cov is %s %s; give a real vector, and a square matrix of its length"
              .formatted(mean.dtype(), mean.shape(), cov.dtype(), cov.shape()));
    }
    Tracking.refuse(cov);
    if (!options.has(Options.Key.DTYPE) && Kind.isFloating(common)) {
      options.add(common);
    }
    DType type = Variates.realType(options);
    DType working = Formulas.arithmeticType(type);
    readFinite("mean", mean, type, options);
    double[][] factor = factorOf(cov, options);
    for (double[] row : factor) {
      Variates.finite("a standard deviation", Math.sqrt(dot(row, row, row.length)), type, options);
    }
    return Variates.compose(
        shape.append(n),
        type,
        options.preferring(mean.backend()),
        (fresh, owner) -> {
          Devices.requireSame(options.function(), fresh, mean);
          Continuous standard = new Continuous(Law.NORMAL, 0, 1);
          Shape rows = Shape.of(shape.size(), n);
          Tensor z = Variates.drawLike(fresh, source, standard, working, rows, owner);
          Options there = new Options(options.function()).add(fresh.backend()).add(working);
          Tensor lower = owner.own(JavaData.load(factor, null, there));
          Tensor spread =
              owner.own(MatrixProducts.matmul(z, owner.own(Views.matrixTranspose(lower))));
          return owner.derive(
              options.function(),
              working,
              in -> in[0].plus(in[1].to(in[0].type())),
              owner.reshape(spread, fresh.shape().toArray()),
              mean);
        });
  }

  private static double[] readFinite(String name, Tensor x, DType type, Options options) {
    double[] values = ElementReads.flat(options.function(), x, double[].class);
    for (double value : values) {
      Variates.finite("an element of " + name, value, type, options);
    }
    return values;
  }

  /**
   * Each variable first gets its own unit, so that a small variance counts beside a huge one. Where
   * that fails, the small ones may be mere rounding errors, and all share the largest unit.
   */
  private static double[][] factorOf(Tensor cov, Options options) {
    double[] entries = readFinite("cov", cov, DType.FLOAT64, options);
    double eps = DataTypes.finfo(Kind.isFloating(cov.dtype()) ? cov.dtype() : DType.FLOAT64).eps();
    double[] units = new double[(int) cov.shape().get(0)];
    double largest = Double.MIN_NORMAL;
    for (int i = 0; i < units.length; i++) {
      units[i] = Math.sqrt(Math.max(entries[i * units.length + i], Double.MIN_NORMAL));
      largest = Math.max(largest, units[i]);
    }
    double[][] factor = cholesky(entries, units, eps);
    if (factor == null) {
      Arrays.fill(units, largest);
      factor = cholesky(entries, units, eps);
    }
    if (factor == null) {
      throw options.error(
          "cov is not symmetric and positive semidefinite; if rounding has spoilt it, average it"
              + " with its transpose, and add a small multiple of the identity");
    }
    return factor;
  }

  /** A matrix whose product with its transpose is the given one up to rounding, if there is any. */
  private static double @Nullable [][] cholesky(double[] entries, double[] units, double eps) {
    int n = units.length;
    double[][] factor = new double[n][n];
    double[] left = new double[n];
    Arrays.setAll(left, i -> entries[i * n + i] / units[i] / units[i]);
    boolean[] isDone = new boolean[n];
    double noise = 4 * eps * Math.sqrt(n);
    int rank = 0;
    for (int pivot = greatest(left); rank < n && left[pivot] > noise; pivot = greatest(left)) {
      double root = Math.sqrt(left[pivot]);
      for (int i = 0; i < n; i++) {
        if (!isDone[i]) {
          double entry = entries[i * n + pivot] / units[i] / units[pivot];
          factor[i][rank] =
              i == pivot ? root : (entry - dot(factor[i], factor[pivot], rank)) / root;
          left[i] -= factor[i][rank] * factor[i][rank];
        }
      }
      isDone[pivot] = true;
      left[pivot] = 0;
      rank++;
    }
    double tolerance = Math.max(Math.sqrt(eps), 2 * noise);
    for (int i = 0; i < n; i++) {
      for (int j = 0; j <= i; j++) {
        double entry = entries[i * n + j] / units[i] / units[j];
        double mirrored = entries[j * n + i] / units[i] / units[j];
        double error = isDone[i] || isDone[j] ? 0 : entry - dot(factor[i], factor[j], rank);
        if (!(Math.abs(entry - mirrored) <= tolerance && Math.abs(error) <= tolerance)) {
          return null;
        }
      }
    }
    for (int i = 0; i < n; i++) {
      for (int k = 0; k < rank; k++) {
        factor[i][k] *= units[i];
      }
    }
    return factor;
  }

  private static int greatest(double[] values) {
    int best = 0;
    for (int i = 1; i < values.length; i++) {
      best = values[i] > values[best] ? i : best;
    }
    return best;
  }

  private static double dot(double[] a, double[] b, int length) {
    double sum = 0;
    for (int k = 0; k < length; k++) {
      sum += a[k] * b[k];
    }
    return sum;
  }
}
