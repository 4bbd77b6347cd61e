package org.ndcl.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.core.DType.UINT8;
import static org.ndcl.core.Index.all;
import static org.ndcl.core.Index.ellipsis;
import static org.ndcl.core.Index.from;
import static org.ndcl.core.Index.newAxis;
import static org.ndcl.core.Index.range;
import static org.ndcl.core.Index.to;
import static org.ndcl.support.Samples.assertArray;
import static org.ndcl.support.Samples.counting;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Shape;

class IndexingTest {
  @Test
  void indexValuesAndStringsMix() {
    NdArray x = counting(3, 4);
    assertArray(x.get(from(1), 2), INT32, Shape.of(2), 6, 10);
    assertArray(x.get(-1L, to(3).step(2)), INT32, Shape.of(2), 8, 10);
    assertArray(
        x.get(newAxis(), ellipsis(), range(3, 1).step(-2)), INT32, Shape.of(1, 3, 1), 3, 7, 11);
    assertArray(x.get(all().step(-2), " None : 1 ,"), INT32, Shape.of(2, 1), 8, 0);
  }

  @Test
  void extremeBoundsAreClipped() {
    NdArray x = counting(3);
    assertThat(x.get(range(Long.MIN_VALUE, Long.MAX_VALUE)).toIntArray()).containsExactly(0, 1, 2);
    assertThat(x.get(all().step(Long.MAX_VALUE)).toIntArray()).containsExactly(0);
    assertThat(x.get(all().step(Long.MIN_VALUE)).toIntArray()).containsExactly(2);
    assertThat(x.get("1:99999999999999999999").toIntArray()).containsExactly(1, 2);
  }

  @Test
  void anElementIsAReadOnlyCopySoThatSwapsWork() {
    NdArray x = counting(2);
    NdArray first = x.get(0);
    x.at(0).set(x.get(1));
    x.at(1).set(first);
    assertThat(x.toIntArray()).containsExactly(1, 0);
    assertThat(first.shape()).isEqualTo(Shape.of());
    assertThatIllegalStateException().isThrownBy(() -> first.fill(5));
    x.get(0, ellipsis()).fill(5);
    assertThat(x.getLong(0)).isEqualTo(5);
  }

  @Test
  void setBroadcastsAndConverts() {
    NdArray x = Nd.zeros(3, 2, INT32);
    assertThat(x.at(0).set(new double[] {1.9, -2.9})).isSameAs(x);
    x.at("1:").set(List.of(List.of(3), List.of(4)));
    x.at(2, ":1").set(Nd.ones(1, 1, 1));
    assertArray(x, INT32, Shape.of(3, 2), 1, -2, 3, 3, 1, 4);
  }

  @Test
  void aFailedWriteChangesNothing() {
    NdArray x = Nd.ones(2, UINT8);
    assertThatIllegalArgumentException().isThrownBy(() -> x.assign(List.of(2, 256)));
    assertThatIllegalArgumentException().isThrownBy(() -> x.fill(-1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> x.assign(new int[3]))
        .withMessage("assign: shape (3,) does not broadcast to (2,)");
    assertThat(x.toIntArray()).containsExactly(1, 1);
  }

  @Test
  void overlapGivesTheResultOfCopyingFirstAcrossManyGroups() {
    int size = 150 * 150;
    NdArray shifted = counting(size);
    shifted.at("1:").set(shifted.get(":-1"));
    assertThat(shifted.toIntArray())
        .isEqualTo(IntStream.range(0, size).map(i -> Math.max(i - 1, 0)).toArray());

    NdArray reversed = counting(size);
    assertThat(reversed.assign(reversed.flip()).toIntArray())
        .isEqualTo(IntStream.range(0, size).map(i -> size - 1 - i).toArray());

    NdArray square = counting(150, 150);
    assertThat(square.assign(square.transpose()).toIntArray())
        .isEqualTo(IntStream.range(0, size).map(i -> i % 150 * 150 + i / 150).toArray());
  }

  @Test
  void separateColumnsNeedNoTemporary() {
    NdArray x = counting(3, 2);
    long before = x.device().stats().kernelsLaunched();
    x.at(":, 0").set(x.get(":, 1"));
    assertThat(x.device().stats().kernelsLaunched() - before).isEqualTo(1);
    assertThat(x.toIntArray()).containsExactly(1, 1, 3, 3, 5, 5);
  }

  @Test
  void anIndexOutOfRangeIsThrownByItsCall() {
    NdArray x = counting(2, 3);
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> x.get(0, -4))
        .withMessage("get: index -4 is out of range for axis 1 of shape (2, 3)");
    assertThatIndexOutOfBoundsException().isThrownBy(() -> x.at(2));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> x.get(0, 0, 0));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> x.get(1L << 32));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> counting(0).get(0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a", "1.5", "::0", "1:2:3:4", "0,,1", "..., ...", "[0]"})
  void aMalformedIndexIsRefused(String index) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> counting(2, 3).get(index))
        .withMessageStartingWith("get: ");
  }

  @Test
  void anIndexOfAnotherTypeIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> counting(2).get(1.0))
        .withMessageContaining("Double");
  }
}
