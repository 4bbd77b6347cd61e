package org.ndcl.internal.ops.krylov;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.math3.complex.Complex;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.DataTypes;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.host.JavaData;
import org.ndcl.internal.ops.random.RandomStream;
import org.ndcl.internal.ops.random.Variates;
import org.ndcl.internal.ops.sparse.Csr;

/**
 * The eigenvalues of greatest magnitude of a Hermitian matrix, or the largest singular values of
 * any matrix, by Lanczos's iteration with thick restarts (Wu and Simon, 2000; Baglama and Reichel,
 * 2005). It keeps orthonormal bases with {@code A V = U B}, and the host decomposes the small
 * projection {@code B}. For eigenvalues {@code U} is {@code V}. For singular values it is a second
 * basis, so that they are never squared.
 *
 * <p>One Krylov space holds only one vector of a repeated value. So once {@code k} values have
 * converged, the search goes on from a random vector that is orthogonal to theirs, until a further
 * value has converged. It ends when such a round has left the {@code k} as they were.
 */
public final class Lanczos {
  private static final long SEED = 1;

  /** The default basis has twice {@code k} vectors, and so many more. */
  private static final int SPARE_VECTORS = 30;

  /** The estimates must be this far within {@code rtol}, since those of all rounds add up. */
  private static final double MARGIN = 0.1;

  /** A value that has grown by fewer epsilons of the matrix's norm has only been rounded. */
  private static final double ROUNDING_EPSILONS = 16;

  private final SolverOptions options;
  private final Operator matrix;
  private final @Nullable Operator adjoint;
  private final Tensor prototype;
  private final DType dtype;
  private final int k;
  private final int size;
  private final double rtol;
  private final double epsilon;
  private final Basis right;
  private final Basis left;
  private final Tensor projection;
  private final RandomStream random = new RandomStream(SEED);

  /** The length of what the latest product had outside the basis. */
  private double remainder;

  /** A lower bound of the matrix's 2-norm. */
  private double norm;

  /** {@code adjoint} is null for eigenvalues, and {@code shape} has no more columns than rows. */
  private Lanczos(
      Operator matrix,
      @Nullable Operator adjoint,
      Shape shape,
      Tensor prototype,
      int k,
      SolverOptions options,
      Temporaries owner) {
    long n = shape.get(1);
    Integer asked = options.basisSize();
    options.refusePreconditioner();
    if (k < 1 || k > n) {
      throw options.error("k is %s, and must be from 1 to %s".formatted(k, n));
    }
    if (asked != null && asked < Math.min(k + 4L, n)) {
      throw options.error("basisSize is %s, and must exceed k, %s, by 4".formatted(asked, k));
    }
    this.options = options;
    this.matrix = matrix;
    this.adjoint = adjoint;
    this.prototype = prototype;
    this.dtype = prototype.dtype();
    this.k = k;
    this.size = Math.toIntExact(Math.min(asked != null ? asked : 2L * k + SPARE_VECTORS, n));
    this.rtol = options.rtolFor(dtype);
    this.epsilon = DataTypes.finfo(dtype).eps();
    this.right = new Basis(prototype, dtype, size + 1, n, owner);
    this.left = adjoint == null ? right : new Basis(prototype, dtype, size, shape.get(0), owner);
    this.projection = owner.own(HostMatrices.zeros(dtype, size, size));
  }

  /** The eigenvalues in ascending order, and their vectors as columns. */
  public static List<Tensor> eigsh(Csr a, int k, SolverOptions options) {
    if (a.rows() != a.columns()) {
      throw options.error("shape " + a.shape() + " is not square; svds takes any matrix");
    }
    try (Temporaries temporaries = new Temporaries()) {
      Tensor like = prototypeFor(a.data(), options, temporaries);
      Operator matrix = Operator.of(a, like.dtype(), temporaries);
      return new Lanczos(matrix, null, a.shape(), like, k, options, temporaries).eigenpairs();
    }
  }

  /** For a function as {@link Operator#ofFunction} takes it, of vectors like the start. */
  public static List<Tensor> eigsh(UnaryOperator<Tensor> a, int k, SolverOptions options) {
    Tensor start = options.start();
    if (start == null || start.ndim() != 1) {
      throw options.error(
          "an operator needs a vector in Convergence.start, for its length, dtype and device");
    }
    try (Temporaries temporaries = new Temporaries()) {
      Tensor like = prototypeFor(start, options, temporaries);
      Operator matrix = Operator.ofFunction(a, "operator", start.shape(), options);
      Shape shape = Shape.of(start.size(), start.size());
      return new Lanczos(matrix, null, shape, like, k, options, temporaries).eigenpairs();
    }
  }

  /** U, the singular values in descending order, and the conjugate transpose of V. */
  public static List<Tensor> svds(Csr a, int k, SolverOptions options) {
    try (Temporaries temporaries = new Temporaries();
        Workspace work = new Workspace()) {
      Tensor like = prototypeFor(a.data(), options, temporaries);
      Operator matrix = Operator.of(a, like.dtype(), temporaries);
      Operator adjoint = Operator.adjointOf(a, like.dtype(), temporaries);
      boolean isWide = a.rows() < a.columns();
      Lanczos lanczos =
          isWide
              ? new Lanczos(adjoint, matrix, a.shape().swap(0, 1), like, k, options, temporaries)
              : new Lanczos(matrix, adjoint, a.shape(), like, k, options, temporaries);
      List<Tensor> found = lanczos.find(work);
      Tensor u = work.own(Views.matrixTranspose(found.get(isWide ? 2 : 1)));
      Tensor vh = work.conj(found.get(isWide ? 1 : 2));
      return Temporaries.keep(List.of(work.copy(u), found.get(0), work.copy(vh)));
    }
  }

  /** An empty tensor of the working dtype. */
  private static Tensor prototypeFor(Tensor values, SolverOptions options, Temporaries owner) {
    return owner.allocate(
        values, MatrixChecks.workingType(options.function(), values), Shape.of(0));
  }

  private List<Tensor> eigenpairs() {
    try (Workspace work = new Workspace()) {
      List<Tensor> found = find(work);
      Tensor vectors = work.copy(work.own(Views.matrixTranspose(found.get(1))));
      return Temporaries.keep(List.of(found.get(0), vectors));
    }
  }

  /** The values in their final order, and the left and the right vectors as rows. */
  private List<Tensor> find(Workspace work) {
    Tensor start = options.copyOfStart(prototype, dtype, Shape.of(right.length()));
    if (start == null || requireFinite(right.append(0, work.own(start), 0))[0].getReal() == 0) {
      appendRandom(right, 0);
    }
    int limit = options.maxIterationsFor((double) right.length());
    double[] earlier = null;
    int kept = 0;
    for (int iteration = 1; ; iteration++) {
      work.releaseAllBut();
      for (int j = kept; j < size; j++) {
        extend(j, j == kept);
      }
      RitzPairs ritz = RitzPairs.of(projection, adjoint == null, remainder, k, work);
      norm = Math.max(norm, ritz.magnitude(0));
      boolean isComplete = size == right.length();
      boolean hasConverged = isComplete || hasConverged(ritz, earlier != null);
      if (isComplete || (hasConverged && earlier != null && !hasGrown(ritz, earlier))) {
        return checked(ritz, work);
      }
      if (iteration >= limit) {
        throw unconverged(ritz, iteration, earlier != null || hasConverged);
      }
      kept = hasConverged ? k : Math.max(k + 2, k + (size - k) / 3);
      restart(ritz, kept, work);
      if (hasConverged) {
        earlier = IntStream.range(0, k).mapToDouble(ritz::magnitude).toArray();
        appendRandom(right, k);
      } else {
        Planner.assign(options.function(), right.row(kept, work), right.row(size, work));
      }
    }
  }

  /** Fills a column of the projection, and adds the next vector to each basis. */
  private void extend(int j, boolean followsRestart) {
    try (Workspace work = new Workspace()) {
      Tensor product = work.apply(matrix, right.row(j, work));
      int firstLarge = followsRestart ? 0 : j - 1;
      Complex[] column = append(left, adjoint == null ? j + 1 : j, product, firstLarge);
      for (int i = 0; i <= j; i++) {
        HostMatrices.set(projection, (long) i * size + j, column[i]);
        norm = Math.max(norm, column[i].abs());
      }
      if (adjoint == null) {
        norm = Math.max(norm, column[j + 1].getReal());
        requireHermitian(column, j, followsRestart);
      } else {
        column = append(right, j + 1, work.apply(adjoint, left.row(j, work)), j);
      }
      remainder = column[j + 1].getReal();
    }
  }

  /** Where a Krylov space has ended, a random vector starts the next. */
  private Complex[] append(Basis basis, int index, Tensor vector, int firstLarge) {
    Complex[] components = requireFinite(basis.append(index, vector, firstLarge));
    if (components[index].getReal() == 0 && index < basis.length()) {
      appendRandom(basis, index);
    }
    return components;
  }

  private void appendRandom(Basis basis, int index) {
    Options like = new Options(options.function()).add(prototype.backend()).add(Kind.part(dtype));
    Shape shape = Shape.of(basis.length());
    try (Temporaries temporaries = new Temporaries()) {
      Tensor noise =
          temporaries.own(random.next(source -> Variates.uniform(source, -1, 1, shape, like)));
      append(basis, index, temporaries.dense(noise, dtype), 0);
    }
  }

  private Complex[] requireFinite(Complex[] components) {
    if (Arrays.stream(components).anyMatch(each -> each.isNaN() || each.isInfinite())) {
      throw options.failure(
          "the iteration broke down, and the residual is NaN; the matrix and any start must be"
              + " finite");
    }
    return components;
  }

  /** A Hermitian matrix makes the projection symmetric, and tridiagonal after the kept vectors. */
  private void requireHermitian(Complex[] column, int j, boolean followsRestart) {
    double defect = Math.abs(column[j].getImaginary());
    for (int i = 0; i < j && !followsRestart; i++) {
      defect = Math.max(defect, column[i].subtract(i == j - 1 ? remainder : 0).abs());
    }
    if (defect > Math.max(Math.sqrt(epsilon), rtol / MARGIN) * norm) {
      throw options.failure(
          "the matrix is not symmetric, or Hermitian if it is complex; svds takes any matrix");
    }
  }

  /**
   * A round that looks for missed values also needs the next value, and the end of the spectrum of
   * the other sign must be known to stay below the {@code k}.
   */
  private boolean hasConverged(RitzPairs ritz, boolean looksForMissed) {
    for (int i = 0; i < (looksForMissed ? k + 2 : k); i++) {
      double magnitude = ritz.magnitude(Math.min(i, k - 1));
      double allowed = Math.max(MARGIN * rtol * magnitude, epsilon * norm);
      boolean staysBelow =
          i > k && (!ritz.hasOtherEnd() || ritz.magnitude(i) + ritz.residual(i) < magnitude);
      if (ritz.residual(i) > allowed && !staysBelow) {
        return false;
      }
    }
    return true;
  }

  private boolean hasGrown(RitzPairs ritz, double[] earlier) {
    double rounding = ROUNDING_EPSILONS * epsilon * norm;
    return IntStream.range(0, k)
        .anyMatch(i -> ritz.magnitude(i) > earlier[i] + Math.max(rtol * earlier[i], rounding));
  }

  /** Keeps the first Ritz vectors, for which the projection is diagonal. */
  private void restart(RitzPairs ritz, int count, Workspace work) {
    int[] ranks = IntStream.range(0, count).toArray();
    rotate(ritz, ranks, work);
    Planner.fill(projection, new Scalar(projection.dtype(), 0, 0));
    for (int i : ranks) {
      HostMatrices.set(projection, i * (size + 1L), new Complex(ritz.value(i)));
    }
  }

  /** Makes some Ritz vectors the first rows of the bases, and returns the left and right ones. */
  private List<Tensor> rotate(RitzPairs ritz, int[] ranks, Workspace work) {
    Tensor rights = right.rotate(ritz.weights(false, ranks, work), work);
    return List.of(
        adjoint == null ? rights : left.rotate(ritz.weights(true, ranks, work), work), rights);
  }

  /** The results, once their true residuals are known to be small. */
  private List<Tensor> checked(RitzPairs ritz, Workspace work) {
    Comparator<Integer> order =
        adjoint == null ? Comparator.comparingDouble(ritz::value) : Comparator.naturalOrder();
    int[] ranks = IntStream.range(0, k).boxed().sorted(order).mapToInt(i -> i).toArray();
    List<Tensor> vectors = rotate(ritz, ranks, work);
    double[] values = Arrays.stream(ranks).mapToDouble(ritz::value).toArray();
    List<Tensor> residuals = new ArrayList<>();
    for (int i = 0; i < k; i++) {
      residuals.add(work.own(residual(matrix, right, left, i, values[i])));
      if (adjoint != null) {
        residuals.add(work.own(residual(adjoint, left, right, i, values[i])));
      }
    }
    double worst =
        Arrays.stream(work.readAll(residuals)).mapToDouble(Complex::getReal).reduce(0, Math::max);
    if (!(worst <= rtol * norm)) {
      throw options.failure(
          String.format(
              Locale.ROOT,
              "the iteration has not converged: the relative residual is %.3g, and rtol is %.3g;"
                  + " rounding in %s may allow no less, so raise rtol",
              worst / norm,
              rtol,
              dtype));
    }
    Options like = new Options(options.function()).add(prototype.backend()).add(Kind.part(dtype));
    return List.of(work.own(JavaData.load(values, null, like)), vectors.get(0), vectors.get(1));
  }

  private static Tensor residual(Operator operator, Basis from, Basis to, int row, double value) {
    try (Workspace work = new Workspace()) {
      Tensor product = work.apply(operator, from.row(row, work));
      Workspace.combine(product, product, -value, to.row(row, work));
      return Temporaries.keep(work.norm(product));
    }
  }

  private LinalgException unconverged(RitzPairs ritz, int iterations, boolean looksForMissed) {
    int count = looksForMissed ? k + 1 : k;
    double worst = IntStream.range(0, count).mapToDouble(ritz::residual).reduce(0, Math::max);
    return options.failure(
        String.format(
            Locale.ROOT,
            "the iteration has not converged: after %d restarts %sthe relative residual is %.3g, and"
                + " rtol is %.3g; raise maxIterations or basisSize",
            iterations,
            looksForMissed ? "a repeated value may still be missing, " : "",
            worst / norm,
            rtol));
  }
}
