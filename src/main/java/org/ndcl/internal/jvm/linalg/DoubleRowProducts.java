package org.ndcl.internal.jvm.linalg;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import org.ndcl.internal.memory.HostBytes;

/** Products of FLOAT64 and COMPLEX128 rows. */
final class DoubleRowProducts implements RowProducts<double[]> {
  @Override
  public double[][] allocate(int rows, int length) {
    double[][] all = new double[rows][];
    Arrays.setAll(all, row -> new double[length]);
    return all;
  }

  @Override
  public void read(double[] row, HostBytes bytes, long first, long stride, int count, int parts) {
    long start = first * parts * Double.BYTES;
    if (RowProducts.isBulk(start, stride, count * parts, Double.BYTES)) {
      bytes
          .window(start)
          .asDoubleBuffer()
          .get(HostBytes.index(start) / Double.BYTES, row, 0, count * parts);
      return;
    }
    long step = stride * parts * Double.BYTES;
    for (int part = 0; part < parts; part++) {
      long at = (first * parts + part) * Double.BYTES;
      for (int i = part; i < count * parts; i += parts, at += step) {
        row[i] = bytes.window(at).getDouble(HostBytes.index(at));
      }
    }
  }

  @Override
  public void write(
      double[] row, HostBytes bytes, long first, long stride, int count, int parts, int sign) {
    long start = first * parts * Double.BYTES;
    if (RowProducts.isBulk(start, stride, count * parts, Double.BYTES)) {
      DoubleBuffer memory = bytes.window(start).asDoubleBuffer();
      int index = HostBytes.index(start) / Double.BYTES;
      for (int i = 0; sign != 0 && i < count * parts; i++) {
        row[i] = memory.get(index + i) + sign * row[i];
      }
      memory.put(index, row, 0, count * parts);
      return;
    }
    long step = stride * parts * Double.BYTES;
    for (int part = 0; part < parts; part++) {
      long at = (first * parts + part) * Double.BYTES;
      for (int i = part; i < count * parts; i += parts, at += step) {
        double value =
            sign == 0 ? row[i] : bytes.window(at).getDouble(HostBytes.index(at)) + sign * row[i];
        bytes.window(at).putDouble(HostBytes.index(at), value);
      }
    }
  }

  @Override
  public void timesI(double[] row, double[] result, int count) {
    for (int i = 0; i < 2 * count; i += 2) {
      result[i] = -row[i + 1];
      result[i + 1] = row[i];
    }
  }

  @Override
  public void multiplyWide(
      double[] factors, int first, double[][] block, double[] sums, int depth, int width) {
    if (first == 0) {
      Arrays.fill(sums, 0, width, 0);
    }
    int term = 0;
    for (; term + 4 <= depth; term += 4) {
      addFourRows(factors, first + term, block, term, sums, width);
    }
    for (; term < depth; term++) {
      double factor = factors[first + term];
      double[] row = block[term];
      for (int j = 0; j < width; j++) {
        sums[j] += factor * row[j];
      }
    }
  }

  @Override
  public void multiplyNarrow(
      double[][] factors, double[][] block, double[][] sums, int depth, int width) {
    double[] upper = factors[0];
    double[] lower = factors[1];
    for (int j = 0; j < width; j += 4) {
      double upper0 = 0;
      double upper1 = 0;
      double upper2 = 0;
      double upper3 = 0;
      double lower0 = 0;
      double lower1 = 0;
      double lower2 = 0;
      double lower3 = 0;
      for (int term = 0; term < depth; term++) {
        double[] row = block[term];
        upper0 += upper[term] * row[j];
        upper1 += upper[term] * row[j + 1];
        upper2 += upper[term] * row[j + 2];
        upper3 += upper[term] * row[j + 3];
        lower0 += lower[term] * row[j];
        lower1 += lower[term] * row[j + 1];
        lower2 += lower[term] * row[j + 2];
        lower3 += lower[term] * row[j + 3];
      }
      setFour(sums[0], j, upper0, upper1, upper2, upper3);
      setFour(sums[1], j, lower0, lower1, lower2, lower3);
    }
  }

  private static void addFourRows(
      double[] factors, int at, double[][] block, int term, double[] sums, int width) {
    double a0 = factors[at];
    double a1 = factors[at + 1];
    double a2 = factors[at + 2];
    double a3 = factors[at + 3];
    double[] b0 = block[term];
    double[] b1 = block[term + 1];
    double[] b2 = block[term + 2];
    double[] b3 = block[term + 3];
    for (int j = 0; j < width; j++) {
      sums[j] += (a0 * b0[j] + a1 * b1[j]) + (a2 * b2[j] + a3 * b3[j]);
    }
  }

  private static void setFour(double[] row, int at, double a, double b, double c, double d) {
    row[at] = a;
    row[at + 1] = b;
    row[at + 2] = c;
    row[at + 3] = d;
  }
}
