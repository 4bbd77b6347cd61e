package org.ndcl.internal.ops.linalg;

import static org.ndcl.internal.backend.MatmulPlan.BLOCK_DEPTH;

import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.MatmulPlan.Update;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.util.Parallel;

/**
 * Multiplies a large pending matrix by a vector, as in {@code (alpha * A) @ x}, without storing the
 * matrix. One tile at a time is computed into memory that stays in the cache, and multiplied from
 * there. Tiles keep the matrix's order and end where a sum's blocks do, so the result has the bits
 * that the stored matrix would give.
 */
final class PendingMatvec {
  /** Half of each core's L2 cache, or less. */
  private static final long TILE_BYTES = (512L << 10) * Math.min(Parallel.THREADS, 16);

  private final Tensor matrix;
  private final Tensor vector;
  private final long results;
  private final long resultStride;
  private final long depthStride;
  private final long vectorStride;

  /** The factors are ones that {@link #suits} accepts. */
  PendingMatvec(Tensor a, Tensor b) {
    boolean isLeft = a.size() > b.size();
    this.matrix = isLeft ? a : b;
    this.vector = isLeft ? b : a;
    this.results = matrix.shape().get(isLeft ? 0 : 1);
    this.resultStride = matrix.layout().stride(isLeft ? 0 : 1);
    this.depthStride = matrix.layout().stride(isLeft ? 1 : 0);
    this.vectorStride = vector.layout().stride(isLeft ? 0 : vector.ndim() - 1);
  }

  /** For factors of one dtype. A true answer counts as a use of the matrix. */
  static boolean suits(Tensor a, Tensor b) {
    Tensor matrix = a.size() > b.size() ? a : b;
    Tensor vector = a.size() > b.size() ? b : a;
    return matrix.size() > 2 * TILE_BYTES / matrix.dtype().itemSize()
        && matrix.ndim() == 2
        && vector.ndim() <= 2
        && vector.size() == a.shape().get(-1)
        && matrix.size() > vector.size()
        && !Kind.isComplex(matrix.dtype())
        && matrix.backend().usesCpuSchedule()
        && Planner.tryFuse(matrix);
  }

  /**
   * Stores the sums of some terms in a row of a new array in C order, whose rows are as long as the
   * product.
   */
  void multiply(Tensor sums, long row, long firstTerm, long terms) {
    long elements = TILE_BYTES / matrix.dtype().itemSize();
    boolean isByRows = depthStride == 1;
    long height = Math.min(results, Math.max(elements / (isByRows ? terms : BLOCK_DEPTH), 1));
    long depth = isByRows ? terms : Math.min(terms, elements / height / BLOCK_DEPTH * BLOCK_DEPTH);
    Layout whole = Layout.contiguous(Shape.of(height, depth), isByRows ? Order.C : Order.F);
    Layout oriented =
        new Layout(
            Shape.of(results, vector.size()),
            new long[] {resultStride, depthStride},
            matrix.layout().offset());
    try (Tensor rows = matrix.view(oriented);
        Tensor tile = Tensor.allocate(matrix.backend(), matrix.dtype(), whole, sums.usmType())) {
      for (long done = 0; done < terms; done += depth) {
        for (long first = 0; first < results; first += height) {
          Shape shape = Shape.of(Math.min(height, results - first), Math.min(depth, terms - done));
          try (Tensor stored = tile.view(new Layout(shape, whole.strides(), 0));
              Tensor factors = run(vector, firstTerm + done, shape.get(1), vectorStride);
              Tensor target = run(sums, row * results + first, shape.get(0), 1)) {
            Planner.computePart(stored, rows, first, firstTerm + done);
            MatrixProducts.run(target, stored, factors, done == 0 ? Update.STORE : Update.ADD);
          }
        }
      }
    }
  }

  private static Tensor run(Tensor x, long first, long length, long stride) {
    long offset = x.layout().offset() + first * stride;
    return x.view(new Layout(Shape.of(length), new long[] {stride}, offset));
  }
}
