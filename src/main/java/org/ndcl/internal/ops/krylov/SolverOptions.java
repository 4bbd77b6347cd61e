package org.ndcl.internal.ops.krylov;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.tracking.Tracking;

/**
 * What a caller asks of an iterative solver. Each is null where the solver is to choose.
 *
 * @param preconditioner returns a new tensor, as {@link Operator#ofFunction} asks
 */
public record SolverOptions(
    String function,
    @Nullable Double rtol,
    @Nullable Integer maxIterations,
    @Nullable Integer basisSize,
    @Nullable Tensor start,
    @Nullable UnaryOperator<Tensor> preconditioner) {
  private static final int ITERATIONS_PER_UNKNOWN = 10;
  private static final int MIN_DEFAULT_ITERATIONS = 1000;

  double rtolFor(DType dtype) {
    return rtol != null ? rtol : Kind.part(dtype) == DType.FLOAT32 ? 1e-5 : 1e-8;
  }

  /** As in SciPy, the default is ten times the size. */
  int maxIterationsFor(double size) {
    return maxIterations != null
        ? maxIterations
        : (int) Math.max(ITERATIONS_PER_UNKNOWN * size, MIN_DEFAULT_ITERATIONS);
  }

  SolverOptions withStart(@Nullable Tensor other) {
    return new SolverOptions(function, rtol, maxIterations, basisSize, other, preconditioner);
  }

  void refusePreconditioner() {
    if (preconditioner != null) {
      throw error("it takes no preconditioner; only cg, bicgstab and gmres do");
    }
  }

  /** A new vector with the values of the start, or null if there is none. */
  @Nullable Tensor copyOfStart(Tensor prototype, DType dtype, Shape shape) {
    if (start == null) {
      return null;
    }
    Tracking.refuse(start);
    Devices.requireSame(function, prototype, start);
    if (!start.shape().equals(shape) || !Promotion.isSameKind(start.dtype(), dtype)) {
      throw error(
          "the start is %s %s, and must fit %s %s"
              .formatted(start.dtype(), start.shape(), dtype, shape));
    }
    try (Tensor copy = Copying.dense(start, dtype)) {
      return Views.reshape(copy, new long[] {copy.size()});
    }
  }

  IllegalArgumentException error(String problem) {
    return new IllegalArgumentException(function + ": " + problem);
  }

  LinalgException failure(String problem) {
    return new LinalgException(function + ": " + problem);
  }
}
