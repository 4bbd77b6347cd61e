package org.ndcl.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.support.Samples.assertArray;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.ndcl.Device;
import org.ndcl.Mapping;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.Selection;
import org.ndcl.core.DeviceStats;
import org.ndcl.core.DeviceType;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.support.RecordedCalls;

/** Reading and writing through masks and arrays of integers. */
class IndexArraysTest {
  /** Several work-groups of every kernel, and on a CPU several shares of a scatter. */
  private static final int MANY = Device.defaultDevice().type() == DeviceType.GPU ? 700 : 150_001;

  private Scope scope;

  @BeforeEach
  void openScope() {
    scope = Nd.scope();
  }

  @AfterEach
  void closeScope() {
    scope.close();
  }

  @Test
  void anAxisOfAMaskMayHaveLengthZero() {
    NdArray x = Nd.ones(2, 3, 4);
    NdArray none = Nd.zeros(0, BOOL);
    assertArray(x.get(":", none), FLOAT64, Shape.of(2, 0, 4));
    assertArray(x.get(Nd.zeros(2, 0, BOOL)), FLOAT64, Shape.of(0, 4));
    assertArray(x.get(Nd.zeros(0, 3, BOOL), 1), FLOAT64, Shape.of(0));
    assertArray(x.get(new boolean[0], none), FLOAT64, Shape.of(0, 4));

    x.at(none).set(5);
    x.at(none).set(Nd.zeros(0, 3, 4));
    x.at(":", none).add(Nd.ones(4));
    assertThat(x.toDoubleArray()).containsOnly(1);

    assertThatThrownBy(() -> x.get(Nd.zeros(0, 2, BOOL)))
        .isInstanceOf(IndexOutOfBoundsException.class)
        .hasMessageContainingAll("(0, 2)", "(2, 3, 4)");
    assertThatThrownBy(() -> x.at(none).set(Nd.ones(5)))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @TestFactory
  @Tag("sweep")
  Stream<DynamicTest> matchesNumPy() {
    return RecordedCalls.replay("indexing");
  }

  @Test
  void repeatedIndicesAccumulate() {
    NdArray a = Nd.zeros(3);
    assertThat(a.at(Nd.asarray(new long[] {0, 0, -1})).add(1)).isSameAs(a);
    assertArray(a, FLOAT64, Shape.of(3), 2, 0, 1);
  }

  @Test
  void anIndexOutOfRangeThrowsAndWritesNothing() {
    NdArray a = Nd.zeros(3);
    assertThatThrownBy(() -> a.get(Nd.asarray(new long[] {3})))
        .isInstanceOf(IndexOutOfBoundsException.class)
        .hasMessage("get: index 3 is out of range for axis 0 of shape (3,)");
    assertThatThrownBy(() -> a.at(new long[] {0, 1, -4}).set(1))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertArray(a, FLOAT64, Shape.of(3), 0, 0, 0);
  }

  @Test
  @Tag("schedules")
  void updatesOfOneElementTakeEffectInOrder() {
    Random random = new Random(1);
    // A GPU's kernels keep the order of fewer than 32 additions. ScatterKernelsTest has more.
    int count = "gpu".equals(System.getProperty("ndcl.kernelShape")) ? 700 : MANY;
    long[] indices = random.longs(count, -40, 40).toArray();
    double[] values = random.doubles(count).map(u -> Math.exp(40 * u)).toArray();
    double[] last = new double[50];
    double[] sums = new double[50];
    for (int i = 0; i < count; i++) {
      last[Math.floorMod(indices[i], 50)] = values[i];
      sums[Math.floorMod(indices[i], 50)] += values[i];
    }
    assertThat(Nd.zeros(50).at(indices).set(values).toDoubleArray()).isEqualTo(last);
    assertThat(Nd.zeros(50).at(indices).add(values).toDoubleArray()).isEqualTo(sums);
  }

  @Test
  @Tag("schedules")
  void updatesWholeRowsAndColumns() {
    long[] indices = {2, 0, 2};
    double[] values = new Random(2).doubles(3L * MANY).toArray();
    double[] expected = new double[3 * MANY];
    for (int i = 0; i < values.length; i++) {
      expected[(int) indices[i / MANY] * MANY + i % MANY] += values[i];
    }
    NdArray rows = Nd.asarray(values, Shape.of(3, MANY));
    assertThat(Nd.zeros(3, MANY).at(indices).add(rows).toDoubleArray()).isEqualTo(expected);
    NdArray columns = Nd.zeros(MANY, 3).at(":", indices).add(rows.transpose());
    assertThat(columns.toDevice("jvm").transpose().toDoubleArray()).isEqualTo(expected);
  }

  @Test
  @Tag("schedules")
  void aLongMaskReadsAndWritesInOrder() {
    double[] values = new Random(3).doubles(MANY).toArray();
    // Some runs have no true element, and some no false one.
    Arrays.fill(values, 0, 300, 0);
    Arrays.fill(values, MANY - 300, MANY, 1);
    NdArray x = Nd.asarray(values);
    NdArray picked = x.get(x.greater(0.5));
    assertThat(picked.toDoubleArray())
        .isEqualTo(Arrays.stream(values).filter(v -> v > 0.5).toArray());
    x.at(x.greater(0.5)).set(picked.negative());
    assertThat(x.toDoubleArray())
        .isEqualTo(Arrays.stream(values).map(v -> v > 0.5 ? -v : v).toArray());
  }

  @Test
  void aMaskWithOneValueIsOnePassAndReadsNothingBack() {
    // A CPU computes a shorter mask at once.
    double[] values = new double[4100];
    Arrays.setAll(values, i -> i % 3 - 1);
    NdArray x = Nd.asarray(values);
    DeviceStats before = x.device().stats();
    x.at(x.less(0)).set(0);
    DeviceStats after = x.device().stats();
    assertThat(after.kernelsLaunched() - before.kernelsLaunched()).isEqualTo(1);
    assertThat(after.bytesTransferred()).isEqualTo(before.bytesTransferred());
    assertThat(x.toDoubleArray())
        .isEqualTo(Arrays.stream(values).map(v -> Math.max(v, 0)).toArray());
  }

  @Test
  void readsItsIndicesAndValuesBeforeItWrites() {
    NdArray x = Nd.asarray(new long[] {1, 2, 3, 0});
    NdArray pending = x.add(1);
    x.at(x).set(x.get("::-1"));
    assertArray(x, INT64, Shape.of(4), 1, 0, 3, 2);
    assertArray(pending, INT64, Shape.of(4), 2, 3, 4, 1);
  }

  @Test
  void aSelectionKeepsTheIndicesThatItWasMadeWith() {
    NdArray x = Nd.zeros(3);
    NdArray indices = Nd.asarray(new long[] {0});
    NdArray mask = Nd.asarray(new boolean[] {false, true, false});
    Selection byIndices = x.at(indices);
    Selection byMask = x.at(mask);
    indices.fill(99).release();
    mask.fill(true);
    byIndices.add(1);
    byIndices.add(1);
    assertArray(byMask.set(5), FLOAT64, Shape.of(3), 2, 5, 0);
  }

  @Test
  void takesJavaDataAndTheResultOfNonzero() {
    NdArray x = Nd.asarray(new long[][] {{0, 5}, {6, 0}});
    assertArray(x.get(Nd.nonzero(x)), INT64, Shape.of(2), 5, 6);
    assertArray(x.get(new long[][] {{1}, {0}}), INT64, Shape.of(2, 1, 2), 6, 0, 0, 5);
    assertArray(x.get(new boolean[] {false, true}), INT64, Shape.of(1, 2), 6, 0);
    assertArray(x.get(":", new int[] {1}), INT64, Shape.of(2, 1), 5, 0);
    assertArray(x.get(List.of()), INT64, Shape.of(0, 2));
    assertArray(x.get(List.of(Nd.asarray(1L), Nd.asarray(0L))), INT64, Shape.of(2, 2), 6, 0, 0, 5);
  }

  @Test
  void aResultIsACopy() {
    NdArray x = Nd.asarray(new long[] {1, 2});
    x.get(new long[] {0, 1}).fill(9);
    assertArray(x, INT64, Shape.of(2), 1, 2);
  }

  @Test
  void refusesToWriteAReadOnlyArray() {
    Selection selection = Nd.broadcastTo(Nd.ones(3), Shape.of(2, 3)).at(new long[] {0});
    assertThatThrownBy(() -> selection.set(1)).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> selection.add(1)).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void theHostSeesAScatterIntoMappedMemory() {
    NdArray x = Nd.zeros(Shape.of(3), UsmType.SHARED);
    try (Mapping host = x.map()) {
      host.buffer().putDouble(0, 4);
      x.at(new long[] {2, 0}).add(1);
      assertThat(new double[] {host.buffer().getDouble(0), host.buffer().getDouble(16)})
          .containsExactly(5, 1);
    }
  }

  @Test
  @Tag("opencl")
  void refusesIndicesAndValuesOnAnotherDevice() {
    NdArray x = Nd.zeros(3);
    NdArray elsewhere = Nd.asarray(new long[] {0}, "jvm");
    assertThatThrownBy(() -> x.get(elsewhere)).hasMessageContaining("toDevice");
    assertThatThrownBy(() -> x.at(new long[] {0}).set(elsewhere)).hasMessageContaining("toDevice");
    assertThatThrownBy(() -> x.at(new long[] {0}).add(elsewhere)).hasMessageContaining("toDevice");
  }
}
