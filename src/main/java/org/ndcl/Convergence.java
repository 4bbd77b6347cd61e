package org.ndcl;

import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.krylov.SolverOptions;

/**
 * When an iterative solver of {@link Sparse} stops, and how it gets there. It is immutable: each
 * method returns a changed copy.
 *
 * <pre>{@code
 * NdArray scales = a.diagonal();
 * Sparse.cg(a, b, Convergence.DEFAULT.rtol(1e-10).preconditioner(r -> r.divide(scales)));
 * }</pre>
 */
public final class Convergence {
  /** The defaults, as each method gives them. */
  public static final Convergence DEFAULT = new Convergence(null, null, null, null, null);

  private final @Nullable Double rtol;
  private final @Nullable Integer maxIterations;
  private final @Nullable Integer basisSize;
  private final @Nullable NdArray start;
  private final @Nullable UnaryOperator<NdArray> preconditioner;

  private Convergence(
      @Nullable Double rtol,
      @Nullable Integer maxIterations,
      @Nullable Integer basisSize,
      @Nullable NdArray start,
      @Nullable UnaryOperator<NdArray> preconditioner) {
    this.rtol = rtol;
    this.maxIterations = maxIterations;
    this.basisSize = basisSize;
    this.start = start;
    this.preconditioner = preconditioner;
  }

  /**
   * {@return these settings with another tolerance} It bounds the residual's norm, relative to that
   * of the right-hand side, or for {@code eigsh} and {@code svds} to that of the matrix.
   *
   * @param tolerance by default 1e-8, or 1e-5 in single precision
   */
  public Convergence rtol(double tolerance) {
    require(tolerance >= 0 && Double.isFinite(tolerance), "rtol", tolerance, "finite, and 0");
    return new Convergence(tolerance, maxIterations, basisSize, start, preconditioner);
  }

  /**
   * {@return these settings with another limit on the iterations} For {@code eigsh} and {@code
   * svds}, an iteration is a restart of the basis.
   *
   * @param limit by default 10 times the matrix's side, or 300 times for {@code gmres}, and at
   *     least 1,000
   */
  public Convergence maxIterations(int limit) {
    require(limit >= 0, "maxIterations", limit, "0");
    return new Convergence(rtol, limit, basisSize, start, preconditioner);
  }

  /**
   * {@return these settings with another size of the basis of {@code gmres}, {@code eigsh} and
   * {@code svds}} It is SciPy's {@code restart} and {@code ncv}. A larger basis takes more memory
   * and fewer iterations.
   *
   * @param vectors by default {@code 2k + 30}; for {@code gmres} 30, or as many as have 65,536
   *     elements
   */
  public Convergence basisSize(int vectors) {
    require(vectors >= 1, "basisSize", vectors, "1");
    return new Convergence(rtol, maxIterations, vectors, start, preconditioner);
  }

  /**
   * {@return these settings with a first guess} The default is zero, or for {@code eigsh} and
   * {@code svds} a random vector that is the same in every run.
   *
   * @param x0 has the solution's shape; for {@code svds}, the length of the shorter side. Each
   *     solve reads it and leaves it unchanged.
   */
  public Convergence start(NdArray x0) {
    Objects.requireNonNull(x0, "Convergence.start: the array is null");
    return new Convergence(rtol, maxIterations, basisSize, x0, preconditioner);
  }

  /**
   * {@return these settings with a preconditioner for {@code cg}, {@code bicgstab} or {@code
   * gmres}}
   *
   * @param inverse a linear function that approximates the matrix's inverse, called as {@link
   *     Sparse} calls an operator
   */
  public Convergence preconditioner(UnaryOperator<NdArray> inverse) {
    Objects.requireNonNull(inverse, "Convergence.preconditioner: the operator is null");
    return new Convergence(rtol, maxIterations, basisSize, start, inverse);
  }

  /**
   * {@return these settings with a matrix as the preconditioner}
   *
   * @param inverse approximates the matrix's inverse
   */
  public Convergence preconditioner(SparseArray inverse) {
    return preconditioner(inverse::matmul);
  }

  SolverOptions options(String function) {
    return new SolverOptions(
        function,
        rtol,
        maxIterations,
        basisSize,
        Adapter.tensorOrNull(start),
        preconditioner == null ? null : onTensors(preconditioner));
  }

  /**
   * A caller's operator for the solvers. A scope frees what each call makes. The result is copied,
   * since the operator may write the same array again.
   */
  static UnaryOperator<Tensor> onTensors(UnaryOperator<NdArray> operator) {
    Objects.requireNonNull(operator, "the operator is null");
    return x -> {
      try (Scope scope = new Scope()) {
        NdArray result = operator.apply(new NdArray(x.readOnlyView(x.layout())));
        Objects.requireNonNull(result, "the operator returned null");
        return Copying.dense(result.tensor(), result.dtype());
      }
    };
  }

  private static void require(boolean holds, String name, Number value, String least) {
    if (!holds) {
      throw new IllegalArgumentException(
          "Convergence." + name + ": " + value + " must be " + least + " or more");
    }
  }
}
