package org.ndcl.internal.jvm.linalg;

import java.util.Arrays;
import org.ndcl.internal.memory.HostBytes;

/** Products of integer rows. Those of 32 bits wrap when they are written. */
final class LongRowProducts implements RowProducts<long[]> {
  private final int size;

  LongRowProducts(int size) {
    this.size = size;
  }

  @Override
  public long[][] allocate(int rows, int length) {
    long[][] all = new long[rows][];
    Arrays.setAll(all, row -> new long[length]);
    return all;
  }

  @Override
  public void read(long[] row, HostBytes bytes, long first, long stride, int count, int parts) {
    long step = stride * parts * size;
    for (int part = 0; part < parts; part++) {
      long at = (first * parts + part) * size;
      for (int i = part; i < count * parts; i += parts, at += step) {
        row[i] = bytes.bitsAt(at, size);
      }
    }
  }

  @Override
  public void write(
      long[] row, HostBytes bytes, long first, long stride, int count, int parts, int sign) {
    long step = stride * parts * size;
    for (int part = 0; part < parts; part++) {
      long at = (first * parts + part) * size;
      for (int i = part; i < count * parts; i += parts, at += step) {
        long value = sign == 0 ? row[i] : bytes.bitsAt(at, size) + sign * row[i];
        bytes.putBits(at, size, value);
      }
    }
  }

  @Override
  public void timesI(long[] row, long[] result, int count) {
    for (int i = 0; i < 2 * count; i += 2) {
      result[i] = -row[i + 1];
      result[i + 1] = row[i];
    }
  }

  @Override
  public void multiplyWide(
      long[] factors, int first, long[][] block, long[] sums, int depth, int width) {
    if (first == 0) {
      Arrays.fill(sums, 0, width, 0);
    }
    int term = 0;
    for (; term + 4 <= depth; term += 4) {
      addFourRows(factors, first + term, block, term, sums, width);
    }
    for (; term < depth; term++) {
      long factor = factors[first + term];
      long[] row = block[term];
      for (int j = 0; j < width; j++) {
        sums[j] += factor * row[j];
      }
    }
  }

  @Override
  public void multiplyNarrow(
      long[][] factors, long[][] block, long[][] sums, int depth, int width) {
    long[] upper = factors[0];
    long[] lower = factors[1];
    for (int j = 0; j < width; j += 4) {
      long upper0 = 0;
      long upper1 = 0;
      long upper2 = 0;
      long upper3 = 0;
      long lower0 = 0;
      long lower1 = 0;
      long lower2 = 0;
      long lower3 = 0;
      for (int term = 0; term < depth; term++) {
        long[] row = block[term];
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
      long[] factors, int at, long[][] block, int term, long[] sums, int width) {
    long a0 = factors[at];
    long a1 = factors[at + 1];
    long a2 = factors[at + 2];
    long a3 = factors[at + 3];
    long[] b0 = block[term];
    long[] b1 = block[term + 1];
    long[] b2 = block[term + 2];
    long[] b3 = block[term + 3];
    for (int j = 0; j < width; j++) {
      sums[j] += (a0 * b0[j] + a1 * b1[j]) + (a2 * b2[j] + a3 * b3[j]);
    }
  }

  private static void setFour(long[] row, int at, long a, long b, long c, long d) {
    row[at] = a;
    row[at + 1] = b;
    row[at + 2] = c;
    row[at + 3] = d;
  }
}
