package org.ndcl.reduce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.INT32;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.support.Fixtures;
import org.ndcl.support.SweepSource;

/** Each way that a reduction can walk memory, across several blocks, chunks and stages. */
@Tag("schedules")
class ReductionKernelsTest {
  private final Random random = new Random(9);

  @ParameterizedTest
  @CsvSource({
    "33001, ..., 0, 0",
    "3 4100, ..., 0 1, 1",
    "777 37, ..., 0 1, 0",
    "37 777, ..., 1 0, 1",
    "22001 3, ..., 0 1, 0",
    "40 3 7, ..., 0 1 2, 1",
    "700 5, ..., 0 1, 1",
    "18 2100, ..., 0 1, 0",
    "43 261, ..., 0 1, 0",
    "130 132, '2:, 4:', 0 1, 0",
    "60 90, '::-1, 1::2', 1 0, 0 1",
    "7 20 9 17, '1:, ..., ::-1', 2 0 3 1, 1 2",
    "6 5 4 3 4, ..., 4 3 2 1 0, 0 2 4"
  })
  void sumAndArgmaxOverAnyAxesOfAnyLayout(String shape, String index, String order, String axes) {
    Shape base = Shape.of(Fixtures.longs(shape));
    int[] data = random.ints(base.size(), -99, 99).toArray();
    NdArray x = Nd.asarray(data, base).get(index).permuteDims(Fixtures.ints(order));
    int[] reduced = Fixtures.ints(axes);
    int[] last = new int[reduced.length];
    Arrays.setAll(last, i -> x.ndim() - last.length + i);
    int[] grouped = x.toDevice("jvm").moveaxis(reduced, last).toIntArray();
    int count = (int) Arrays.stream(reduced).mapToLong(x::shape).reduce(1, Math::multiplyExact);
    int[] sums = new int[grouped.length / count];
    long[] firstGreatest = new long[sums.length];
    for (int i = 0; i < grouped.length; i++) {
      int group = i / count;
      sums[group] += grouped[i];
      if (grouped[i] > grouped[group * count + (int) firstGreatest[group]]) {
        firstGreatest[group] = i % count;
      }
    }
    assertThat(x.sum(Axes.of(reduced), INT32).toDevice("jvm").toIntArray()).isEqualTo(sums);
    assertThat(x.argmax(reduced).toDevice("jvm").toLongArray()).isEqualTo(firstGreatest);
  }

  /** Over both axes of a transposed array, a lower index can lie later in memory. */
  @ParameterizedTest
  @CsvSource({"NaN, 5, NaN", "NaN, -5, NaN", "-0.0, -5, 0.0", "0.0, -5, -0.0", "-4, -Infinity, -4"})
  void theLowestIndexWinsWhereverItLies(float first, float usual, float second) {
    NdArray x = Nd.full(Shape.of(3, 1100), usual, FLOAT32).transpose();
    x.at("7, 2").set(first);
    x.at("1050, 0").set(second);
    x.at("1060, 2").set(second);
    assertThat(x.argmax().toLongArray()).containsExactly(7 * 3 + 2);
    assertThat(x.negative().argmin().toLongArray()).containsExactly(7 * 3 + 2);
    assertThat(x.argmax(0).toLongArray()).containsExactly(1050, 0, 7);
  }

  /** The special value is planted twice: at the edges of vectors and blocks, and at the end. */
  @ParameterizedTest
  @SweepSource({
    "FLOAT64, NaN, 1",
    "FLOAT32, Infinity, 2",
    "FLOAT16, NaN, 1",
    "UINT8, 255, 1",
    "BOOL, 1, 1",
    "INT8, -128, 3",
    "INT16, 120, -1",
    "UINT32, 0, 5",
    "INT64, -7, 1"
  })
  void aSearchFindsTheFirstOfTheBest(DType dtype, double special, int step) {
    int[] places = {0, 15, 63, 64, 255, 256, 512, 2047, 2048, 2099, 2100};
    String columns = ":, ::" + step;
    for (int length : new int[] {16, 77, 2100}) {
      double[] values = new double[places.length * length];
      Arrays.setAll(values, i -> dtype == DType.BOOL ? 0 : 1 + random.nextInt(99));
      for (int row = 0; row < places.length; row++) {
        if (places[row] < length) {
          values[row * length + places[row]] = special;
          values[row * length + length - 1] = special;
        }
      }
      NdArray stored;
      try (var onHost = Device.of("jvm").use()) {
        stored = Nd.zeros(Shape.of(places.length, length * Math.abs(step)), dtype);
        stored.at(columns).set(Nd.asarray(values, Shape.of(places.length, length)).astype(dtype));
      }
      NdArray x = stored.toDevice(Device.defaultDevice()).get(columns);
      assertThat(x.argmax(1).toLongArray()).isEqualTo(firstOfBest(values, length, 1));
      assertThat(x.argmin(1).toLongArray()).isEqualTo(firstOfBest(values, length, -1));
    }
  }

  /** {@code Double.compare} puts NaN above every number, whatever its sign. */
  private static long[] firstOfBest(double[] values, int length, int sign) {
    long[] found = new long[values.length / length];
    for (int i = 0; i < values.length; i++) {
      int row = i / length;
      if (Double.compare(sign * values[i], sign * values[row * length + (int) found[row]]) > 0) {
        found[row] = i % length;
      }
    }
    return found;
  }

  @Test
  void fusionAndRepetitionChangeNoBitOfASum() {
    NdArray a = uniform(70, 130).get("1:, 2:");
    NdArray b = uniform(128, 69).transpose();
    for (int[] axes : new int[][] {{0}, {}}) {
      float[] stored = a.subtract(b).eval().sum(axes).toFloatArray();
      for (int run = 0; run < 3; run++) {
        assertThat(a.subtract(b).sum(axes).toFloatArray()).isEqualTo(stored);
      }
    }
  }

  /** A GPU loads vectors from the aligned copy only. */
  @Tag("large")
  @ParameterizedTest
  @CsvSource({"1, 70000", "300, 2100", "1100, 20"})
  void alignmentChangesNoBitOfASum(int rows, int columns) {
    NdArray shifted = uniform(rows, columns + 1).get(":, 1:");
    NdArray aligned = shifted.copy().eval();
    for (int axis = 0; axis < 2; axis++) {
      assertThat(aligned.sum(axis).toFloatArray()).isEqualTo(shifted.sum(axis).toFloatArray());
    }
  }

  @Tag("large")
  @Test
  void aLongFloatSumDownAColumn() {
    try (Scope scope = Nd.scope()) {
      NdArray sums = Nd.ones(Shape.of(20_000_000, 2), FLOAT32).sum(0);
      assertThat(sums.toFloatArray()).containsExactly(20_000_000, 20_000_000);
    }
  }

  /** A running sum of equal terms repeats one rounding error, so it shows any long sequence. */
  @Tag("large")
  @ParameterizedTest
  @SweepSource({"16 1048576, 1", "1048576 16, 0", "4096 4096, 0 1", "5000000 3, 0"})
  void sumsAreAsAccurateAsNumPysPairwiseOnes(String shape, String axes) {
    try (Scope scope = Nd.scope()) {
      double ours = 0;
      double pairwise = 0;
      for (float term : new float[] {0.1f, 0.7f, 1.1f, 1.9f, 2.3f, 3.3f, 4.7f, 7.9f}) {
        NdArray x = Nd.full(Shape.of(Fixtures.longs(shape)), term);
        NdArray sums = x.sum(Fixtures.ints(axes));
        long count = x.size() / sums.size();
        double exact = (double) term * count;
        ours = Math.max(ours, Math.abs(sums.toFloatArray()[0] / exact - 1));
        pairwise = Math.max(pairwise, Math.abs(pairwiseSum(term, count) / exact - 1));
        x.release();
      }
      assertThat(ours).isLessThanOrEqualTo(pairwise);
    }
  }

  /** NumPy's scheme for equal terms: halves, down to 128 elements in eight running sums. */
  private static float pairwiseSum(float term, long count) {
    if (count > 128) {
      long half = count / 16 * 8;
      float first = pairwiseSum(term, half);
      return first + (2 * half == count ? first : pairwiseSum(term, count - half));
    }
    float sum = 0;
    for (int i = 0; i < count / 8; i++) {
      sum += term;
    }
    sum *= 8;
    for (int i = 0; i < count % 8; i++) {
      sum += term;
    }
    return sum;
  }

  private NdArray uniform(int rows, int columns) {
    float[] values = new float[rows * columns];
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextFloat();
    }
    return Nd.asarray(values, Shape.of(rows, columns));
  }
}
