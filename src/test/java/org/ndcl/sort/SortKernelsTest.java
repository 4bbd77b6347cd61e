package org.ndcl.sort;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.core.SortDirection;
import org.ndcl.support.Sweep;

/** Compares sorts with Java's stable one, at lengths that reach every branch of every backend. */
class SortKernelsTest {
  private static final float[] SPECIAL_FLOATS = {
    0f,
    -0f,
    Float.MIN_VALUE,
    -Float.MIN_VALUE,
    Float.POSITIVE_INFINITY,
    Float.NEGATIVE_INFINITY,
    Float.intBitsToFloat(0x7fc00001),
    Float.intBitsToFloat(0xffc00002),
    Float.intBitsToFloat(0x7fffffff),
  };

  private final Random random = new Random(1);

  @Test
  @Tag("schedules")
  void sortsShortRows() {
    for (int length : new int[] {1, 3, 8, 21, 49}) {
      checkFloats(5, length, SortDirection.DESCENDING);
      checkLongs(5, length, SortDirection.ASCENDING, i -> random.nextInt(9) - 4);
    }
  }

  @Test
  @Tag("schedules")
  void sortsRowsOfSeveralTiles() {
    checkLongs(1, 1700, SortDirection.DESCENDING, i -> clustered());
    checkLongs(1, 3900, SortDirection.DESCENDING, i -> random.nextInt(300));
    checkFloats(2, 1800, SortDirection.ASCENDING);
  }

  @Test
  @Tag("schedules")
  @Tag("large")
  @Tag("full-opencl")
  void sortsManyRowsOfEachLength() {
    for (int length :
        new int[] {2, 7, 20, 32, 48, 49, 300, 896, 897, 1792, 1793, 3840, 3841, 32_768}) {
      int rows = 20_000 / length + 2;
      checkFloats(rows, length, SortDirection.ASCENDING);
      checkLongs(rows, length, SortDirection.DESCENDING, i -> clustered());
    }
  }

  @Test
  @Tag("schedules")
  @Tag("large")
  void sortsLongRowsOfAnyDistribution() {
    List<IntToLongFunction> distributions =
        List.of(
            i -> random.nextLong(),
            i -> i,
            i -> -i,
            i -> 7,
            i -> random.nextInt(5),
            i -> random.nextInt(1000),
            i -> random.nextInt(4) == 0 ? i : Long.MAX_VALUE,
            i -> random.nextInt(4) == 0 ? i : Long.MIN_VALUE,
            i -> clustered());
    for (IntToLongFunction distribution : distributions) {
      checkLongs(1, 131_101, SortDirection.ASCENDING, distribution);
    }
    checkLongs(3, 70_001, SortDirection.DESCENDING, i -> clustered());
    checkFloats(2, 131_101, SortDirection.DESCENDING);
  }

  @Test
  @Tag("large")
  @Tag("full-opencl")
  void sortsEveryRealDtypeAsItsDoubles() {
    for (DType dtype : Sweep.isWhole() ? List.of(DType.values()) : List.of(DType.UINT8)) {
      if (dtype != DType.COMPLEX64 && dtype != DType.COMPLEX128) {
        checkAsDoubles(dtype, 500, SortDirection.DESCENDING);
        checkAsDoubles(
            dtype, dtype.itemSize() == Integer.BYTES ? 131_101 : 70_001, SortDirection.ASCENDING);
      }
    }
  }

  /** A GPU's work-groups then take several tiles each: of part of a row, or of all of it. */
  @Test
  @Tag("schedules")
  @Tag("large")
  @Tag("full-opencl")
  void sortsMoreTilesThanWorkGroups() {
    for (int rows : new int[] {1, 1025}) {
      int[] values = random.ints(4_100_000, -30_000, 30_000).toArray();
      try (Scope scope = Nd.scope()) {
        NdArray x = Nd.asarray(values, Device.of("jvm")).astype(DType.INT16).reshape(rows, -1);
        long[] order = Nd.argsort(x.toDevice(Device.defaultDevice())).toLongArray();
        assertThat(Arrays.mismatch(order, Nd.argsort(x).toLongArray())).isEqualTo(-1);
      }
    }
  }

  /** Java's radix sort distributes a crowded bin again, until it holds one key. */
  @Test
  @Tag("large")
  @Tag("full-opencl")
  void sortsLongRowsOfCrowdedIntegers() {
    for (int bound : new int[] {2, 1000, 300_000, Integer.MAX_VALUE}) {
      int[] values = new int[400_001];
      Arrays.setAll(values, i -> i % 9 == 0 ? random.nextInt() : random.nextInt(bound) + 12_345);
      try (Scope scope = Nd.scope()) {
        int[] sorted = Nd.sort(Nd.asarray(values)).toIntArray();
        Arrays.sort(values);
        assertThat(Arrays.mismatch(sorted, values)).as("bound %d", bound).isEqualTo(-1);
      }
    }
  }

  /** With no NaN and no negative zero, a processor with AVX-512 sorts these in vectors. */
  @Test
  @Tag("large")
  void sortsOrdinaryNumbersOfEachLength() {
    int[] lengths = {2, 8, 9, 16, 17, 33, 64, 65, 127, 129, 256, 257, 300, 5000, 131_101};
    for (DType dtype : List.of(DType.FLOAT32, DType.FLOAT64, DType.UINT32)) {
      for (int length : lengths) {
        double[] values = new double[3 * length];
        // The rows have many values, two, and mostly the largest.
        Arrays.setAll(
            values,
            i ->
                switch (i / length) {
                  case 0 ->
                      random.nextInt(1 << 24) * 256.0 - (dtype == DType.UINT32 ? 0 : 1L << 31);
                  case 1 -> random.nextInt(2);
                  default -> random.nextInt(9) == 0 ? i : largest(dtype);
                });
        try (Scope scope = Nd.scope()) {
          NdArray x = Nd.asarray(values, Shape.of(3, length), dtype);
          for (int row = 0; row < 3; row++) {
            Arrays.sort(values, row * length, (row + 1) * length);
          }
          assertThat(Arrays.mismatch(Nd.sort(x).toDevice("jvm").toDoubleArray(), values))
              .as("%s, length %d", dtype, length)
              .isEqualTo(-1);
          NdArray falling = Nd.sort(x, -1, SortDirection.DESCENDING).toDevice("jvm");
          assertThat(Arrays.mismatch(falling.get(":, ::-1").toDoubleArray(), values))
              .as("%s, length %d, descending", dtype, length)
              .isEqualTo(-1);
        }
      }
    }
  }

  private static double largest(DType dtype) {
    return dtype == DType.UINT32 ? 0xffff_ffffL : Double.POSITIVE_INFINITY;
  }

  /** Keys that tie in their leading bits at every depth. */
  private long clustered() {
    return random.nextLong() >> random.nextInt(Long.SIZE);
  }

  private void checkAsDoubles(DType dtype, int length, SortDirection direction) {
    // Multiples of 2048 stay apart as doubles, even when a cast to UINT64 makes them huge.
    long scale = dtype.itemSize() == Long.BYTES ? 2048 : 1;
    long[] numbers = random.longs(length, -70_000, 70_000).map(n -> n * scale).toArray();
    try (Scope scope = Nd.scope()) {
      NdArray onHost = Nd.asarray(numbers, Device.of("jvm")).astype(dtype);
      double[] values = onHost.toDoubleArray();
      Comparator<Integer> ascending = Comparator.comparingDouble(i -> values[i]);
      int[] order = order(1, length, directed(ascending, direction));
      NdArray x = onHost.toDevice(Device.defaultDevice());
      assertPositions(x, direction, order, length);
      assertThat(Nd.sort(x, -1, direction).toDevice("jvm").toDoubleArray())
          .as("%s", dtype)
          .isEqualTo(IntStream.of(order).mapToDouble(i -> values[i]).toArray());
    }
  }

  private void checkLongs(int rows, int length, SortDirection direction, IntToLongFunction source) {
    long[] values = IntStream.range(0, rows * length).mapToLong(source).toArray();
    int[] order =
        order(rows, length, directed(Comparator.comparingLong(i -> values[i]), direction));
    try (Scope scope = Nd.scope()) {
      NdArray x = Nd.asarray(values, Shape.of(rows, length));
      assertPositions(x, direction, order, length);
      assertThat(Nd.sort(x, -1, direction).toLongArray())
          .isEqualTo(IntStream.of(order).mapToLong(i -> values[i]).toArray());
    }
  }

  /** Compares bits, since only they show the order of zeros and of NaNs. */
  private void checkFloats(int rows, int length, SortDirection direction) {
    float[] values = new float[rows * length];
    for (int i = 0; i < values.length; i++) {
      int choice = random.nextInt(3 * SPECIAL_FLOATS.length);
      values[i] =
          choice < SPECIAL_FLOATS.length ? SPECIAL_FLOATS[choice] : (float) random.nextGaussian();
    }
    // Adding zero makes both zeros positive, and Java puts every NaN last.
    float sign = direction == SortDirection.ASCENDING ? 1 : -1;
    int[] order = order(rows, length, Comparator.comparingDouble(i -> sign * values[i] + 0f));
    try (Scope scope = Nd.scope()) {
      float[] sorted =
          Nd.sort(Nd.asarray(values, Shape.of(rows, length)), -1, direction).toFloatArray();
      assertThat(rawBits(sorted, IntStream.range(0, sorted.length)))
          .isEqualTo(rawBits(values, IntStream.of(order)));
    }
  }

  private static int[] rawBits(float[] values, IntStream indices) {
    return indices.map(i -> Float.floatToRawIntBits(values[i])).toArray();
  }

  private static void assertPositions(NdArray x, SortDirection direction, int[] order, int length) {
    assertThat(Nd.argsort(x, -1, direction).toLongArray())
        .as("%s %s", x.dtype(), x.shape())
        .isEqualTo(IntStream.of(order).mapToLong(i -> i % length).toArray());
  }

  private static Comparator<Integer> directed(
      Comparator<Integer> ascending, SortDirection direction) {
    return direction == SortDirection.ASCENDING ? ascending : ascending.reversed();
  }

  /** The flat indices of each row's elements, in their stable order. */
  private static int[] order(int rows, int length, Comparator<Integer> comparator) {
    return IntStream.range(0, rows)
        .boxed()
        .flatMap(
            row -> IntStream.range(row * length, (row + 1) * length).boxed().sorted(comparator))
        .mapToInt(Integer::intValue)
        .toArray();
  }
}
