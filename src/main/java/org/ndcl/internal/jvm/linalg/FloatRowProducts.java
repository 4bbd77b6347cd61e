package org.ndcl.internal.jvm.linalg;

import java.nio.FloatBuffer;
import java.util.Arrays;
import org.ndcl.internal.memory.HostBytes;

/** Products of FLOAT32 and COMPLEX64 rows. */
final class FloatRowProducts implements RowProducts<float[]> {
  @Override
  public float[][] allocate(int rows, int length) {
    float[][] all = new float[rows][];
    Arrays.setAll(all, row -> new float[length]);
    return all;
  }

  @Override
  public void read(float[] row, HostBytes bytes, long first, long stride, int count, int parts) {
    long start = first * parts * Float.BYTES;
    if (RowProducts.isBulk(start, stride, count * parts, Float.BYTES)) {
      bytes
          .window(start)
          .asFloatBuffer()
          .get(HostBytes.index(start) / Float.BYTES, row, 0, count * parts);
      return;
    }
    long step = stride * parts * Float.BYTES;
    for (int part = 0; part < parts; part++) {
      long at = (first * parts + part) * Float.BYTES;
      for (int i = part; i < count * parts; i += parts, at += step) {
        row[i] = bytes.window(at).getFloat(HostBytes.index(at));
      }
    }
  }

  @Override
  public void write(
      float[] row, HostBytes bytes, long first, long stride, int count, int parts, int sign) {
    long start = first * parts * Float.BYTES;
    if (RowProducts.isBulk(start, stride, count * parts, Float.BYTES)) {
      FloatBuffer memory = bytes.window(start).asFloatBuffer();
      int index = HostBytes.index(start) / Float.BYTES;
      for (int i = 0; sign != 0 && i < count * parts; i++) {
        row[i] = memory.get(index + i) + sign * row[i];
      }
      memory.put(index, row, 0, count * parts);
      return;
    }
    long step = stride * parts * Float.BYTES;
    for (int part = 0; part < parts; part++) {
      long at = (first * parts + part) * Float.BYTES;
      for (int i = part; i < count * parts; i += parts, at += step) {
        float value =
            sign == 0 ? row[i] : bytes.window(at).getFloat(HostBytes.index(at)) + sign * row[i];
        bytes.window(at).putFloat(HostBytes.index(at), value);
      }
    }
  }

  @Override
  public void timesI(float[] row, float[] result, int count) {
    for (int i = 0; i < 2 * count; i += 2) {
      result[i] = -row[i + 1];
      result[i + 1] = row[i];
    }
  }

  @Override
  public void multiplyWide(
      float[] factors, int first, float[][] block, float[] sums, int depth, int width) {
    if (first == 0) {
      Arrays.fill(sums, 0, width, 0);
    }
    int term = 0;
    for (; term + 4 <= depth; term += 4) {
      addFourRows(factors, first + term, block, term, sums, width);
    }
    for (; term < depth; term++) {
      float factor = factors[first + term];
      float[] row = block[term];
      for (int j = 0; j < width; j++) {
        sums[j] += factor * row[j];
      }
    }
  }

  @Override
  public void multiplyNarrow(
      float[][] factors, float[][] block, float[][] sums, int depth, int width) {
    float[] upper = factors[0];
    float[] lower = factors[1];
    for (int j = 0; j < width; j += 4) {
      float upper0 = 0;
      float upper1 = 0;
      float upper2 = 0;
      float upper3 = 0;
      float lower0 = 0;
      float lower1 = 0;
      float lower2 = 0;
      float lower3 = 0;
      for (int term = 0; term < depth; term++) {
        float[] row = block[term];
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
      float[] factors, int at, float[][] block, int term, float[] sums, int width) {
    float a0 = factors[at];
    float a1 = factors[at + 1];
    float a2 = factors[at + 2];
    float a3 = factors[at + 3];
    float[] b0 = block[term];
    float[] b1 = block[term + 1];
    float[] b2 = block[term + 2];
    float[] b3 = block[term + 3];
    for (int j = 0; j < width; j++) {
      sums[j] += (a0 * b0[j] + a1 * b1[j]) + (a2 * b2[j] + a3 * b3[j]);
    }
  }

  private static void setFour(float[] row, int at, float a, float b, float c, float d) {
    row[at] = a;
    row[at + 1] = b;
    row[at + 2] = c;
    row[at + 3] = d;
  }
}
