package org.ndcl.sparse;

import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.SparseArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ops.Devices;
import org.ndcl.support.Noise;

/** The primitive that sums segments, on rows whose ends fall on and around the ends of chunks. */
@Tag("schedules")
class SegmentKernelsTest {
  private static final int COLUMNS = 2600;
  private static final int PIECE = 1024;

  /** Runs of empty and short rows, and long ones that start anywhere in a chunk. */
  private static final int[] LENGTHS =
      IntStream.concat(
              IntStream.of(0, PIECE - 2, PIECE, PIECE + 1, 2 * PIECE + 500, 3, 513, 512),
              IntStream.range(0, 1200).map(row -> row < 1100 ? 0 : row % 40))
          .toArray();

  @ParameterizedTest
  @ValueSource(ints = {1, 9})
  void aProductAddsEveryTermOnce(int columns) {
    checkProduct(FLOAT32, COLUMNS, columns, LENGTHS);
  }

  @ParameterizedTest
  @Tag("large")
  @Tag("full-opencl")
  @EnumSource(names = {"FLOAT32", "FLOAT64", "COMPLEX64", "COMPLEX128", "INT64"})
  void everyTypeHasEveryWidth(DType dtype) {
    for (int columns : new int[] {1, 3, 70}) {
      checkProduct(dtype, COLUMNS, columns, LENGTHS);
    }
    checkProduct(dtype, 9, 300, 4, 0, 9);
    SparseArray a = Matrices.withRowLengths(dtype, COLUMNS, LENGTHS);
    NdArray sums = a.toDevice(Device.of("jvm")).toDense().sum(1);
    assertThat(a.sum(1)).isCloseTo(sums, 0, tolerance(dtype));
  }

  @Test
  @Tag("large")
  @Tag("full-opencl")
  void oneRowMayHoldMostEntries() {
    checkProduct(FLOAT64, 300_000, 1, 2, 200_000, 0, 70_000);
  }

  /** Sums in the order of {@code SegmentPlan}, which is the promise of the same bits. */
  @ParameterizedTest
  @ValueSource(ints = {1, 9})
  void aCpuAddsEachRowInPieces(int columns) {
    assumeTrue(Devices.current().usesCpuSchedule(), "a GPU has its own order");
    SparseArray a = Matrices.withRowLengths(FLOAT32, COLUMNS, LENGTHS);
    NdArray x = Noise.of(FLOAT32, COLUMNS, columns);
    float[] values = a.data().toFloatArray();
    int[] indices = a.indices().to(int[].class);
    int[] indptr = a.indptr().to(int[].class);
    float[][] factors = x.to(float[][].class);
    float[][] expected = new float[LENGTHS.length][columns];
    for (int row = 0; row < LENGTHS.length; row++) {
      for (int start = indptr[row]; start < indptr[row + 1]; start += PIECE) {
        for (int column = 0; column < columns; column++) {
          float sum = 0;
          for (int e = start; e < Math.min(start + PIECE, indptr[row + 1]); e++) {
            sum += values[e] * factors[indices[e]][column];
          }
          expected[row][column] += sum;
        }
      }
    }

    assertThat(a.matmul(x)).isEqualTo(expected);
  }

  @ParameterizedTest
  @Tag("large")
  @Tag("full-opencl")
  @EnumSource(names = {"FLOAT64", "COMPLEX64"})
  void aCpuGivesTheBitsOfJava(DType dtype) {
    assumeTrue(Devices.current().usesCpuSchedule(), "a GPU has its own order");
    Device jvm = Device.of("jvm");
    SparseArray a = Matrices.withRowLengths(dtype, COLUMNS, LENGTHS);
    for (int columns : new int[] {1, 70}) {
      NdArray x = Noise.of(dtype, COLUMNS, columns);
      assertThat(a.matmul(x)).isEqualTo(a.toDevice(jvm).matmul(x.toDevice(jvm)));
    }
    assertThat(a.sum(1)).isEqualTo(a.toDevice(jvm).sum(1));
  }

  private static void checkProduct(DType dtype, int depth, int columns, int... lengths) {
    Device jvm = Device.of("jvm");
    SparseArray a = Matrices.withRowLengths(dtype, depth, lengths);
    NdArray whole = Matrices.noise(dtype, depth + 1, columns);
    String rows = columns == 1 && depth == COLUMNS ? "1:" : ":0:-1";
    SparseArray local = a.toDevice(jvm);
    NdArray factors = whole.toDevice(jvm).get(rows).get(local.indices());
    DType precise = dtype == INT64 ? INT64 : Nd.resultType(dtype, FLOAT64);
    NdArray expected = Nd.zeros(Shape.of(lengths.length, columns), precise, jvm);
    expected
        .at(Nd.repeat(Nd.arange(lengths.length, jvm), Nd.asarray(lengths, jvm)))
        .add(factors.multiply(local.data().get(":, None")));

    assertThat(a.matmul(whole.get(rows))).isCloseTo(expected, 0, tolerance(dtype));
  }

  private static double tolerance(DType dtype) {
    return dtype == INT64 ? 0 : dtype == FLOAT32 || dtype == COMPLEX64 ? 1e-4 : 1e-11;
  }
}
