package org.ndcl.internal.ops.linalg;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.lazy.Transfers;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.host.HostData;
import org.ndcl.internal.spectral.Matrix;
import org.ndcl.internal.tracking.Tracking;

/**
 * Decomposes a stack of matrices on the host, and puts the results on the stack's device. The
 * matrices are transferred in batches, so that the heap limits the size of one but not their
 * number. Elements are converted on the host, which needs no kernel and no double precision of the
 * device.
 */
final class HostStack {
  /** One result for each matrix: a vector, which the host holds as a column, or a matrix. */
  record Part(DType dtype, Shape shape) {
    static Part of(DType dtype, long... lengths) {
      return new Part(dtype, Shape.of(lengths));
    }
  }

  private static final int BATCH_ELEMENTS = 1 << 16;

  private final String function;
  private final Tensor x;
  private final List<Part> parts;
  private final Function<Matrix, List<Matrix>> algorithm;
  private final long rows;
  private final long columns;

  private HostStack(
      String function, Tensor x, List<Part> parts, Function<Matrix, List<Matrix>> algorithm) {
    this.function = function;
    this.x = x;
    this.parts = parts;
    this.algorithm = algorithm;
    this.rows = x.shape().get(-2);
    this.columns = x.shape().get(-1);
  }

  /** Returns a tensor for each part. The algorithm may overwrite the matrix that it gets. */
  static List<Tensor> map(
      String function, Tensor x, List<Part> parts, Function<Matrix, List<Matrix>> algorithm) {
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
        long batch = (long) Math.ceil(BATCH_ELEMENTS / elementsPerMatrix());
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
      List<List<Matrix>> answers = new ArrayList<>();
      for (Matrix matrix : download(temporaries.slice(matrices, 0, start, stop))) {
        answers.add(decompose(matrix, start + answers.size()));
      }
      for (int i = 0; i < parts.size(); i++) {
        int part = i;
        long size = parts.get(i).shape.size();
        Tensor flat = temporaries.reshape(results.get(i), results.get(i).size());
        Cursor cursor = new Cursor(answers.stream().map(answer -> answer.get(part)).toList());
        Transfers.upload(
            temporaries.slice(flat, 0, start * size, stop * size),
            chunk -> cursor.write(chunk, flat.dtype()));
      }
    }
  }

  private List<Matrix> download(Tensor batch) {
    Matrix[] matrices = new Matrix[(int) batch.shape().get(0)];
    Arrays.setAll(matrices, i -> new Matrix((int) rows, (int) columns, Kind.isComplex(x.dtype())));
    Cursor cursor = new Cursor(List.of(matrices));
    HostData.emit(batch, x.dtype(), Order.C, chunk -> cursor.read(chunk, x.dtype()));
    return cursor.matrices;
  }

  private List<Matrix> decompose(Matrix matrix, long index) {
    try {
      return algorithm.apply(matrix);
    } catch (LinalgException e) {
      String which = MatrixChecks.name(MatrixChecks.stackShape(x), index);
      throw new LinalgException(function + ": " + which + " " + e.getMessage());
    }
  }

  private double elementsPerMatrix() {
    return (double) rows * columns + parts.stream().mapToDouble(part -> part.shape.size()).sum();
  }

  /** Every algorithm holds the matrix, its results, and reflectors as large as the matrix. */
  private double leastHeapBytes() {
    return (elementsPerMatrix() + (double) rows * columns) * Double.BYTES * Kind.parts(x.dtype());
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

  /** Walks the elements of some matrices in C order, from one chunk of bytes to the next. */
  private static final class Cursor {
    private final List<Matrix> matrices;
    private int index;
    private int row;
    private int column;

    Cursor(List<Matrix> matrices) {
      this.matrices = matrices;
    }

    void read(ByteBuffer chunk, DType dtype) {
      for (int at = 0; at < chunk.limit(); at += dtype.itemSize()) {
        Scalar element = Scalar.read(chunk, at, dtype);
        matrices.get(index).set(row, column, element.realValue(), element.imagValue());
        advance();
      }
    }

    void write(ByteBuffer chunk, DType dtype) {
      while (chunk.hasRemaining()) {
        Matrix matrix = matrices.get(index);
        Scalar.ofComplex(matrix.real(row, column), matrix.imag(row, column), dtype).write(chunk);
        advance();
      }
    }

    private void advance() {
      if (++column == matrices.get(index).columns()) {
        column = 0;
        if (++row == matrices.get(index).rows()) {
          row = 0;
          index++;
        }
      }
    }
  }
}
