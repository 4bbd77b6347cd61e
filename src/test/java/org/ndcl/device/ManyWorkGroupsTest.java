package org.ndcl.device;

import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Ndimage;
import org.ndcl.Signal;
import org.ndcl.Sparse;

/**
 * Work that spans many work-groups, against {@code jvm}. The values are small whole numbers, so
 * every order of addition gives the same result.
 */
@Tag("schedules")
@Tag("large")
class ManyWorkGroupsTest {
  private static final int SIDE = 300;

  static Stream<Named<UnaryOperator<NdArray>>> operations() {
    return Stream.of(
        Named.of("filter", x -> Signal.lfilter(1, new double[] {1, -1}, x.ravel())),
        Named.of("counts", x -> Nd.bincount(x.ravel().astype(INT32))),
        Named.of("weighted counts", x -> Nd.bincount(x.ravel().astype(INT32), x.ravel())),
        Named.of("mask", x -> x.get(x.greater(3))),
        Named.of("sort", Nd::sort),
        Named.of("segments", x -> Sparse.fromDense(x).matmul(x.get(0))),
        Named.of("stencil", x -> Ndimage.correlate(x, x.get(":3, :3"))));
  }

  @ParameterizedTest
  @MethodSource("operations")
  void givesTheResultOfJvm(UnaryOperator<NdArray> operation) {
    NdArray expected;
    try (Device.Use use = Device.of("jvm").use()) {
      expected = operation.apply(input());
    }
    assertThat(operation.apply(input())).isEqualTo(expected);
  }

  private static NdArray input() {
    int[] values = IntStream.range(0, SIDE * SIDE).map(i -> i * 7919 % 1009 % 11).toArray();
    return Nd.asarray(values, FLOAT32).reshape(SIDE, SIDE);
  }
}
