package org.ndcl.reduce;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.support.Samples.assertArray;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.support.RecordedCalls;

class StatisticsTest {
  @TestFactory
  @Tag("sweep")
  @Tag("full-opencl")
  Stream<DynamicTest> matchesNumPy() {
    return RecordedCalls.replay("statistics");
  }

  /** NumPy gives 0, the index of the NaN. */
  @Test
  @Tag("host")
  void prefersAnInfinityToNan() {
    NdArray x = Nd.asarray(new double[] {Double.NaN, Double.NEGATIVE_INFINITY});
    assertArray(x.nanargmax(), DType.INT64, Shape.of(), 1);
    assertArray(x.negative().nanargmin(), DType.INT64, Shape.of(), 1);
  }

  @Test
  @Tag("host")
  void dividesADensityByEachBinsSize() {
    NdArray x = Nd.asarray(new double[] {0, 1, 1.5, 2, 9});
    NdArray edges = Nd.asarray(new int[] {0, 1, 5});
    assertArray(Nd.histogram(x, edges).density(), FLOAT64, Shape.of(2), 0.25, 0.1875);
    double[][] range = {{0, 4}, {-1, 15}};
    Nd.Histogram2d grid = Nd.histogram2d(x, x.flip(), Shape.of(2, 4), range, null);
    assertArray(grid.hist(), DType.INT64, Shape.of(2, 4), 2, 0, 1, 0, 1, 0, 0, 0);
    assertArray(grid.density().multiply(32), FLOAT64, Shape.of(2, 4), 2, 0, 1, 0, 1, 0, 0, 0);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.histogram2d(x, x, Shape.of(2, 2), new double[][] {{0, 1}}, null))
        .withMessageContaining("[[0.0, 1.0]]");
  }

  /** NumPy adds the heights as bytes, which wrap. */
  @Test
  @Tag("host")
  void integratesIntegersWithoutOverflow() {
    assertArray(Nd.trapezoid(Nd.asarray(new byte[] {100, 120})), FLOAT64, Shape.of(), 110);
  }

  @Test
  @Tag("host")
  void bareNumbersMeanWhatTheyDoInPython() {
    NdArray x = Nd.asarray(new double[][] {{1, 2}, {5, 4}});
    assertArray(Nd.average(x, 1), FLOAT64, Shape.of(2), 1.5, 4.5);
    assertArray(Nd.percentile(x, 50), FLOAT64, Shape.of(), 3);
    assertArray(Nd.percentile(x, 50, 0), FLOAT64, Shape.of(2), 3, 3);
    assertArray(Nd.percentile(x, new int[] {0, 100}), FLOAT64, Shape.of(2), 1, 5);
    assertArray(Nd.histogram(x, 2, null).hist(), DType.INT64, Shape.of(2), 2, 2);
    assertArray(Nd.partition(x.flip(), 0, 0), FLOAT64, Shape.of(2, 2), 2, 1, 4, 5);
    assertArray(x.cumsum(), FLOAT64, Shape.of(4), 1, 3, 8, 12);
    assertArray(x.cumprod(0), FLOAT64, Shape.of(2, 2), 1, 2, 5, 8);
  }
}
