package org.ndcl.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.INT8;

import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.ndcl.Fft;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.Index;
import org.ndcl.core.Shape;

/** Sizes that no long, device or heap can hold are refused, wherever they arise. */
class OverflowTest {
  private static final long MAX = Long.MAX_VALUE;
  private static final long HUGE = 1L << 62;
  private static final long WIDE = 1L << 32;
  private static final long LONG = 1L << 30;

  @TestFactory
  List<DynamicTest> aSizeBeyondALongIsRefused() {
    return List.of(
        overflows("zeros", () -> Nd.zeros(WIDE, WIDE)),
        overflows("zeros with a zero", () -> Nd.zeros(WIDE, 0, WIDE)),
        overflows("reshape", () -> repeated(0).reshape(WIDE, WIDE)),
        overflows("reshape with -1", () -> repeated(0).reshape(WIDE, -1, WIDE)),
        overflows("broadcasting", () -> repeated(WIDE, 1).add(repeated(WIDE))),
        overflows("tile", () -> Nd.tile(repeated(4), HUGE)),
        overflows("tile of nothing", () -> Nd.tile(repeated(0, 2), 1, HUGE)),
        overflows("repeat", () -> Nd.repeat(repeated(4), HUGE)),
        overflows("pad", () -> Nd.pad(repeated(1), HUGE)),
        overflows("concat", () -> Nd.concat(repeated(HUGE), repeated(HUGE))),
        overflows("stack", () -> Nd.stack(repeated(HUGE), repeated(HUGE))),
        overflows("outer", () -> Nd.outer(repeated(WIDE), repeated(WIDE))),
        overflows("kron", () -> Nd.kron(repeated(WIDE), repeated(WIDE))),
        overflows("matmul", () -> repeated(WIDE, 0).matmul(repeated(0, WIDE))),
        overflows("einsum", () -> Nd.einsum("i,j", repeated(WIDE), repeated(WIDE))),
        overflows("eye", () -> Nd.eye(WIDE)),
        overflows("diag", () -> Nd.diag(repeated(1), MAX)),
        overflows("meshgrid", () -> Nd.meshgrid(repeated(WIDE), repeated(WIDE))),
        overflows("windows", () -> repeated(4 * WIDE).slidingWindowView(WIDE)),
        overflows("irfft", () -> Fft.irfft(repeated(MAX))),
        refused("arange", IllegalArgumentException.class, "steps", () -> Nd.arange(-MAX, MAX)));
  }

  @TestFactory
  List<DynamicTest> aSizeBeyondTheDeviceIsRefused() {
    return List.of(
        tooLarge("bytes that overflow", () -> Nd.empty(HUGE, FLOAT32)),
        tooLarge("bytes that just fit a long", () -> Nd.empty(MAX, INT8)),
        tooLarge("linspace", () -> Nd.linspace(0, 1, MAX, FLOAT32).eval()),
        tooLarge("arange", () -> Nd.arange(1L << 50).eval()),
        tooLarge("copy", () -> repeated(1L << 50).copy().eval()),
        tooLarge("sum", () -> repeated(HUGE).sum()),
        tooLarge("cumulativeSum", () -> Nd.cumulativeSum(repeated(HUGE))),
        tooLarge("sort", () -> Nd.sort(repeated(HUGE))),
        tooLarge("nonzero", () -> Nd.nonzero(repeated(HUGE))),
        tooLarge("bincount", () -> Nd.bincount(Nd.asarray(new long[] {MAX - 1}))),
        tooLarge("minlength", () -> Nd.bincount(Nd.arange(3), null, MAX)),
        tooLarge("fft", () -> Fft.fft(repeated(1), HUGE)),
        tooLarge("permutation", () -> Generator.of(0).permutation(HUGE)));
  }

  @TestFactory
  List<DynamicTest> aSizeBeyondJavaIsRefused() {
    Class<DeviceMemoryException> memory = DeviceMemoryException.class;
    return List.of(
        refused(
            "toByteArray",
            IllegalArgumentException.class,
            "fit no Java array",
            () -> repeated(WIDE).toByteArray()),
        refused("to", memory, "-Xmx", () -> repeated(LONG, LONG).to(float[][].class)),
        refused("empty rows", memory, "-Xmx", () -> repeated(LONG, LONG, 0).to(int[][][].class)),
        refused("unstack", memory, "-Xmx", () -> Nd.unstack(repeated(Integer.MAX_VALUE))),
        refused("split", memory, "-Xmx", () -> Nd.split(repeated(0), Integer.MAX_VALUE)),
        refused("spawn", memory, "-Xmx", () -> Generator.of(0).spawn(Integer.MAX_VALUE)));
  }

  @Test
  void hugeLengthsAndStepsAreFineWhereNothingOverflows() {
    NdArray x = Nd.asarray(new int[] {1, 2, 3});
    assertThat(x.get(Index.all().step(MAX)).toIntArray()).containsExactly(1);
    assertThat(x.get(Index.all().step(Long.MIN_VALUE)).toIntArray()).containsExactly(3);
    assertThat(repeated(MAX).get(Index.all().step(HUGE)).shape()).isEqualTo(Shape.of(2));
    assertThat(x.broadcastTo(Shape.of(MAX / 3, 3)).flip().getLong(-1, 0)).isEqualTo(3);
    assertThat(Nd.sort(repeated(HUGE, 0)).add(1).eval().shape()).isEqualTo(Shape.of(HUGE, 0));
    assertThat(repeated(HUGE, 0).sum().getDouble()).isZero();
    assertThat(repeated(MAX).toString()).isEqualTo("[1. 1. 1. ... 1. 1. 1.]");
  }

  private static NdArray repeated(long... lengths) {
    return Nd.asarray(1f).broadcastTo(Shape.of(lengths));
  }

  private static DynamicTest overflows(String name, Supplier<Object> call) {
    return refused(name, IllegalArgumentException.class, "overflows a long", call);
  }

  private static DynamicTest tooLarge(String name, Supplier<Object> call) {
    return refused(name, DeviceMemoryException.class, "cannot allocate", call);
  }

  private static DynamicTest refused(
      String name, Class<? extends Exception> type, String words, Supplier<Object> call) {
    return dynamicTest(
        name, () -> assertThatThrownBy(call::get).isInstanceOf(type).hasMessageContaining(words));
  }
}
