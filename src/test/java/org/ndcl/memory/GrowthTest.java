package org.ndcl.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT32;

import java.lang.ref.Reference;
import java.util.List;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Device;
import org.ndcl.Fft;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.Signal;
import org.ndcl.Sparse;
import org.ndcl.core.Axes;
import org.ndcl.core.Band;
import org.ndcl.core.DeviceStats;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.support.ForkedJvm;

/** Ten times the rows take ten times the memory, and hardly more passes. */
@Tag("full")
@Tag("large")
class GrowthTest {
  enum Work {
    TRANSPOSE(4096, 4096, (a, b) -> a.transpose().astype(FLOAT64, Order.C)),
    CHAIN(4096, 4096, (a, b) -> a.multiply(2).add(b).subtract(a.divide(b))),
    DISTANCE(4096, 4096, (a, b) -> a.subtract(b).square().sum()),
    COLUMNS(4096, 4096, (a, b) -> a.sum(0)),
    CENTROID(100_000, 16, (a, b) -> a.get(":, None").subtract(b.get(":32")).square().sum(2)),
    CUMSUM(4096, 4096, (a, b) -> Nd.cumulativeSum(a, Axes.ALL)),
    SORT(1024, 4096, (a, b) -> Nd.sort(a, Axes.ALL)),
    PRODUCT(1024, 1024, (a, b) -> a.matmul(b.get(":1024"))),
    FFT(1024, 1024, (a, b) -> Fft.fft(a.astype(COMPLEX64))),
    FILTER(100_000, 8, (a, b) -> Signal.sosfilt(Signal.butter(4, Band.lowpass(0.1)), a, 0)),
    SPARSE(25_000, 8, Work::sparseProduct);

    private final long rows;
    private final long columns;

    @SuppressWarnings("ImmutableEnumChecker") // No lambda here captures anything.
    private final BinaryOperator<NdArray> function;

    Work(long rows, long columns, BinaryOperator<NdArray> function) {
      this.rows = rows;
      this.columns = columns;
      this.function = function;
    }

    /** The matrix is square, so its dense form would grow a hundredfold. */
    private static NdArray sparseProduct(NdArray a, NdArray b) {
      long n = a.shape().get(0);
      NdArray rows = a.ravel().multiply(n - 1).astype(INT32);
      NdArray columns = b.ravel().multiply(n - 1).astype(INT32);
      return Sparse.fromCoo(rows, columns, a.ravel(), Shape.of(n, n)).matmul(b);
    }
  }

  /** A device's peak only rises, so each case has a JVM of its own. */
  @ParameterizedTest
  @EnumSource
  void memoryAndPassesGrowNoFasterThanTheInput(Work work) {
    ForkedJvm.run(Program.class, List.of(), work.name());
  }

  static final class Program {
    public static void main(String[] args) {
      Work work = Work.valueOf(args[0]);
      DeviceStats small = statsAfter(work, 1);
      DeviceStats large = statsAfter(work, 10);
      // The pool rounds a size up by a sixteenth at most, and a reduction may need two more passes.
      assertThat(large.peakBytes()).isBetween(5 * small.peakBytes(), 11 * small.peakBytes());
      assertThat(large.kernelsLaunched() - small.kernelsLaunched())
          .isLessThanOrEqualTo(small.kernelsLaunched() + 2);
    }

    private static DeviceStats statsAfter(Work work, int scale) {
      try (Scope scope = Nd.scope()) {
        Generator random = Generator.of(0);
        Shape shape = Shape.of(scale * work.rows, work.columns);
        List<NdArray> inputs =
            List.of(random.random(shape, FLOAT32), random.random(shape, FLOAT32));
        work.function.apply(inputs.get(0), inputs.get(1)).eval();
        // Or a collection could free an unused input at one size and not at the other.
        Reference.reachabilityFence(inputs);
      }
      return Device.defaultDevice().stats();
    }
  }
}
