package org.ndcl.internal.jvm.linalg;

import java.nio.ByteBuffer;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.MatmulPlan;
import org.ndcl.internal.backend.MatmulPlan.Axis;
import org.ndcl.internal.jvm.interpreter.Register;
import org.ndcl.internal.jvm.interpreter.Scratch;
import org.ndcl.internal.memory.HostBytes;

/** Multiplies real matrices by plain dot products: tiny ones, and a matrix by a vector. */
final class DotProducts {
  /**
   * Below this many multiplications in a product, setting up tiles takes longer than the product.
   */
  private static final int MIN_TILED_TERMS = 256;

  /** Terms are summed in blocks of this length, which keeps the error of a long sum small. */
  private static final int BLOCK = 128;

  private final MatmulPlan plan;
  private final int size;
  private final HostBytes output;
  private final HostBytes left;
  private final HostBytes right;

  DotProducts(MatmulPlan plan) {
    this.plan = plan;
    this.size = plan.type().itemSize();
    this.output = plan.output().block().awaitBytes();
    this.left = plan.left().block().awaitBytes();
    this.right = plan.right().block().awaitBytes();
  }

  static boolean suit(MatmulPlan plan) {
    long columns = plan.columns().length();
    double terms = (double) plan.rows().length() * columns * plan.depth().length();
    return (columns == 1 || terms < MIN_TILED_TERMS)
        && (plan.type() == DType.FLOAT32 || plan.type() == DType.FLOAT64);
  }

  /** Computes a range of output rows, which are numbered across all matrices of the stack. */
  void multiplyRows(long from, long to) {
    long rows = plan.rows().length();
    try (Scratch scratch = Scratch.open()) {
      Register row = scratch.take(plan.type(), Scratch.LANES);
      Register columns = scratch.take(plan.type(), Scratch.LANES);
      for (long next = from; next < to; ) {
        long first = next % rows;
        long end = Math.min(rows, first + to - next);
        multiplyRows(plan.origins(next / rows), first, end, row, columns);
        next += end - first;
      }
    }
  }

  /** Computes rows of one matrix. The right factor's columns lie end to end in their register. */
  private void multiplyRows(long[] origins, long first, long end, Register row, Register columns) {
    Axis down = plan.rows();
    Axis across = plan.columns();
    Axis depth = plan.depth();
    int width = (int) across.length();
    int deepest = Scratch.LANES / width;
    for (long done = 0; done < depth.length(); done += deepest) {
      int terms = (int) Math.min(deepest, depth.length() - done);
      int sign = plan.subtracts() ? -1 : Long.signum(done);
      for (int j = 0; j < width; j++) {
        long start = origins[2] + j * across.right() + done * depth.right();
        columns.move(right, start * size, depth.right() * size, j * terms, terms, true);
      }
      for (long i = first; i < end; i++) {
        long start = origins[1] + i * down.left() + done * depth.left();
        row.move(left, start * size, depth.left() * size, 0, terms, true);
        for (int j = 0; j < width; j++) {
          long at = (origins[0] + i * down.output() + j * across.output()) * size;
          if (size == Float.BYTES) {
            write(at, dot(row.floats, columns.floats, j * terms, terms), sign);
          } else {
            write(at, dot(row.doubles, columns.doubles, j * terms, terms), sign);
          }
        }
      }
    }
  }

  /** Stores, adds or subtracts a sum, by the sign of {@link RowProducts#write}. */
  private void write(long at, float sum, int sign) {
    ByteBuffer window = output.window(at);
    int index = HostBytes.index(at);
    window.putFloat(index, sign == 0 ? sum : window.getFloat(index) + sign * sum);
  }

  private static float dot(float[] a, float[] b, int offset, int terms) {
    float total = 0;
    int whole = terms & -4;
    for (int start = 0; start < whole; start += BLOCK) {
      float first = 0;
      float second = 0;
      for (int i = start, end = Math.min(whole, start + BLOCK); i < end; i += 4) {
        first += a[i] * b[offset + i] + a[i + 1] * b[offset + i + 1];
        second += a[i + 2] * b[offset + i + 2] + a[i + 3] * b[offset + i + 3];
      }
      total += first + second;
    }
    for (int i = whole; i < terms; i++) {
      total += a[i] * b[offset + i];
    }
    return total;
  }

  private void write(long at, double sum, int sign) {
    ByteBuffer window = output.window(at);
    int index = HostBytes.index(at);
    window.putDouble(index, sign == 0 ? sum : window.getDouble(index) + sign * sum);
  }

  private static double dot(double[] a, double[] b, int offset, int terms) {
    double total = 0;
    int whole = terms & -4;
    for (int start = 0; start < whole; start += BLOCK) {
      double first = 0;
      double second = 0;
      for (int i = start, end = Math.min(whole, start + BLOCK); i < end; i += 4) {
        first += a[i] * b[offset + i] + a[i + 1] * b[offset + i + 1];
        second += a[i + 2] * b[offset + i + 2] + a[i + 3] * b[offset + i + 3];
      }
      total += first + second;
    }
    for (int i = whole; i < terms; i++) {
      total += a[i] * b[offset + i];
    }
    return total;
  }
}
