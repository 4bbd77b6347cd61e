package org.ndcl.internal.ops.linalg;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.spectral.Matrix;
import org.ndcl.internal.spectral.Products;
import org.ndcl.internal.spectral.Rows;
import org.ndcl.internal.tracking.Tracking;
import org.ndcl.internal.util.Parallel;

/**
 * Decomposes a stack of matrices on the host, and puts the results on the stack's device. The
 * matrices are transferred in batches, so that the heap limits the size of one but not their
 * number. Small matrices get a core each. A large one has all cores, and the device for its
 * products.
 */
final class HostStack {
  /**
   * One result for each matrix: a vector, which the host holds as a column, or a matrix.
   *
   * @param isAdjoint whether the result is the adjoint of the host's matrix
   */
  record Part(DType dtype, Shape shape, boolean isAdjoint) {
    static Part of(DType dtype, long... lengths) {
      return new Part(dtype, Shape.of(lengths), false);
    }

    static Part ofAdjoint(DType dtype, long rows, long columns) {
      return new Part(dtype, Shape.of(rows, columns), true);
    }
  }

  /** Returns a matrix for each part, and may overwrite the one that it gets. */
  interface Algorithm {
    List<Matrix> apply(Matrix matrix, Products products);
  }

  private static final int BATCH_ELEMENTS = 1 << 16;
  private static final int MIN_SMALL_MATRICES_PER_BATCH = 4 * Parallel.THREADS;

  /** The most elements of a small matrix and its results. */
  private static final int MAX_SMALL_ELEMENTS = 1 << 16;

  /** The least that an element costs to decompose, as the elements of a cheap map. */
  private static final int WORK_PER_ELEMENT = 128;

  private final String function;
  private final Tensor x;
  private final List<Part> parts;
  private final Algorithm algorithm;
  private final long rows;
  private final long columns;

  private HostStack(String function, Tensor x, List<Part> parts, Algorithm algorithm) {
    this.function = function;
    this.x = x;
    this.parts = parts;
    this.algorithm = algorithm;
    this.rows = x.shape().get(-2);
    this.columns = x.shape().get(-1);
  }

  /** Returns a tensor for each part. */
  static List<Tensor> map(String function, Tensor x, List<Part> parts, Algorithm algorithm) {
    Tracking.refuse(x);
    return new HostStack(function, x, parts, algorithm).run();
  }

  private List<Tensor> run() {
    Shape stack = MatrixChecks.stackShape(x);
    boolean hasWork = stack.size() > 0 && parts.stream().anyMatch(part -> part.shape.size() > 0);
    if (hasWork
        && (Math.max(rows, columns) > ElementReads.MAX_JAVA_ARRAY_LENGTH
            || leastHeapBytes() > Runtime.getRuntime().maxMemory())) {
      throw new DeviceMemoryException(tooLarge());
    }
    try (Temporaries temporaries = new Temporaries()) {
      List<Tensor> results = new ArrayList<>();
      for (Part part : parts) {
        Shape shape = stack;
        for (long length : part.shape.toArray()) {
          shape = shape.append(length);
        }
        results.add(temporaries.allocate(x, part.dtype, shape));
      }
      if (hasWork) {
        Tensor matrices = temporaries.reshape(x, stack.size(), rows, columns);
        long filling = (long) Math.ceil(BATCH_ELEMENTS / elementsPerMatrix());
        long batch = isSmall() ? Math.max(filling, MIN_SMALL_MATRICES_PER_BATCH) : 1;
        for (long first = 0; first < stack.size(); first += batch) {
          runBatch(matrices, results, first, Math.min(first + batch, stack.size()));
        }
      }
      return Temporaries.keep(results);
    } catch (OutOfMemoryError e) {
      throw new DeviceMemoryException(tooLarge(), e);
    }
  }

  private void runBatch(Tensor matrices, List<Tensor> results, long start, long stop) {
    try (Temporaries temporaries = new Temporaries()) {
      List<Rows> batch = new ArrayList<>();
      for (long index = start; index < stop; index++) {
        batch.add(Rows.of(new Matrix((int) rows, (int) columns, Kind.isComplex(x.dtype()))));
      }
      MatrixTransfer.download(temporaries.slice(matrices, 0, start, stop), batch, Order.C);
      Rows[][] answers = decompose(batch, start);
      for (int i = 0; i < parts.size(); i++) {
        long size = parts.get(i).shape.size();
        Tensor flat = temporaries.reshape(results.get(i), results.get(i).size());
        MatrixTransfer.upload(
            temporaries.slice(flat, 0, start * size, stop * size),
            Arrays.asList(answers[i]),
            parts.get(i).isAdjoint ? Order.F : Order.C);
      }
    }
  }

  /** Returns each part's matrices, or throws for the first matrix that fails. */
  private Rows[][] decompose(List<Rows> batch, long start) {
    Products products = isSmall() ? Products.HOST : new DeviceProducts(x.backend());
    Rows[][] answers = new Rows[parts.size()][batch.size()];
    @Nullable LinalgException[] failures = new LinalgException[batch.size()];
    Parallel.forRanges(
        batch.size(),
        (long) (batch.size() * elementsPerMatrix() * WORK_PER_ELEMENT),
        (from, to) -> {
          for (int index = (int) from; index < to; index++) {
            try {
              List<Matrix> answer = algorithm.apply(batch.get(index).matrix(), products);
              for (int i = 0; i < parts.size(); i++) {
                if (parts.get(i).isAdjoint) {
                  answer.get(i).conjugate();
                }
                answers[i][index] = Rows.of(answer.get(i));
              }
            } catch (LinalgException e) {
              failures[index] = e;
              return;
            }
          }
        });
    for (int index = 0; index < failures.length; index++) {
      LinalgException failure = failures[index];
      if (failure != null) {
        String which = MatrixChecks.name(MatrixChecks.stackShape(x), start + index);
        throw new LinalgException(function + ": " + which + " " + failure.getMessage());
      }
    }
    return answers;
  }

  private boolean isSmall() {
    return elementsPerMatrix() <= MAX_SMALL_ELEMENTS;
  }

  private double elementsPerMatrix() {
    double elements = (double) rows * columns;
    for (Part part : parts) {
      elements += (double) part.shape.size();
    }
    return elements;
  }

  /** Every algorithm holds the matrix and its results. */
  private double leastHeapBytes() {
    return elementsPerMatrix() * Double.BYTES * Kind.parts(x.dtype());
  }

  private String tooLarge() {
    return function
        + ": a matrix of "
        + Shape.of(rows, columns)
        + " is decomposed on the Java heap, and needs more than "
        + (long) (leastHeapBytes() / (1 << 20))
        + " MiB of its "
        + (Runtime.getRuntime().maxMemory() >> 20)
        + " MiB; raise -Xmx, or for a full svd pass SvdMode.REDUCED";
  }
}
