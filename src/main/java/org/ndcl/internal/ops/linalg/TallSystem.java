package org.ndcl.internal.ops.linalg;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Order;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.spectral.Matrix;
import org.ndcl.internal.spectral.QrFactors;
import org.ndcl.internal.spectral.Rows;
import org.ndcl.internal.util.Parallel;

/** A least-squares problem whose right-hand sides are complex only if its matrix is. */
record TallSystem(Tensor a, Tensor sides) {
  /** A block of rows with its sides fits a core's cache. */
  private static final int BLOCK_ELEMENTS = 1 << 15;

  /** Wider blocks would hardly shrink. */
  private static final int MAX_WIDTH = 64;

  private static final int BLOCKS_PER_BATCH = 4 * Parallel.THREADS;

  /**
   * A system with the same solutions and residuals, in which each block of rows has shrunk to the
   * triangle of its QR decomposition, as in TSQR, until it is short. The data are read once, on all
   * cores, and need not fit the heap. Returns this system if it is too short or too wide to gain.
   */
  TallSystem shortened(DType type, Temporaries owner) {
    long width = a.shape().get(1) + sides.shape().get(1);
    if (width > MAX_WIDTH || a.shape().get(0) * width < 2 * BLOCK_ELEMENTS) {
      return this;
    }
    int height = BLOCK_ELEMENTS / (int) width;
    long rows = a.shape().get(0);
    long shortRows = ((rows - 1) / height + 1) * (a.shape().get(1) + 1);
    TallSystem result =
        new TallSystem(
            owner.allocate(a, type, a.shape().with(0, shortRows)),
            owner.allocate(a, type, sides.shape().with(0, shortRows)));
    try {
      int count = (int) Math.min(BLOCKS_PER_BATCH, rows / height);
      Batch batch =
          new Batch(blocks(a, count, height, height), blocks(sides, count, height, height));
      long whole = rows / height;
      for (long first = 0; first < whole; first += count) {
        shorten(batch.first((int) Math.min(count, whole - first)), first * height, first, result);
      }
      int rest = (int) (rows % height);
      if (rest > 0) {
        // Rows of zeros change no fit, and keep the last block tall.
        int padded = Math.max(rest, (int) width);
        shorten(
            new Batch(blocks(a, 1, padded, rest), blocks(sides, 1, padded, rest)),
            whole * height,
            whole,
            result);
      }
      return result.shortened(type, owner);
    } catch (LinalgException e) {
      // The whole matrix is scaled as one, and so tells an overflow from an element that is not
      // finite.
      return this;
    }
  }

  /** Room on the host for the same blocks of rows of the matrix and the sides. */
  private record Batch(List<Rows> a, List<Rows> sides) {
    Batch first(int count) {
      return new Batch(a.subList(0, count), sides.subList(0, count));
    }
  }

  private List<Rows> blocks(Tensor x, int count, int height, int used) {
    List<Rows> blocks = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      blocks.add(
          new Rows(new Matrix(height, (int) x.shape().get(1), Kind.isComplex(a.dtype())), 0, used));
    }
    return blocks;
  }

  /** Shortens the blocks that start at a row, and fills the result from a block on. */
  private void shorten(Batch batch, long row, long block, TallSystem result) {
    int count = batch.a.size();
    long endRow = row + (long) count * batch.a.get(0).count();
    Rows[] matrices = new Rows[count];
    Rows[] projections = new Rows[count];
    try (Temporaries temporaries = new Temporaries()) {
      MatrixTransfer.download(temporaries.slice(a, 0, row, endRow), batch.a, Order.C);
      MatrixTransfer.download(temporaries.slice(sides, 0, row, endRow), batch.sides, Order.C);
      Parallel.forShares(
          count,
          Parallel.THREADS,
          i -> {
            List<Matrix> system =
                QrFactors.shorten(batch.a.get(i).matrix(), batch.sides.get(i).matrix());
            matrices[i] = Rows.of(system.get(0));
            projections[i] = Rows.of(system.get(1));
          });
      long start = block * matrices[0].count();
      long end = (block + count) * matrices[0].count();
      MatrixTransfer.upload(temporaries.slice(result.a, 0, start, end), List.of(matrices), Order.C);
      MatrixTransfer.upload(
          temporaries.slice(result.sides, 0, start, end), List.of(projections), Order.C);
    }
  }
}
