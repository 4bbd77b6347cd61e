package org.ndcl.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.core.DType.UINT8;
import static org.ndcl.support.Samples.POOLED;
import static org.ndcl.support.Samples.counting;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Selection;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.DefersTinyWork;
import org.ndcl.support.ConcurrentWork;

class SingleElementsTest {
  private static final List<Object> NUMBERS =
      List.of(0, 3, -1, 200, Long.MAX_VALUE, 0.1, -0.0, -2.5, 1e300, 1e-40, Double.NaN, 1.5f, true);

  private static final List<BiConsumer<Selection, Object>> WRITES =
      List.of(
          Selection::set,
          Selection::add,
          Selection::subtract,
          Selection::multiply,
          Selection::divide,
          Selection::minimum,
          Selection::maximum);

  @Test
  @Tag("transfers")
  void settersTakeOneIndexForEachAxisOfAnyView() {
    NdArray x = Nd.zeros(16, INT32);
    assertThat(x.setDouble(0, 1.9)).isSameAs(x);
    assertThat(x.setLong(-1, 2)).isSameAs(x);
    x.reshape(4, 4).transpose().setDouble(1, 0, 3).setLong(0, 1, 4);
    x.reshape(2, 2, 4).flip().setDouble(0, 0, 1, 5).setLong(0, 1, 0, 6);
    x.reshape(2, 2, 2, 2).setDouble(0, 1, 1, 0, 7).setLong(1, 0, 0, -1, 8);
    assertThat(x.toIntArray()).containsExactly(1, 3, 0, 0, 4, 0, 7, 0, 0, 8, 0, 6, 0, 0, 5, 2);
  }

  @Test
  void mistakesAreThrownAndChangeNothing() {
    NdArray x = Nd.ones(2, 3, UINT8);
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> x.setDouble(0, 3, 5))
        .withMessage("setDouble: index 3 is out of range for axis 1 of shape (2, 3)");
    assertThatIndexOutOfBoundsException().isThrownBy(() -> x.setLong(0, 0, 0, 5));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> x.setLong(0, 5))
        .withMessageContaining("one for each axis");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> x.setLong(0, 0, 256))
        .withMessageStartingWith("setLong: 256 does not fit UINT8");
    NdArray readOnly = x.broadcastTo(Shape.of(2, 3));
    assertThatIllegalStateException().isThrownBy(() -> readOnly.setDouble(0, 0, 5));
    assertThatIllegalStateException().isThrownBy(() -> readOnly.setLong(0, 0, 5));
    assertThatIllegalStateException().isThrownBy(() -> readOnly.at(0, 0).set(5));
    assertThatIllegalStateException().isThrownBy(() -> readOnly.at(0, 0).add(5));
    assertThat(x.toIntArray()).containsOnly(1);
    x.release();
    assertThatIllegalStateException().isThrownBy(() -> x.setDouble(0, 0, 5));
  }

  @Tag("host")
  @ParameterizedTest
  @EnumSource(DType.class)
  void anElementIsWrittenAsItsViewWouldBe(DType dtype) {
    NdArray starts = Nd.asarray(new double[] {0, -0.0, 7.3, 127, 1.8e19, -5, Double.NaN}, dtype);
    List<Object> values = new ArrayList<>(NUMBERS);
    values.addAll(List.of(starts.get(2), starts.get("4:5"), starts.get(":2"), Nd.asarray(2.5)));
    for (Object value : values) {
      for (int start = 0; start < starts.size(); start++) {
        int i = start;
        for (BiConsumer<Selection, Object> write : WRITES) {
          assertThat(outcome(starts, x -> write.accept(x.at(i), value)))
              .as("write %d of %s at %d", WRITES.indexOf(write), value, i)
              .isEqualTo(outcome(starts, x -> write.accept(x.at(i, "..."), value)));
        }
      }
      Object assigned = outcome(starts, x -> x.at(2, "...").set(value));
      if (value instanceof Double real) {
        assertThat(outcome(starts, x -> x.setDouble(2, real))).isEqualTo(assigned);
      } else if (value instanceof Integer || value instanceof Long) {
        long integer = ((Number) value).longValue();
        assertThat(outcome(starts, x -> x.setLong(2, integer))).isEqualTo(assigned);
      }
    }
    for (int i = 0; i < starts.size(); i++) {
      assertThat(starts.get(i).to(Complex.class)).isEqualTo(starts.to(Complex[].class)[i]);
    }
  }

  @Test
  @DefersTinyWork
  void pendingResultsKeepTheElementsThatTheyRead() {
    for (int length : new int[] {10, 3000, POOLED}) {
      NdArray x = counting(length);
      NdArray whole = x.add(1);
      NdArray head = x.get(":2").add(1);
      x.setLong(0, -7).at(1).add(5);
      NdArray between = x.add(1);
      x.at(1).set(between.get(0));
      between.setLong(2, 9);
      assertThat(head.toIntArray()).containsExactly(1, 2);
      assertThat(whole.get(":3").toIntArray()).containsExactly(1, 2, 3);
      assertThat(between.get(":3").toIntArray()).containsExactly(-6, 7, 9);
      assertThat(x.get(":3").toIntArray()).containsExactly(-7, -6, 2);
    }
  }

  @Test
  @Tag("large")
  void elementsSurviveAnotherThreadsWritesThatReplaceTheMemory() throws Exception {
    NdArray x = Nd.zeros(4096, INT32);
    NdArray rest = x.get("1:");
    int steps = 1000;
    ConcurrentWork.run(
        2,
        thread -> {
          for (int step = 0; step < steps; step++) {
            if (thread == 0) {
              rest.assign(rest.flip().add(1));
            } else {
              assertThat(x.getLong(0)).isEqualTo(step);
              x.at(0).add(1);
            }
          }
        });
    assertThat(x.toIntArray()).containsOnly(steps);
  }

  @Test
  @Tag("large")
  void aWriteThatRacesWithAReleaseReachesNoOtherArray() throws Exception {
    for (int round = 0; round < 60; round++) {
      int length = round % 2 == 0 ? 4096 : POOLED;
      NdArray x = Nd.zeros(length, INT32).eval();
      NdArray[] next = new NdArray[1];
      ConcurrentWork.run(
          2,
          thread -> {
            if (thread == 0) {
              x.release();
              next[0] = Nd.zeros(length, INT32).eval();
              return;
            }
            assertThatIllegalStateException()
                .isThrownBy(
                    () -> {
                      while (x.setLong(0, 7).getLong(0) == 7) {
                        Thread.onSpinWait();
                      }
                    })
                .withMessageContaining("released");
          });
      assertThat(next[0].getLong(0)).isZero();
    }
  }

  /** The elements after a write to a copy, or the class of its error. */
  private static Object outcome(NdArray start, Consumer<NdArray> write) {
    NdArray x = start.copy();
    Throwable error = catchThrowable(() -> write.accept(x));
    return error != null
        ? error.getClass()
        : Arrays.deepToString(new Object[] {x.to(Complex[].class), x.toLongArray()});
  }
}
