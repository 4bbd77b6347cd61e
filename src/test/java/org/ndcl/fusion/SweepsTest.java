package org.ndcl.fusion;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Index;
import org.ndcl.support.ConcurrentWork;

/** Loops that write rows, columns and blocks of an array whose slices pending results read. */
@Tag("host")
class SweepsTest {
  /** Too long for a result to be computed at once. */
  private static final int LONG = 1500;

  private static final int SHORT = 20;

  @Test
  void aSweepThatWritesAheadOfItsReadsCopiesNothing() {
    for (NdArray x : List.of(Nd.ones(SHORT, LONG), Nd.ones(LONG, SHORT).transpose())) {
      long before = launches();
      for (int i = 1; i < SHORT; i++) {
        x.at(i, "1:").set(x.get(i - 1, "1:").add(x.get(i - 1, ":-1").multiply(0)).add(1));
      }
      assertThat(launches() - before).isEqualTo(SHORT - 1);
      assertThat(x.get(-1, "1:").toDoubleArray()).containsOnly(SHORT);
    }
  }

  @Test
  void eachReadIsCopiedAtMostOnceHoweverManyWritesFollow() {
    NdArray x = Nd.ones(SHORT, LONG);
    NdArray first = x.get(0).add(1);
    NdArray last = x.get(-1).add(2);
    long before = launches();
    for (int i = 0; i < 200; i++) {
      x.at(5).set(i);
    }
    x.at(0).set(7);
    assertThat(launches() - before).isEqualTo(201 + 2);
    assertThat(first.toDoubleArray()).containsOnly(2);
    assertThat(last.toDoubleArray()).containsOnly(3);
  }

  @Test
  void shiftedReadsOfOneRowShareOneCopy() {
    NdArray x = Nd.arange(1.0 * SHORT * LONG).reshape(SHORT, LONG).eval();
    NdArray slope = x.get(3, "2:").subtract(x.get(3, ":-2"));
    NdArray mirrored = x.get(3, "::-1").add(x.get(3));
    long before = launches();
    x.at(3).set(0);
    assertThat(launches() - before).isEqualTo(2);
    assertThat(slope.toDoubleArray()).containsOnly(2);
    assertThat(mirrored.toDoubleArray()).containsOnly(7 * LONG - 1);
  }

  @Test
  void aSharedReadOutlastsItsOtherHoldersButIsNotSharedAcrossAWrite() {
    NdArray x = Nd.ones(SHORT, LONG);
    NdArray kept = x.get(3).add(1);
    x.get(3).add(2).eval();
    x.get(3).add(3).release();
    x.at(3).set(5);
    NdArray later = x.get(3).add(1);
    x.release();
    assertThat(kept.toDoubleArray()).containsOnly(2);
    assertThat(later.toDoubleArray()).containsOnly(6);
  }

  /** The wider array is outside the heap for most dtypes. */
  @ParameterizedTest
  @EnumSource(DType.class)
  void everyKindOfViewIsSavedAndEveryGapKept(DType dtype) {
    for (int columns : new int[] {16, 160}) {
      NdArray x = Nd.arange(LONG * columns).remainder(101).reshape(LONG, -1).astype(dtype).eval();
      if (dtype == DType.COMPLEX64 || dtype == DType.COMPLEX128) {
        x.addInPlace(x.negative().sqrt());
      }
      for (String written : List.of(":, :2", "1:-1, 1:-1", "::-1, 1:")) {
        NdArray original = x.maximum(x).eval();
        List<String> reads = List.of(":, 1", "::-1, 1:3", "1:200", "::2, ::-3", "2:, 1, None", ":");
        List<NdArray> pending = new ArrayList<>();
        reads.forEach(read -> pending.add(x.get(read).maximum(x.get(read))));
        x.at(written).set(x.get(written).flip(0));
        for (int i = 0; i < reads.size(); i++) {
          assertThat(Nd.arrayEqual(pending.get(i), original.get(reads.get(i)))).isTrue();
        }
        assertThat(Nd.arrayEqual(x.get(written), original.get(written).flip(0))).isTrue();
        x.at(written).set(original.get(written));
        assertThat(Nd.arrayEqual(x, original)).as(written).isTrue();
      }
    }
  }

  @Test
  void threadsComputeSharedReadsWhileTheirRowsAreWritten() throws Exception {
    NdArray x = Nd.zeros(SHORT, LONG, DType.INT32);
    for (int round = 0; round < 40; round++) {
      List<NdArray> results = new ArrayList<>();
      for (int i = 0; i < 2 * SHORT; i++) {
        results.add(x.get(i / 2).add(1));
      }
      long expected = (round + 1L) * LONG;
      ConcurrentWork.run(
          3,
          thread -> {
            for (int row = 0; row < SHORT; row++) {
              if (thread == 2) {
                x.at(row, Index.all()).add(1);
              } else {
                assertThat(results.get(2 * row + thread).sum().getLong()).isEqualTo(expected);
              }
            }
          });
    }
    assertThat(x.toIntArray()).containsOnly(40);
  }

  private static long launches() {
    return Device.defaultDevice().stats().kernelsLaunched();
  }
}
