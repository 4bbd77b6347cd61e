package org.ndcl.arrange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.ndcl.core.DType.FLOAT64;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.ConvolveMode;
import org.ndcl.core.Order;
import org.ndcl.core.PadMode;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.lazy.DefersTinyWork;
import org.ndcl.support.Sweep;

class ArrangingTest {
  @Test
  void copiesAreIndependentAndKeepNanPayloads() {
    long payload = 0xfff8_0000_0000_0123L;
    NdArray x = Nd.asarray(new double[] {Double.longBitsToDouble(payload)});
    List<NdArray> copies =
        List.of(
            Nd.concat(x),
            Nd.tile(x, 1),
            Nd.repeat(x, 1),
            Nd.roll(x, 0),
            Nd.pad(x, 0),
            Nd.diag(x),
            Nd.tril(x.reshape(1, 1)),
            Nd.meshgrid(x).get(0));
    x.fill(1);
    for (NdArray copy : copies) {
      assertThat(Double.doubleToRawLongBits(copy.toDoubleArray()[0])).isEqualTo(payload);
      copy.fill(2);
      assertThat(x.getDouble()).isEqualTo(1);
    }
  }

  @Test
  void errorsInJoiningGiveTheShapesThatWerePassed() {
    List<NdArray> unequal = List.of(Nd.ones(2, 3), Nd.ones(2));
    String shapes = "array 0 has shape (2, 3) and array 1 has (2,)";
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.concat(unequal, 1))
        .withMessageContainingAll("concat: " + shapes, "expandDims");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.stack(unequal))
        .withMessageContaining("stack: " + shapes);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.hstack(unequal))
        .withMessageContaining("hstack: " + shapes);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.vstack(unequal))
        .withMessageContainingAll("vstack: " + shapes, "axis 0");

    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> Nd.concat(List.of(Nd.ones(2), Nd.ones(3)), 1))
        .withMessageContainingAll("concat: axis 1", "(2,), (3,)", "from -1 to 0");
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> Nd.stack(Collections.nCopies(1000, Nd.ones(2)), 2))
        .withMessageContainingAll("stack: axis 2", "(2,), ...;", "from -2 to 1");
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> Nd.concat(Nd.asarray(1), Nd.asarray(2)))
        .withMessageContainingAll("(), ()", "with stack");
  }

  @Test
  void partsAreWritableViews() {
    NdArray x = Nd.zeros(2, 2);
    Nd.unstack(x).get(1).fill(1);
    Nd.split(x, 2, 1).get(0).fill(2);
    assertThat(x.toDoubleArray()).containsExactly(2, 0, 2, 1);
  }

  @Test
  void windowsFollowWritesAndTheirReadersDoNot() {
    NdArray x = Nd.asarray(new double[] {1, 2, 3, 4}, UsmType.SHARED);
    NdArray windows = Nd.slidingWindowView(x, 2);
    NdArray doubled = windows.add(windows);
    assertThat(windows.isContiguous(Order.K)).isFalse();
    assertThatIllegalStateException().isThrownBy(() -> windows.fill(0));
    assertThatIllegalArgumentException().isThrownBy(windows::map);
    x.reshape(2, 2).assign(windows.get(":2"));
    assertThat(windows.toDoubleArray()).containsExactly(1, 2, 2, 2, 2, 3);
    assertThat(doubled.toDoubleArray()).containsExactly(2, 4, 4, 6, 6, 8);
  }

  @Test
  @DefersTinyWork
  void viewsOfPendingArraysShowTheirElements() {
    NdArray x = Nd.asarray(new double[][] {{1, 2}, {3, 4}});
    assertThat(Nd.diagonal(x.add(x)).isReadOnly()).isTrue();
    assertThat(Nd.diagonal(x.add(x)).toDoubleArray()).containsExactly(2, 8);
    assertThat(Nd.slidingWindowView(x.add(x).reshape(4), 3).toDoubleArray())
        .containsExactly(2, 4, 6, 4, 6, 8);
  }

  @Test
  @Tag("large")
  void manyAxesAndWideBordersTakeFewPasses() {
    long[] lengths = new long[64];
    Arrays.setAll(lengths, axis -> axis < 12 ? 2 : 1);
    NdArray x = Nd.asarray(IntStream.range(0, 4096).asDoubleStream().toArray(), Shape.of(lengths));
    long before = x.device().stats().kernelsLaunched();
    NdArray rolled = Nd.roll(x, 1, Axes.of(IntStream.range(0, 64).toArray()));
    NdArray padded = Nd.pad(x.ravel().get(":3"), 4000, PadMode.REFLECT);
    assertThat(x.device().stats().kernelsLaunched() - before).isLessThan(80);
    assertThat(rolled.toDoubleArray())
        .isEqualTo(IntStream.range(0, 4096).mapToDouble(i -> 4095 - i).toArray());
    assertThat(padded.toDoubleArray())
        .isEqualTo(IntStream.range(0, 8003).mapToDouble(i -> 2 - Math.abs(i % 4 - 2)).toArray());
  }

  @Test
  @Tag("large")
  void joinsManyArraysInOnePassEach() {
    NdArray pair = Nd.asarray(new double[] {0, 1});
    long before = pair.device().stats().kernelsLaunched();
    NdArray joined = Nd.concat(Collections.nCopies(10_000, pair));
    assertThat(pair.device().stats().kernelsLaunched() - before).isLessThanOrEqualTo(10_000);
    assertThat(joined.toDoubleArray())
        .isEqualTo(IntStream.range(0, 20_000).mapToDouble(i -> i % 2).toArray());
  }

  @Test
  @Tag("large")
  void convolvesInSeveralBands() {
    Random random = new Random(1);
    for (int[] sizes : new int[][] {{100_000, 101}, {3001, 3000}}) {
      double[] signal = random.ints(sizes[0], 1, 9).asDoubleStream().toArray();
      double[] taps = random.ints(sizes[1], -9, 9).asDoubleStream().toArray();
      assertConvolves(signal, taps);
      if (Sweep.isWhole()) {
        taps[taps.length / 2] = Double.POSITIVE_INFINITY;
        assertConvolves(signal, taps);
      }
    }
  }

  private static void assertConvolves(double[] signal, double[] taps) {
    double[] full = new double[signal.length + taps.length - 1];
    for (int i = 0; i < signal.length; i++) {
      for (int j = 0; j < taps.length; j++) {
        full[i + j] += signal[i] * taps[j];
      }
    }
    NdArray a = Nd.asarray(signal, FLOAT64);
    NdArray v = Nd.asarray(taps, FLOAT64);
    assertThat(Nd.convolve(a, v).toDoubleArray()).isEqualTo(full);
    assertThat(Nd.convolve(v, a, ConvolveMode.VALID).toDoubleArray())
        .isEqualTo(Arrays.copyOfRange(full, taps.length - 1, signal.length));
  }
}
