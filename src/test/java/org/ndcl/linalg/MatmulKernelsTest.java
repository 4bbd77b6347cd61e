package org.ndcl.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.support.Samples.tensorOf;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ops.linalg.ProductUpdates;
import org.ndcl.support.Fixtures;
import org.ndcl.support.Sweep;

/** The matrix product against naive loops, on small integers, whose sums are exact. */
class MatmulKernelsTest {
  private static final Device JVM = Device.of("jvm");

  private final Random random = new Random(1);

  private enum Arrangement {
    ROWS,
    COLUMNS,
    BACKWARDS_WITH_GAPS
  }

  static Stream<DType> dtypes() {
    return Sweep.isWhole()
        ? Stream.of(FLOAT32, FLOAT64, COMPLEX64, COMPLEX128, INT64)
        : Stream.of(FLOAT64, COMPLEX64);
  }

  @ParameterizedTest
  @MethodSource("dtypes")
  @Tag("schedules")
  void multipliesSizesThatFitNoTileInEveryArrangement(DType dtype) {
    for (Arrangement arrangement : Arrangement.values()) {
      check(dtype, Shape.of(5, 3), Shape.of(3, 2), arrangement);
      check(dtype, Shape.of(17, 9), Shape.of(9, 35), arrangement);
    }
  }

  @ParameterizedTest
  @MethodSource("dtypes")
  @Tag("schedules")
  @Tag("large")
  @Tag("full-opencl")
  void spansBlocksAndTiles(DType dtype) {
    for (Arrangement arrangement : Arrangement.values()) {
      check(dtype, Shape.of(139, 261), Shape.of(261, 37), arrangement);
      check(dtype, Shape.of(2, 19, 70), Shape.of(2, 70, 531), arrangement);
      check(dtype, Shape.of(500, 5), Shape.of(5, 70), arrangement);
      check(dtype, Shape.of(5001, 3), Shape.of(3, 3), arrangement);
      check(dtype, Shape.of(1001, 4, 4), Shape.of(1001, 4, 4), arrangement);
      check(dtype, Shape.of(2, 16, 49), Shape.of(2, 49, 531), arrangement);
      check(dtype, Shape.of(531, 48), Shape.of(48, 7), arrangement);
      check(dtype, Shape.of(37, 11, 17), Shape.of(37, 17, 16), arrangement);
      check(dtype, Shape.of(37, 3, 1301), Shape.of(37, 1301, 5), arrangement);
      check(dtype, Shape.of(20, 3001), Shape.of(3001, 19), arrangement);
    }
  }

  /** A GPU has narrow tiles for the first two, and shares each sum of the third among items. */
  @Test
  @Tag("schedules")
  void multipliesNarrowMatricesInEveryArrangement() {
    for (Arrangement arrangement : Arrangement.values()) {
      check(FLOAT64, Shape.of(4, 35), Shape.of(35, 19), arrangement);
      check(FLOAT64, Shape.of(19, 35), Shape.of(35, 4), arrangement);
      check(FLOAT64, Shape.of(3, 70), Shape.of(70, 2), arrangement);
    }
  }

  @Test
  @Tag("schedules")
  void subtractsALongSumFromASmallView() {
    try (Scope scope = Nd.scope()) {
      NdArray all = sample(FLOAT64, Shape.of(2, 603), Arrangement.ROWS);
      NdArray a = all.get(":, 2:");
      NdArray expected = onJvm(all);
      expected.get(":, :2").subtractInPlace(naive(a, a.transpose()).astype(FLOAT64));

      ProductUpdates.subtract(tensorOf(all.get(":, :2")), tensorOf(a), tensorOf(a.transpose()));

      assertSame(all, expected, "601 terms");
    }
  }

  @Test
  @Tag("schedules")
  @Tag("large")
  void fillsTheLargestTiles() {
    check(FLOAT32, Shape.of(3, 270, 19), Shape.of(3, 19, 1030), Arrangement.ROWS);
  }

  @ParameterizedTest
  @CsvSource({
    "3 2 4, 4 5",
    "2 4, 3 4 5",
    "3 1 1 4, 5 4 1",
    "2 3 2 2, 2 3 2 2",
    "2 1 2 1 3 1 2 3, 2 1 2 1 2 3 2"
  })
  @Tag("schedules")
  void broadcastsBatches(String left, String right) {
    for (Arrangement arrangement : Arrangement.values()) {
      check(FLOAT64, Shape.of(Fixtures.longs(left)), Shape.of(Fixtures.longs(right)), arrangement);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "3 1501 3, 3 1",
    "70 131, 131 1",
    "1 131, 131 70",
    "1 9001, 9001 1",
    "2 3 12301, 12301 2"
  })
  @Tag("large")
  void multipliesVectorsAndSplitsLongSums(String left, String right) {
    for (Arrangement arrangement : List.of(Arrangement.ROWS, Arrangement.COLUMNS)) {
      check(FLOAT64, Shape.of(Fixtures.longs(left)), Shape.of(Fixtures.longs(right)), arrangement);
    }
  }

  @Test
  @Tag("schedules")
  void multipliesByShortVectorsOnBothSides() {
    for (Arrangement arrangement : Arrangement.values()) {
      check(FLOAT64, Shape.of(2, 21, 11), Shape.of(2, 11, 1), arrangement);
      check(FLOAT32, Shape.of(1, 11), Shape.of(11, 21), arrangement);
    }
  }

  @ParameterizedTest
  @MethodSource("dtypes")
  @Tag("schedules")
  void subtractsBetweenViewsOfOneStorage(DType dtype) {
    for (Arrangement arrangement : Arrangement.values()) {
      try (Scope scope = Nd.scope()) {
        long side = arrangement == Arrangement.COLUMNS ? 22 : 9;
        NdArray all = sample(dtype, Shape.of(2, side, side + 1), arrangement);
        NdArray c = all.get(":, 3:, 3:");
        NdArray a = all.get(":, 3:, :3");
        NdArray b = all.get(":, :3, 3:");
        NdArray expected = onJvm(all);
        expected.get(":, 3:, 3:").subtractInPlace(naive(a, b).astype(dtype));
        expected.get(":, 3:, 3:4").subtractInPlace(naive(a, b.get("..., :1")).astype(dtype));

        ProductUpdates.subtract(tensorOf(c), tensorOf(a), tensorOf(b));
        ProductUpdates.subtract(
            tensorOf(c.get("..., :1")), tensorOf(a), tensorOf(b.get("..., :1")));

        assertSame(all, expected, arrangement.name());
      }
    }
  }

  private void check(DType dtype, Shape left, Shape right, Arrangement arrangement) {
    try (Scope scope = Nd.scope()) {
      NdArray a = sample(dtype, left, arrangement);
      NdArray b = sample(dtype, right, arrangement);
      assertSame(a.matmul(b), naive(a, b).astype(dtype), left + " @ " + right + " " + arrangement);
    }
  }

  private NdArray sample(DType dtype, Shape shape, Arrangement arrangement) {
    Shape stored =
        switch (arrangement) {
          case ROWS -> shape;
          case COLUMNS -> shape.swap(-1, -2);
          case BACKWARDS_WITH_GAPS -> shape.with(-1, 2 * shape.get(-1));
        };
    double[] parts = random.ints(2 * stored.size(), -9, 10).asDoubleStream().toArray();
    NdArray whole = complex(parts, stored).astype(dtype).toDevice(Device.defaultDevice());
    return switch (arrangement) {
      case ROWS -> whole;
      case COLUMNS -> whole.matrixTranspose();
      case BACKWARDS_WITH_GAPS -> whole.get("..., ::-1, ::-2");
    };
  }

  private static NdArray naive(NdArray a, NdArray b) {
    int m = (int) a.shape(-2);
    int k = (int) a.shape(-1);
    int n = (int) b.shape(-1);
    Shape shape = onJvm(a).get("..., :1").add(onJvm(b).get("..., :1, :")).shape();
    double[] x = parts(Nd.broadcastTo(onJvm(a), shape.with(-1, k)));
    double[] y = parts(Nd.broadcastTo(onJvm(b), shape.with(-2, k)));
    double[] z = new double[2 * (int) shape.size()];
    for (int at = 0; at < z.length / 2; at++) {
      for (int p = 0; p < k; p++) {
        int i = 2 * (at / n * k + p);
        int j = 2 * ((at / n / m * k + p) * n + at % n);
        z[2 * at] += x[i] * y[j] - x[i + 1] * y[j + 1];
        z[2 * at + 1] += x[i] * y[j + 1] + x[i + 1] * y[j];
      }
    }
    return complex(z, shape);
  }

  private static void assertSame(NdArray actual, NdArray expected, String what) {
    assertThat(actual.dtype()).as(what).isEqualTo(expected.dtype());
    assertThat(actual.shape()).as(what).isEqualTo(expected.shape());
    assertThat(Arrays.mismatch(parts(onJvm(actual)), parts(expected))).as(what).isEqualTo(-1);
  }

  private static NdArray onJvm(NdArray x) {
    return x.toDevice(JVM).copy();
  }

  private static NdArray complex(double[] parts, Shape shape) {
    ByteBuffer bytes = ByteBuffer.allocate(parts.length * Double.BYTES);
    bytes.asDoubleBuffer().put(parts);
    return Nd.frombuffer(bytes, COMPLEX128, shape, JVM);
  }

  private static double[] parts(NdArray x) {
    double[] real = Nd.real(x.astype(COMPLEX128)).toDoubleArray();
    double[] imag = Nd.imag(x.astype(COMPLEX128)).toDoubleArray();
    double[] parts = new double[2 * real.length];
    Arrays.setAll(parts, i -> (i % 2 == 0 ? real : imag)[i / 2]);
    return parts;
  }
}
