package org.ndcl.internal.ops.linalg;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.lazy.Transfers;
import org.ndcl.internal.memory.ByteChunkHandler;
import org.ndcl.internal.ops.host.HostData;
import org.ndcl.internal.spectral.Matrix;
import org.ndcl.internal.spectral.Rows;
import org.ndcl.internal.util.Parallel;

/**
 * Copies between a tensor and host matrices of one shape. The tensor's elements, in C order, run
 * along the rows of each matrix in turn, or for {@link Order#F} down its columns. They are
 * converted on the host, which needs no kernel and no double precision of the device.
 */
final class MatrixTransfer implements ByteChunkHandler<RuntimeException> {
  // Rows are transposed in tiles that use whole cache lines of each column, and stay in the cache.
  private static final int MIN_TILE_ROWS = 16;
  private static final int TILE_ELEMENTS = 2048;

  /** A shorter run is not worth a typed view of the chunk. */
  private static final int MIN_BULK = 32;

  // What an element and the start of a run cost, as the elements of a cheap map.
  private static final int WORK_PER_ELEMENT = 8;
  private static final int WORK_PER_RUN = 64;

  private final List<Rows> matrices;
  private final Order order;
  private final DType dtype;
  private final boolean isUpload;
  private final int rows;
  private final int columns;

  /** The elements of earlier chunks. */
  private long done;

  private MatrixTransfer(List<Rows> matrices, Order order, DType dtype, boolean isUpload) {
    this.matrices = matrices;
    this.order = order;
    this.dtype = dtype;
    this.isUpload = isUpload;
    this.rows = matrices.get(0).count();
    this.columns = matrices.get(0).matrix().columns();
  }

  /** Reads any view, of any dtype. A complex one needs complex matrices. */
  static void download(Tensor x, List<Rows> matrices, Order order) {
    HostData.emit(x, x.dtype(), Order.C, new MatrixTransfer(matrices, order, x.dtype(), false));
  }

  /** Fills a new tensor without gaps, whose parts are {@code FLOAT32} or {@code FLOAT64}. */
  static void upload(Tensor fresh, List<Rows> matrices, Order order) {
    Transfers.upload(fresh, new MatrixTransfer(matrices, order, fresh.dtype(), true));
  }

  @Override
  public void accept(ByteBuffer chunk) {
    int count = chunk.limit() / dtype.itemSize();
    long work = (long) count * (WORK_PER_ELEMENT + WORK_PER_RUN / rows);
    Parallel.forRanges(count, work, (from, to) -> copy(chunk, (int) from, (int) to));
    done += count;
  }

  private void copy(ByteBuffer chunk, int from, int to) {
    long size = (long) rows * columns;
    for (int at = from; at < to; ) {
      Rows block = matrices.get((int) ((done + at) / size));
      long place = (done + at) % size;
      int row = (int) (order == Order.F ? place % rows : place / columns);
      int column = (int) (order == Order.F ? place / rows : place % columns);
      int width = order == Order.F ? 1 : Math.min(columns - column, to - at);
      int height = Math.min(rows - row, (to - at) / width);
      if (order == Order.C) {
        int tile = width < columns ? 1 : Math.max(MIN_TILE_ROWS, TILE_ELEMENTS / columns);
        height = Math.min(height, tile);
      }
      for (int j = 0; j < width; j++) {
        copyRun(chunk, at + j, width, block.matrix(), block.from() + row, column + j, height);
      }
      at += width * height;
    }
  }

  /** Copies part of a column, whose elements lie {@code step} apart in the chunk. */
  private void copyRun(
      ByteBuffer chunk, int at, int step, Matrix matrix, int row, int column, int count) {
    if (!isUpload && matrix.isComplex() && !Kind.isComplex(dtype)) {
      Arrays.fill(matrix.parts(column, true), row, row + count, 0);
    }
    DType type = Kind.part(dtype);
    int stride = step * dtype.itemSize();
    for (int part = 0; part < Kind.parts(dtype); part++) {
      int offset = at * dtype.itemSize() + part * type.itemSize();
      boolean isMissing = part == 1 && !matrix.isComplex();
      double[] values = isMissing ? new double[row + count] : matrix.parts(column, part == 1);
      if (isUpload) {
        write(values, row, count, chunk, offset, stride, type);
      } else {
        read(values, row, count, chunk, offset, stride, type);
      }
    }
  }

  private static void write(
      double[] values, int first, int count, ByteBuffer chunk, int offset, int stride, DType type) {
    if (type == DType.FLOAT32) {
      for (int i = 0; i < count; i++) {
        chunk.putFloat(offset + i * stride, (float) values[first + i]);
      }
    } else if (stride == Double.BYTES && count >= MIN_BULK) {
      chunk.asDoubleBuffer().put(offset / Double.BYTES, values, first, count);
    } else {
      for (int i = 0; i < count; i++) {
        chunk.putDouble(offset + i * stride, values[first + i]);
      }
    }
  }

  private static void read(
      double[] values, int first, int count, ByteBuffer chunk, int offset, int stride, DType type) {
    if (type != DType.FLOAT64) {
      for (int i = 0; i < count; i++) {
        int at = offset + i * stride;
        values[first + i] =
            type == DType.FLOAT32 ? chunk.getFloat(at) : Scalar.read(chunk, at, type).realValue();
      }
    } else if (stride == Double.BYTES && count >= MIN_BULK) {
      chunk.asDoubleBuffer().get(offset / Double.BYTES, values, first, count);
    } else {
      for (int i = 0; i < count; i++) {
        values[first + i] = chunk.getDouble(offset + i * stride);
      }
    }
  }
}
