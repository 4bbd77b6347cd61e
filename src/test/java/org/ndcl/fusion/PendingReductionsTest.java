package org.ndcl.fusion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.internal.lazy.DefersTinyWork.Setting.withReductionsFrom;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Mapping;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.Special;
import org.ndcl.core.Axes;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.support.ConcurrentWork;
import org.ndcl.support.DirectRoute;
import org.ndcl.support.ForkedJvm;

/** When a reduction of a large array runs, with what, and what it keeps alive until then. */
class PendingReductionsTest {
  /** The smallest square of FLOAT32 whose reductions are pending. */
  private static final Shape LARGE = Shape.of(1024, 1024);

  private static final Axes ROWS = Axes.of(-1).keepdims();

  /** An unrelated reduction computes those that earlier tests have left, which would be counted. */
  @BeforeEach
  void leaveNonePending() {
    withReductionsFrom(16, () -> Nd.ones(8, 8, FLOAT32, Device.of("jvm")).sum(1).eval());
  }

  @Test
  @Tag("schedules")
  void siblingsShareAPassAndKeepTheirBits() {
    withReductionsFrom(
        1024,
        () -> {
          NdArray x = noise(Shape.of(6, 200));
          NdArray[] apart = {x.min(1).eval(), x.max(1).eval(), x.sum(1).eval()};
          NdArray[] together = {x.min(1), x.max(1), x.sum(1)};
          assertThat(launches(() -> Nd.eval(together))).isEqualTo(1);
          for (int i = 0; i < apart.length; i++) {
            assertThat(together[i].toFloatArray()).isEqualTo(apart[i].toFloatArray());
          }
        });
  }

  @Test
  @Tag("host")
  void fourStatisticsTakeTwoPassesInAnyOrder() {
    NdArray x = noise(Shape.of(LARGE.size()));
    long pass = launches(() -> x.sum().eval());
    // The mean twice, and the root.
    long expected = 2 * pass + 3;
    assertThat(launches(() -> Nd.eval(x.min(), x.max(), x.mean(), x.std()))).isEqualTo(expected);
    assertThat(launches(() -> Nd.eval(x.std(), x.mean(), x.max(), x.min()))).isEqualTo(expected);
    assertThat(launches(() -> Nd.eval(x.sum(), x.square().sum()))).isEqualTo(pass);
  }

  @Test
  @Tag("host")
  void reductionsOfRowsAndTheirBroadcastAreOnePass() {
    NdArray x = noise(LARGE);
    for (NdArray input : List.of(x, x.reshape(2, 4, 128, 1024), x.get("::-1"))) {
      assertOnePass(input, PendingReductionsTest::softmax);
      assertOnePass(input, PendingReductionsTest::layerNorm);
      assertOnePass(input, y -> y.std(-1));
      assertOnePass(input, y -> Special.softmax(y, -1));
      assertOnePass(input, y -> Special.logSoftmax(y, -1));
      assertOnePass(input, y -> Special.logsumexp(y, -1));
    }
  }

  @Test
  @Tag("host")
  void thePassOverRowsTakesInThePendingInput() {
    NdArray x = noise(LARGE);
    NdArray mask = x.get(0).greater(0).eval();
    assertOnePass(x, y -> softmax(y.multiply(0.125)));
    assertOnePass(x, y -> Special.softmax(Nd.where(mask, y.tanh(), -9), -1));
    assertOnePass(x, y -> layerNorm(y.add(y.get(0))));
    assertOnePass(
        x,
        y -> {
          NdArray sum = y.add(y.get(0));
          return sum.subtract(sum.mean(ROWS)).divide(sum.std(ROWS));
        });
  }

  /** The last band is short, and the factors are on the heap. */
  @Test
  @Tag("small-work")
  void kernelsRunTheBands() {
    try (Device.Use use = DirectRoute.device().use()) {
      NdArray x = noise(Shape.of(1031, 1027));
      NdArray factors = x.get(0).copy();
      assertOnePass(x, y -> y.subtract(y.sum(ROWS)).multiply(factors));
    }
  }

  @Test
  @Tag("host")
  void aStepThatIsNeededElsewhereIsStoredOnce() {
    NdArray x = noise(LARGE);
    NdArray weights = x.subtract(x.max(ROWS)).exp();
    NdArray other = weights.add(1);
    weights.divide(weights.sum(ROWS)).eval();
    assertThat(other.explain()).contains("add(").doesNotContain("exp(");
  }

  @Test
  @Tag("host")
  void aLoopThatReducesEachTurnRecomputesNoChain() {
    NdArray x = noise(LARGE);
    for (int turn = 0; turn < 6; turn++) {
      x = x.multiply(0.5);
      String sum = x.sum().explain();
      assertThat(sum.lines().filter(line -> line.contains("multiply("))).hasSizeLessThan(3);
    }
    for (int turn = 0; turn < 6; turn++) {
      x = x.divide(x.max(ROWS));
      assertThat(x.explain().lines().filter(line -> line.contains("reduce("))).hasSizeLessThan(3);
    }
  }

  @Test
  @Tag("host")
  void explainShowsPendingReductionsAndRunsNone() {
    NdArray x = noise(LARGE);
    List<String> texts = new ArrayList<>();
    assertThat(launches(() -> texts.add(softmax(x).explain()))).isZero();
    assertThat(texts.get(0))
        .startsWith("2 pending reductions on jvm for FLOAT32 (1024, 1024):")
        .contains("t0 = reduce(in0) for max, over axes [1]", "t4 = divide(t2, t3)");
    assertThat(x.get("1:").sum().explain()).startsWith("no kernel");
  }

  @Test
  @Tag("host")
  void mistakesComeFromTheCall() {
    NdArray x = noise(LARGE);
    assertThatThrownBy(() -> x.sum(2)).hasMessageContaining("sum");
    assertThatThrownBy(() -> x.sum(1).add(Nd.ones(3))).hasMessageContaining("add");
  }

  @Test
  @Tag("host")
  void aWriteComputesTheReductionsAndCopiesNothing() {
    NdArray x = Nd.ones(LARGE, FLOAT32).eval();
    NdArray sums = x.sum(1);
    NdArray spread = x.std(1);
    long before = Device.defaultDevice().stats().bytesInUse();
    x.at(":600").set(5);
    assertThat(Device.defaultDevice().stats().bytesInUse()).isLessThanOrEqualTo(before);
    assertThat(sums.explain()).startsWith("no kernel");
    assertThat(sums.toFloatArray()).containsOnly(1024);
    assertThat(spread.toFloatArray()).containsOnly(0);
  }

  @Test
  @Tag("host")
  void theReductionsOfOneRowAreComputedLikeThoseOfAnArray() {
    NdArray table = Nd.ones(8, LARGE.size(), FLOAT32).eval();
    NdArray row = table.get(0);
    NdArray beforeWrite = row.multiply(3).sum();
    row.fill(2);
    assertThat(beforeWrite.explain()).startsWith("no kernel");
    NdArray beforeRelease = row.sum();
    row.release();
    table.release();
    assertThat(beforeRelease.explain()).startsWith("no kernel");
    assertThat(beforeWrite.getDouble()).isEqualTo(3.0 * LARGE.size());
    assertThat(beforeRelease.getDouble()).isEqualTo(2.0 * LARGE.size());
  }

  @Test
  @Tag("host")
  void aScopeFreesAnArrayThatAnotherThreadHasReduced() throws Exception {
    NdArray[] sum = new NdArray[1];
    try (Scope scope = Nd.scope()) {
      NdArray x = Nd.ones(LARGE, FLOAT32).eval();
      ConcurrentWork.run(1, thread -> sum[0] = x.sum());
    }
    assertThat(sum[0].explain()).startsWith("no kernel");
    assertThat(sum[0].getDouble()).isEqualTo(LARGE.size());
  }

  @Test
  @Tag("host")
  void aChainOfReductionsStaysShortWithAThreadForEachStep() throws Exception {
    NdArray x = Nd.ones(LARGE, FLOAT32).eval();
    NdArray[] state = {x.max(ROWS)};
    for (int step = 0; step < 12; step++) {
      ConcurrentWork.run(1, thread -> state[0] = x.add(state[0]).max(ROWS));
    }
    assertThat(state[0].explain().lines().filter(line -> line.contains("reduce("))).hasSize(1);
    assertThat(state[0].toFloatArray()).containsOnly(13);
  }

  /** Fused whole, the inner reduction would read 26 arrays. */
  @Test
  @Tag("host")
  void aWriteComputesNoReductionThatOutgrowsItsKernel() {
    NdArray x = Nd.ones(LARGE, FLOAT32).eval();
    NdArray top = x.max(ROWS);
    NdArray shifted = x;
    for (int term = 0; term < 3; term++) {
      NdArray shift = top;
      for (int part = 0; part < 8; part++) {
        shift = shift.add(Nd.ones(1024, 1, FLOAT32).eval());
      }
      shifted = shifted.add(shift);
    }
    NdArray inner = shifted.max(ROWS);
    NdArray outer = x.subtract(inner).max(ROWS);
    x.fill(0);
    assertThat(inner.explain()).contains("reduce(");
    assertThat(outer.toFloatArray()).containsOnly(-27);
  }

  @Test
  @Tag("host")
  void writesThroughAMappingReachNoEarlierReduction() {
    NdArray x = Nd.ones(LARGE, FLOAT32, UsmType.SHARED).eval();
    NdArray before = x.max();
    try (Mapping host = x.map()) {
      host.buffer().putFloat(0, 10);
      NdArray during = x.max();
      host.buffer().putFloat(0, 20);
      assertThat(during.getDouble()).isEqualTo(10);
    }
    assertThat(before.getDouble()).isEqualTo(1);
  }

  @Test
  @Tag("host")
  void threadsComputeTheSameResultsWhileOneWrites() throws Exception {
    NdArray original = noise(LARGE);
    float[][] expected = {
      softmax(original).toFloatArray(),
      original.std(1).toFloatArray(),
      original.min(1).toFloatArray()
    };
    for (int round = 0; round < 10; round++) {
      NdArray x = original.copy();
      NdArray[] results = {softmax(x), x.std(1), x.min(1)};
      ConcurrentWork.run(
          7,
          thread -> {
            if (thread == 0) {
              x.fill(0).release();
            } else {
              assertThat(results[thread % 3].toFloatArray()).isEqualTo(expected[thread % 3]);
            }
          });
    }
  }

  @Test
  @Tag("host")
  void sumsKeepNoListOfInputsAlive() {
    assertThat(ForkedJvm.run(Sums.class, List.of("-Dndcl.memoryLimit=10m"))).contains("bounded");
  }

  @Test
  @Tag("host")
  void aReductionRunsAloneIfItsSiblingsHaveNoRoom() {
    assertThat(ForkedJvm.run(Siblings.class, List.of("-Dndcl.memoryLimit=11m"))).contains("alone");
  }

  /** The device has room for the input and one result. */
  static final class Siblings {
    private Siblings() {}

    public static void main(String[] args) {
      NdArray x = Nd.ones(1 << 19, 4, FLOAT32).eval();
      NdArray low = x.min(1);
      NdArray total = x.sum(1);
      assertThat(total.toFloatArray()).containsOnly(4);
      total.release();
      assertThat(low.toFloatArray()).containsOnly(1);
      System.out.println("alone");
    }
  }

  /** The device has room for two inputs. */
  static final class Sums {
    private Sums() {}

    public static void main(String[] args) {
      Device device = Device.defaultDevice();
      List<NdArray> means = new ArrayList<>();
      for (int i = 0; i < 9; i++) {
        try (Scope scope = Nd.scope()) {
          means.add(scope.keep(filled(means.size()).mean()));
          filled(0).sum();
        }
        assertThat(device.stats().bytesInUse()).isZero();
        NdArray x = filled(means.size());
        means.add(x.mean());
        x.release();
        assertThat(device.stats().bytesInUse()).isZero();
      }
      for (int i = 0; i < 9; i++) {
        means.add(filled(means.size()).mean());
        assertThat(means.get(means.size() - 2).explain()).doesNotContain("reduce");
      }
      means.add(filled(means.size()).multiply(1).mean());
      Nd.empty(9 << 18, FLOAT32).release();
      for (int i = 0; i < means.size(); i++) {
        assertThat(means.get(i).getDouble()).isEqualTo(i);
      }
      System.out.println("bounded");
    }

    private static NdArray filled(float value) {
      return Nd.full(LARGE, value, FLOAT32).eval();
    }
  }

  private static NdArray softmax(NdArray x) {
    NdArray weights = x.subtract(x.max(ROWS)).exp();
    return weights.divide(weights.sum(ROWS));
  }

  private static NdArray layerNorm(NdArray x) {
    NdArray centred = x.subtract(x.mean(ROWS));
    return centred.divide(centred.square().mean(ROWS).add(1e-5).sqrt());
  }

  private static void assertOnePass(NdArray x, UnaryOperator<NdArray> work) {
    try (Scope scope = Nd.scope()) {
      NdArray[] results = new NdArray[2];
      withReductionsFrom(Long.MAX_VALUE, () -> results[0] = work.apply(x).eval());
      assertThat(launches(() -> results[1] = work.apply(x).eval())).isEqualTo(1);
      assertThat(results[1].toFloatArray()).isEqualTo(results[0].toFloatArray());
    }
  }

  private static NdArray noise(Shape shape) {
    float[] values = new float[(int) shape.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = (i * 0x9E3779B9) * 0x1p-29f;
    }
    return Nd.asarray(values).reshape(shape);
  }

  private static long launches(Runnable work) {
    long before = Device.defaultDevice().stats().kernelsLaunched();
    work.run();
    return Device.defaultDevice().stats().kernelsLaunched() - before;
  }
}
