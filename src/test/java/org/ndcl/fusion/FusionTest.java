package org.ndcl.fusion;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Mapping;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.DType;
import org.ndcl.core.Index;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.lazy.DefersTinyWork;
import org.ndcl.support.KernelCounts;

@DefersTinyWork
class FusionTest {
  private final Device device = Device.defaultDevice();

  @Test
  void writesThroughAMappingNeverReachEarlierResults() {
    NdArray x = Nd.ones(2, UsmType.SHARED);
    NdArray before = x.add(1);
    try (Mapping host = x.map()) {
      host.buffer().putDouble(0, 10);
      NdArray during = x.add(1);
      host.buffer().putDouble(0, 20);
      assertThat(during.toDoubleArray()).containsExactly(11, 2);
    }
    assertThat(before.toDoubleArray()).containsExactly(2, 2);
  }

  @Test
  void aChainIsOneLaunchAndAViewOfItNone() {
    NdArray a = Nd.full(Shape.of(4, 5), 4.0);
    NdArray b = Nd.full(Shape.of(4, 5), 2.0);
    NdArray c = Nd.full(Shape.of(5), 3.0);
    Supplier<NdArray> chain =
        () -> a.multiply(2).add(b.multiply(3)).multiply(c).subtract(a.divide(b));
    assertThat(launches(() -> chain.get().transpose().get("1:"))).isZero();
    assertThat(launches(() -> chain.get().eval())).isEqualTo(1);
    assertThat(launches(() -> Nd.empty(5, 4).assign(chain.get().transpose()))).isEqualTo(1);
    assertThat(launches(() -> chain.get().sum(0))).isEqualTo(1);
    assertThat(chain.get().toDoubleArray()).containsOnly(40);
  }

  @Test
  void aFullOverwriteCopiesNothingForItsReaders() {
    NdArray a = Nd.ones(6);
    NdArray reader = a.add(1);
    assertThat(launches(() -> a.assign(a.flip().multiply(3)))).isEqualTo(1);
    assertThat(reader.toDoubleArray()).containsOnly(2);
    assertThat(a.toDoubleArray()).containsOnly(3);
  }

  @Test
  void aCostlyResultIsStoredAtItsSecondUseOrBeforeABroadcast() {
    NdArray twice = Nd.zeros(4).exp();
    twice.sum();
    assertThat(twice.explain()).contains("exp(");
    assertThat(twice.add(1).explain()).contains("add(").doesNotContain("exp(");
    assertThat(Nd.zeros(4).exp().add(Nd.ones(3, 4)).explain()).doesNotContain("exp(");
    assertThat(Nd.ones(4, DType.COMPLEX128).abs().add(Nd.ones(3, 4)).explain())
        .doesNotContain("abs(");
    assertThat(Nd.zeros(4).negative().add(Nd.ones(3, 4)).explain()).contains("negative(");
  }

  @Test
  void aResultWhoseUsesAllFallIntoOnePassIsNotStored() {
    NdArray x = Nd.zeros(4);
    NdArray e = x.exp();
    NdArray series = e.multiply(e).add(e).multiply(e).add(e);
    for (int i = 0; i < 12; i++) {
      series = series.add(x);
    }
    assertThat(launches(series::eval)).isEqualTo(1);
    assertThat(series.toDoubleArray()).containsOnly(3);
  }

  @Test
  void aCostlyResultThatAnotherNeedsIsStoredFirst() {
    NdArray e = Nd.zeros(4).exp();
    NdArray one = e.add(1);
    NdArray other = e.add(2);
    assertThat(one.explain()).contains("first stores");
    assertThat(launches(one::eval)).isEqualTo(2);
    assertThat(other.explain()).doesNotContain("exp(");
    assertThat(other.toDoubleArray()).containsOnly(3);
  }

  @Test
  void manyReadsOfOneRowShareOneCopyWhenItIsWritten() {
    NdArray table = Nd.ones(1000, 100);
    NdArray total = table.get(0);
    for (int i = 0; i < 11; i++) {
      total = total.add(table.get(0));
    }
    assertThat(launches(() -> table.at(0).set(5))).isEqualTo(2);
    assertThat(total.explain()).containsOnlyOnce("load");
    assertThat(total.toDoubleArray()).containsOnly(12);
  }

  @Test
  void explainListsWhatIsFusedAndComputesNothing() {
    NdArray a = Nd.ones(2, 3);
    NdArray result = a.multiply(2.5).add(a);
    assertThat(launches(result::explain)).isZero();
    assertThat(result.explain().lines().skip(1))
        .containsExactly(
            "  in0 = load FLOAT64, strides [3, 1]",
            "  t0 = multiply(in0, 2.5)",
            "  t1 = add(t0, in0)");
    assertThat(result.explain()).startsWith("1 ").contains(device.id(), "FLOAT64 (2, 3)");
    assertThat(result.eval().explain()).startsWith("no kernel");
  }

  @Test
  void aChangingScalarOrSliceBoundStopsBuildingKernels() {
    NdArray x = Nd.zeros(100);
    long built = 0;
    double total = 0;
    for (int k = 1; k <= 30; k++) {
      built = k == 9 ? KernelCounts.built(device) : built;
      try (Scope scope = Nd.scope()) {
        NdArray part = x.get(Index.from(k));
        part.addInPlace(k + 0.5);
        total = part.multiply(k).sum().getDouble();
      }
    }
    assertThat(total).isEqualTo(70 * 30 * (465 + 15));
    assertThat(KernelCounts.built(device)).isEqualTo(built);
  }

  @Test
  void aLoopThatChecksItsProgressStopsBuildingKernels() {
    NdArray x = Nd.ones(8);
    long built = 0;
    for (int step = 1; step <= 12; step++) {
      built = step == 3 ? KernelCounts.built(device) : built;
      x = x.multiply(0.5);
      assertThat(x.max().getDouble()).isEqualTo(Math.scalb(1.0, -step));
      assertThat(x.explain().lines()).hasSize(3);
    }
    assertThat(KernelCounts.built(device)).isEqualTo(built);
  }

  @Test
  void anExpressionOutgrowingOneKernelIsSplit() {
    NdArray base = Nd.arange(60.0).eval().reshape(2, 2, 3, 5);
    NdArray total = base;
    for (int i = 1; i <= 24; i++) {
      total = total.add(base.flip(i % 4).copy().flip(i % 4)).add(i).subtract(i);
    }
    assertThat(total.sum(1).toDoubleArray()).isEqualTo(base.multiply(25).sum(1).toDoubleArray());
  }

  private long launches(Runnable work) {
    long before = device.stats().kernelsLaunched();
    work.run();
    return device.stats().kernelsLaunched() - before;
  }
}
