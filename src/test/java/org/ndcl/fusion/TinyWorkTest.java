package org.ndcl.fusion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.KernelsOnly;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.DefersTinyWork;
import org.ndcl.support.NaiveElements;

/** Results that are computed at once, and single elements that become parameters. */
class TinyWorkTest {
  private static final int LIMIT = DefersTinyWork.Setting.DEFAULT_LIMIT;

  @Test
  @Tag("host")
  void aTinyResultIsComputedByItsCallAndALargerOneIsNot() {
    NdArray tiny = Nd.ones(LIMIT);
    NdArray larger = Nd.ones(LIMIT + 1);
    long before = Device.defaultDevice().stats().kernelsLaunched();
    assertThat(larger.multiply(2).add(1).explain()).contains("multiply(", "add(");
    assertThat(tiny.multiply(2).add(1).explain()).startsWith("no kernel");
    assertThat(Device.defaultDevice().stats().kernelsLaunched() - before).isEqualTo(2);
  }

  @Test
  @Tag("host")
  void aLoopsSmallCallRunsAtOnceUntilItsResultsAreFusedAgain() {
    NdArray x = Nd.arange(1000).astype(DType.INT16).eval();
    NdArray expected = x.negative().eval();
    assertThat(computedAtOnce(x, 100, result -> result.eval())).isZero();
    computedAtOnce(x, 200, result -> result.eval());
    assertThat(computedAtOnce(x, 100, result -> assertEqual(expected, result.eval())))
        .isGreaterThan(90);
    computedAtOnce(x, 500, result -> result.add(1).eval());
    assertThat(computedAtOnce(x, 100, result -> result.add(1).eval())).isZero();
  }

  @Test
  @Tag("host")
  void aLoopsSmallCallRunsAtOnceIfOnlyAReductionReadsIt() {
    NdArray x = Nd.arange(600).astype(DType.FLOAT32).divide(7).eval();
    double fused = x.negative().sum().getDouble();
    Consumer<NdArray> sum = result -> assertThat(result.sum().getDouble()).isEqualTo(fused);
    computedAtOnce(x, 300, sum);
    assertThat(computedAtOnce(x, 100, sum)).isGreaterThan(90);
    computedAtOnce(x, 500, result -> result.add(1).eval());
  }

  private static void assertEqual(NdArray expected, NdArray actual) {
    assertThat(actual.dtype()).isEqualTo(expected.dtype());
    assertThat(Nd.arrayEqual(expected, actual)).as("%s and %s", expected, actual).isTrue();
  }

  /** Negates an array so many times, and counts the results that were not pending. */
  private static int computedAtOnce(NdArray x, int calls, Consumer<NdArray> use) {
    int count = 0;
    for (int call = 0; call < calls; call++) {
      NdArray result = x.negative();
      count += result.explain().startsWith("no kernel") ? 1 : 0;
      use.accept(result);
    }
    return count;
  }

  @Test
  @Tag("host")
  void aShortRunOfALargeArrayIsReducedAsItsCopyIs() {
    for (DType dtype : DType.values()) {
      NdArray large = Nd.arange(300_000).sin().add(1).multiply(50).astype(dtype).eval();
      NdArray grid = large.reshape(300, 1000);
      for (NdArray run :
          List.of(
              large.get("7:9"),
              large.get("900:600:-3"),
              grid.get(":100, 5"),
              grid.get("3:4, 2:60"))) {
        assertEqual(run.copy().sum(), run.sum());
        assertEqual(run.copy().any(), run.any());
        if (!Kind.isComplex(dtype)) {
          assertEqual(run.copy().min(), run.min());
          assertEqual(run.copy().argmax(), run.argmax());
        }
      }
    }
  }

  @Test
  @Tag("small-work")
  void inKernelsOnlyModeATinyResultIsPending() {
    NdArray x = Nd.ones(3);
    assertThat(x.add(1).explain()).startsWith("no kernel");
    NdArray pending;
    try (KernelsOnly setting = KernelsOnly.open()) {
      pending = x.add(1);
      assertThat(pending.explain()).startsWith("1 OpenCL kernel");
    }
    assertThat(pending.add(1).toDoubleArray()).containsExactly(3, 3, 3);
  }

  @Test
  @Tag("host")
  void bothRoutesGiveTheSameElementsAndStridesForEveryLayoutAndDtype() {
    List<BinaryOperator<NdArray>> functions =
        List.of(
            NdArray::add,
            NdArray::divide,
            NdArray::less,
            (a, b) -> Nd.where(a.equal(b), 3, a.multiply(2)),
            (a, b) -> a.exp().maximum(b));
    for (DType dtype : DType.values()) {
      NdArray small = Nd.arange(1, 25).astype(dtype).reshape(4, 6);
      NdArray large = Nd.arange(100_000).astype(dtype).reshape(100, 1000);
      List<NdArray> operands =
          List.of(
              small.get(":, :4"),
              small.get("::-1, 2:").transpose(),
              small.get(":, 1"),
              small.get(":, 1:2"),
              small.get(2, 3),
              large.get("50:54, 7:19:3"));
      for (BinaryOperator<NdArray> function : functions) {
        for (NdArray a : operands) {
          for (NdArray b : operands) {
            assertEqualOnBothRoutes(function, a, b);
          }
        }
      }
    }
  }

  @Test
  @Tag("host")
  void aTinySliceOfAPendingResultComputesIt() {
    NdArray pending = Nd.arange(1000.0).multiply(2);
    assertThat(pending.get("10:13").add(1).toDoubleArray()).containsExactly(21, 23, 25);
    assertThat(pending.explain()).startsWith("no kernel");
  }

  @Test
  @Tag("host")
  void aSingleElementIsReadWhenALargerCallIsMade() {
    NdArray factors = Nd.asarray(new float[] {2, 3});
    NdArray scaled = Nd.ones(Shape.of(1000), DType.FLOAT32).multiply(factors.get("1:"));
    factors.fill(0);
    assertThat(scaled.explain()).contains("multiply(in0, 3.0)");
    assertThat(scaled.toFloatArray()).containsOnly(3);
    NdArray x = Nd.arange(2.0, 1002.0).eval();
    x.divideInPlace(x.get(":1"));
    assertThat(x.get("0:3").toDoubleArray()).containsExactly(1, 1.5, 2);
  }

  @Test
  void aReleasedOperandIsRefused() {
    NdArray x = Nd.ones(3);
    NdArray released = Nd.ones(3);
    released.release();
    assertThatIllegalStateException().isThrownBy(() -> x.add(released));
  }

  private static void assertEqualOnBothRoutes(
      BinaryOperator<NdArray> function, NdArray a, NdArray b) {
    List<NdArray> pending = new ArrayList<>();
    DefersTinyWork.Setting.withLimit(0, () -> pending.add(function.apply(a, b).eval()));
    NdArray eager = function.apply(a, b);
    assertThat(eager.strides()).isEqualTo(pending.get(0).strides());
    assertThat(NaiveElements.read(eager)).isEqualTo(NaiveElements.read(pending.get(0)));
  }
}
