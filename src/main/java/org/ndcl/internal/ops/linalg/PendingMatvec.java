package org.ndcl.internal.ops.linalg;

import static org.ndcl.internal.backend.MatmulPlan.BLOCK_DEPTH;
import static org.ndcl.internal.ir.Integers.ceilDiv;

import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.MatmulPlan;
import org.ndcl.internal.backend.MatmulPlan.Update;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.Gaps;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.PrimitiveCall;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.util.Parallel;

/**
 * Multiplies a large pending matrix by a vector, as in {@code (alpha * A) @ x}, without storing the
 * matrix. Each thread computes one tile at a time into memory that stays in its cache, and
 * multiplies it from there. Tiles keep the matrix's order and end where a sum's blocks do, so the
 * result has the bits that the stored matrix would give.
 */
final class PendingMatvec {
  /** Fits a core's L2 cache beside what streams through it, and is too large for the heap. */
  private static final long TILE_BYTES = 512 << 10;

  private static final int MIN_TILES = 4;

  private final long results;
  private final long depth;
  private final long pieceLength;
  private final long vectorStride;
  private final long tileElements;

  /** The largest tile, with one row for each result. */
  private final Layout tile;

  /** A strip is the tiles of some results, along one piece of their sums. */
  private final int strips;

  /** Where in scratch memory no thread has a tile. A thread mostly takes the place that it left. */
  private final Deque<Long> freePlaces = new ConcurrentLinkedDeque<>();

  private PendingMatvec(Layout matrix, long vectorStride, long pieceLength, int itemSize) {
    this.results = matrix.shape().get(0);
    this.depth = matrix.shape().get(1);
    this.pieceLength = pieceLength;
    this.vectorStride = vectorStride;
    boolean isByRows = matrix.stride(1) == 1;
    long fitting = TILE_BYTES / itemSize;
    long height = Math.min(results, Math.max(fitting / (isByRows ? pieceLength : BLOCK_DEPTH), 1));
    long width = isByRows ? pieceLength : fitting / height / BLOCK_DEPTH * BLOCK_DEPTH;
    this.tile = Layout.contiguous(Shape.of(height, width), isByRows ? Order.C : Order.F);
    this.tileElements = Math.max(fitting, tile.size());
    this.strips = Math.toIntExact(ceilDiv(results, height) * ceilDiv(depth, pieceLength));
  }

  /** For factors of one dtype. A true answer counts as a use of the matrix. */
  static boolean suits(Tensor a, Tensor b) {
    Tensor matrix = a.size() > b.size() ? a : b;
    Tensor vector = a.size() > b.size() ? b : a;
    return matrix.size() * matrix.dtype().itemSize() >= MIN_TILES * TILE_BYTES
        && matrix.ndim() == 2
        && vector.ndim() <= 2
        && vector.size() == a.shape().get(-1)
        && matrix.size() > vector.size()
        && !Kind.isComplex(matrix.dtype())
        && matrix.backend().usesCpuSchedule()
        && Planner.tryFuse(matrix);
  }

  /**
   * Multiplies factors that {@link #suits} has accepted. The sums are a new array in C order, which
   * gets the product of one piece of so many terms after another.
   */
  static void multiply(Tensor sums, Tensor a, Tensor b, long pieceLength) {
    boolean isLeft = a.size() > b.size();
    Tensor vector = isLeft ? b : a;
    try (Tensor matrix = isLeft ? Temporaries.keep(a) : Views.matrixTranspose(b)) {
      long stride = vector.layout().stride(isLeft ? 0 : vector.ndim() - 1);
      new PendingMatvec(matrix.layout(), stride, pieceLength, matrix.dtype().itemSize())
          .run(sums, matrix, Planner.materialize(vector));
    }
  }

  private void run(Tensor sums, Tensor matrix, Tensor vector) {
    int threads = Math.min(Parallel.THREADS, strips);
    for (int i = 0; i < threads; i++) {
      freePlaces.push(i * tileElements);
    }
    Layout all = Gaps.run(0, threads * tileElements);
    try (Tensor tiles = Tensor.allocate(matrix.backend(), matrix.dtype(), all, sums.usmType())) {
      Planner.withParts(
          matrix,
          tiles,
          tile.size(),
          parts ->
              PrimitiveCall.run(
                  tile.size(),
                  (primitives, operands) ->
                      Parallel.forShares(
                          strips,
                          threads,
                          strip -> multiplyStrip(strip, parts, primitives, operands)),
                  sums,
                  tiles,
                  vector));
    }
  }

  private void multiplyStrip(
      int strip, Planner.Parts parts, Primitives primitives, List<Operand> operands) {
    long height = tile.shape().get(0);
    long width = tile.shape().get(1);
    long piece = strip / ceilDiv(results, height);
    long first = strip % ceilDiv(results, height) * height;
    long rows = Math.min(height, results - first);
    long start = piece * pieceLength;
    long end = Math.min(start + pieceLength, depth);
    long place = freePlaces.pop();
    try {
      for (long term = start; term < end; term += width) {
        long terms = Math.min(width, end - term);
        Layout stored = new Layout(Shape.of(rows, terms), tile.strides(), place);
        parts.compute(stored, first, term);
        primitives.matmul(
            MatmulPlan.of(
                line(operands.get(0), piece * results + first, rows, 1),
                new Operand(operands.get(1).block(), operands.get(1).type(), stored),
                line(operands.get(2), term, terms, vectorStride),
                term == start ? Update.STORE : Update.ADD));
      }
    } finally {
      freePlaces.push(place);
    }
  }

  private static Operand line(Operand x, long first, long length, long stride) {
    long offset = x.layout().offset() + first * stride;
    return new Operand(
        x.block(), x.type(), new Layout(Shape.of(length), new long[] {stride}, offset));
  }
}
