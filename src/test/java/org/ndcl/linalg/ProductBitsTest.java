package org.ndcl.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.support.Samples.tensorOf;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ops.linalg.ProductUpdates;
import org.ndcl.support.Fixtures;
import org.ndcl.support.NaiveElements;
import org.ndcl.support.Noise;
import org.ndcl.support.SameBits;
import org.ndcl.support.Sweep;

/** Products and factorisations give the same bits in Java and in a CPU's kernels. */
class ProductBitsTest {
  static Stream<DType> dtypes() {
    return Sweep.IS_FULL_RUN
        ? Stream.of(FLOAT32, FLOAT64, COMPLEX64, COMPLEX128)
        : Stream.of(FLOAT64, COMPLEX64);
  }

  @BeforeEach
  void needsTheScheduleOfCpus() {
    assumeTrue(tensorOf(Noise.of(FLOAT32, 1)).backend().usesCpuSchedule());
  }

  @ParameterizedTest
  @MethodSource("dtypes")
  @Tag("schedules")
  void multipliesAcrossBlocksAndLanes(DType dtype) {
    multiply(dtype, "3 5, 5 2", "5 259, 259 3", "3 267, 267 1", "1 19, 19 9");
  }

  @ParameterizedTest
  @MethodSource("dtypes")
  @Tag("large")
  void multipliesAcrossTiles(DType dtype) {
    multiply(dtype, "133 70, 70 53", "2 7 531, 531 61", "5 9, 9 1031", "1100 35, 35 5");
    multiply(dtype, "13 40, 40 101", "13 40, 40 133");
    multiply(
        dtype,
        "37 4 4, 37 4 4",
        "211 11, 11 1",
        "1 1000, 1000 1",
        "1 300, 300 3",
        "3 1 40, 3 40 1");
  }

  /** Large products with a vector, which are reductions unless they are real, and split sums. */
  @Test
  @Tag("large")
  @Tag("full-opencl")
  void multipliesLongVectors() {
    for (DType dtype : Sweep.every(4, List.of(FLOAT64, FLOAT32, COMPLEX64, FLOAT16))) {
      multiply(dtype, "67 1301, 1301 1", "1 1301, 1301 67", "3001 3, 3 1", "1 9001, 9001 3");
      multiply(dtype, "1 20011, 20011 1", "3 12301, 12301 2");
    }
  }

  @ParameterizedTest
  @MethodSource("dtypes")
  @Tag("large")
  void subtractsEachBlockInTurn(DType dtype) {
    for (int columns : new int[] {1, 50}) {
      for (boolean byColumns : new boolean[] {false, true}) {
        check(
            "subtract " + dtype + " " + columns + " " + byColumns,
            () -> {
              NdArray c = Noise.of(dtype, 11, columns);
              NdArray a = factor(dtype, "11 600", byColumns);
              ProductUpdates.subtract(
                  tensorOf(c), tensorOf(a), tensorOf(Noise.of(dtype, 600, columns)));
              return c;
            });
      }
    }
  }

  @Test
  @Tag("large")
  void givesRowsAndColumnsTheBitsThatTheyHaveInTheWhole() {
    NdArray a = Noise.of(FLOAT64, 70, 300);
    NdArray b = Noise.of(FLOAT64, 300, 60);
    NdArray whole = a.matmul(b);
    for (String rows : List.of(":1", ":2", "5:")) {
      for (String columns : List.of(":3", "7:")) {
        assertThat(NaiveElements.read(a.get(rows).matmul(b.get(":, " + columns))))
            .isEqualTo(NaiveElements.read(whole.get(rows + ", " + columns)));
      }
    }
  }

  /** The last shape's sums are cut into pieces. */
  @ParameterizedTest
  @CsvSource({"531, 601, false", "531, 601, true", "37, 8209, false", "37, 8209, true"})
  @Tag("large")
  void multipliesPendingMatricesWithoutStoringThem(long results, long depth, boolean byColumns) {
    try (Scope scope = Nd.scope()) {
      Generator random = Generator.of(1);
      NdArray a =
          byColumns
              ? random.random(Shape.of(depth, results)).matrixTranspose()
              : random.random(Shape.of(results, depth));
      NdArray x = random.random(Shape.of(2 * depth));
      NdArray stored = a.multiply(1.1).eval();
      for (NdArray vector : List.of(x.get(":" + depth), x.get("1::2"))) {
        NdArray left = a.multiply(1.1);
        NdArray right = a.multiply(1.1).matrixTranspose();
        assertThat(left.matmul(vector).toDoubleArray())
            .isEqualTo(stored.matmul(vector).toDoubleArray());
        assertThat(vector.matmul(right).toDoubleArray())
            .isEqualTo(vector.matmul(stored.matrixTranspose()).toDoubleArray());
        assertThat(tensorOf(left).isPending()).isTrue();
        assertThat(tensorOf(right).isPending()).isTrue();

        left.matmul(vector);
        assertThat(tensorOf(left).isPending()).as("a matrix that is used again").isFalse();
      }
    }
  }

  /** Java loops work in place on the heap, and on copies of other memory. */
  @ParameterizedTest
  @MethodSource("dtypes")
  @Tag("large")
  void givesPartsOfLargeArraysTheBitsOfSmallOnes(DType dtype) {
    try (Scope scope = Nd.scope()) {
      NdArray large = Noise.of(dtype, 3000, 5, 5);
      // Among so many random matrices, one is singular to single precision.
      NdArray positive = definite(large).add(Nd.eye(5, dtype));
      for (long i : new long[] {0, 1637, 2999}) {
        NdArray small = large.get(i).copy();
        assertSameBits(large.matmul(large).get(i), small.matmul(small));
        assertSameBits(
            large.get(i + ", ::-1, 1:").matmul(large.get(i + ", 1:, ::2")),
            small.get("::-1, 1:").matmul(small.get("1:, ::2")));
        assertSameBits(
            large.get(i + ", 1").matmul(large.get(i + ", :, 2")),
            small.get(1).matmul(small.get(":, 2")));
        assertSameBits(Linalg.inv(large).get(i), Linalg.inv(small));
        assertSameBits(Linalg.cholesky(positive).get(i), Linalg.cholesky(positive.get(i)));
      }
    }
  }

  /** Equal terms round the same way each time, so the error of one long chain would add up. */
  @Test
  void keepsLongDotProductsAccurate() {
    float[] quarters = new float[8000];
    Arrays.fill(quarters, 0.25f);
    float[] terms = new float[8000];
    Arrays.fill(terms, 0.4f);
    double sum = Nd.asarray(terms).matmul(Nd.asarray(quarters)).toFloatArray()[0];
    assertThat(Math.abs(sum / (8000.0 * 0.1f) - 1)).isLessThan(8 * Math.ulp(1f));
  }

  @ParameterizedTest
  @MethodSource("dtypes")
  @Tag("large")
  @Tag("full-opencl")
  void factors(DType dtype) {
    for (String size : List.of("5 3 3", "70 70")) {
      Supplier<NdArray> square = () -> factor(dtype, size, false);
      check("inv " + dtype + " " + size, () -> Linalg.inv(square.get()));
      check("det " + dtype + " " + size, () -> Linalg.det(square.get()));
      check("cholesky " + dtype + " " + size, () -> Linalg.cholesky(definite(square.get())));
    }
    for (String size : List.of("5 3 3", "70 45", "2100 3")) {
      check("Q " + dtype + " " + size, () -> Linalg.qr(factor(dtype, size, false)).Q());
      check("R " + dtype + " " + size, () -> Linalg.qr(factor(dtype, size, false)).R());
    }
    check("triangular Q " + dtype, () -> Linalg.qr(Nd.triu(Noise.of(dtype, 9, 9))).Q());
  }

  private static void assertSameBits(NdArray actual, NdArray expected) {
    assertThat(NaiveElements.read(actual)).isEqualTo(NaiveElements.read(expected));
  }

  private static NdArray definite(NdArray x) {
    return x.matmul(Nd.conj(x).matrixTranspose());
  }

  private static void multiply(DType dtype, String... shapes) {
    for (String pair : shapes) {
      String[] sides = pair.split(", ", -1);
      for (String order : List.of("CC", "CF", "FC")) {
        check(
            dtype + " " + pair + " " + order,
            () ->
                factor(dtype, sides[0], order.charAt(0) == 'F')
                    .matmul(factor(dtype, sides[1], order.charAt(1) == 'F')));
      }
    }
  }

  private static NdArray factor(DType dtype, String shape, boolean byColumns) {
    long[] dimensions = Fixtures.longs(shape);
    return byColumns
        ? Noise.of(dtype, Shape.of(dimensions).swap(-1, -2).toArray()).matrixTranspose()
        : Noise.of(dtype, dimensions);
  }

  private static void check(String name, Supplier<NdArray> program) {
    SameBits.check("products", name, program);
  }
}
