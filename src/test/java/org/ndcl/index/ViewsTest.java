package org.ndcl.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.support.Fixtures.ints;
import static org.ndcl.support.Fixtures.longs;
import static org.ndcl.support.Samples.assertArray;
import static org.ndcl.support.Samples.counting;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Copy;
import org.ndcl.core.DeviceStats;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.support.Fixtures;

class ViewsTest {
  @Test
  void slicesAndReshapesMatchNumPy() {
    for (String[] row : Fixtures.rows("views.txt")) {
      String name = String.join("|", row);
      NdArray base = counting(longs(row[0]));
      NdArray view = base.get(row[1]).permuteDims(ints(row[2]));
      assertThat(view.shape().toArray()).as(name).isEqualTo(longs(row[3]));
      assertThat(view.isContiguous(Order.C) + " " + view.isContiguous(Order.F))
          .as(name)
          .isEqualToIgnoringCase(row[4]);
      NdArray reshaped = view.reshape(Shape.of(longs(row[6])), Order.valueOf(row[7]));
      assertThat(reshaped.toIntArray()).as(name).isEqualTo(ints(row[9]));
      if (view.size() > 0) {
        assertThat(usedStrides(view, Nd.emptyLike(view).strides()))
            .as(name)
            .isEqualTo(usedStrides(view, longs(row[5])));
        base.fill(-1);
        assertThat(reshaped.toIntArray()[0] == -1).as(name).isEqualTo(row[8].equals("True"));
      }
    }
  }

  /** The stride of an axis of length 1 never moves anything. */
  private static long[] usedStrides(NdArray x, long[] strides) {
    return IntStream.range(0, x.ndim())
        .filter(axis -> x.shape(axis) > 1)
        .mapToLong(axis -> strides[axis])
        .toArray();
  }

  @Test
  void aViewAllocatesAndRunsNothing() {
    NdArray x = counting(2, 1, 6).eval();
    DeviceStats before = x.device().stats();
    List<NdArray> views =
        List.of(
            x.reshape(3, -1),
            x.squeeze(),
            x.expandDims(0),
            x.transpose(),
            x.matrixTranspose(),
            x.moveaxis(0, -1),
            x.flip(),
            x.broadcastTo(Shape.of(2, 5, 6)),
            x.ravel(),
            x.get(1));
    assertThat(x.device().stats().kernelsLaunched()).isEqualTo(before.kernelsLaunched());
    x.fill(7);
    views.forEach(view -> assertThat(view.toIntArray()).containsOnly(7));
  }

  @Test
  void axesMoveAsInNumPy() {
    NdArray x = Nd.empty(2, 1, 4, 1);
    assertThat(Nd.squeeze(x).shape()).isEqualTo(Shape.of(2, 4));
    assertThat(Nd.squeeze(x, -1).shape()).isEqualTo(Shape.of(2, 1, 4));
    assertThat(Nd.expandDims(x, 0, -1).shape()).isEqualTo(Shape.of(1, 2, 1, 4, 1, 1));
    NdArray y = Nd.empty(2, 3, 4, 5);
    assertThat(Nd.moveaxis(y, 0, -1).shape()).isEqualTo(Shape.of(3, 4, 5, 2));
    assertThat(Nd.moveaxis(y, new int[] {0, 1}, new int[] {-1, 1}).shape())
        .isEqualTo(Shape.of(4, 3, 5, 2));
    assertThat(Nd.matrixTranspose(y).shape()).isEqualTo(Shape.of(2, 3, 5, 4));
    assertThat(Nd.transpose(y, 1, 0, -1, 2).strides()).containsExactly(20, 60, 1, 5);
    assertArray(Nd.flip(counting(2, 2)), INT32, Shape.of(2, 2), 3, 2, 1, 0);
    assertArray(Nd.flip(counting(2, 2), -1), INT32, Shape.of(2, 2), 1, 0, 3, 2);
  }

  @Test
  void ravelIsContiguousAndAViewOnlyIfItsInputIs() {
    NdArray x = counting(2, 3);
    assertThat(x.ravel(Order.F).toIntArray()).containsExactly(0, 3, 1, 4, 2, 5);
    assertThat(counting(3).broadcastTo(Shape.of(2, 3)).ravel(Order.K).toIntArray())
        .containsExactly(0, 1, 2, 0, 1, 2);
    NdArray memoryOrder = x.transpose().ravel(Order.K);
    NdArray strided = x.get(":, 0").ravel();
    assertThat(memoryOrder.toIntArray()).containsExactly(0, 1, 2, 3, 4, 5);
    x.fill(9);
    assertThat(memoryOrder.toIntArray()).containsOnly(9);
    assertThat(strided.toIntArray()).containsExactly(0, 3);
  }

  @Test
  void reshapeCopiesOnlyAsAllowed() {
    NdArray x = counting(2, 3);
    x.reshape(Shape.of(6), Copy.ALWAYS).fill(9);
    assertThat(x.getLong(0, 0)).isZero();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> x.transpose().reshape(Shape.of(6), Copy.NEVER))
        .withMessageContainingAll("(3, 2)", "[1, 3]", "(6,)");
  }

  @Test
  void zeroDimensionalAndEmptyArraysHaveViews() {
    NdArray scalar = Nd.asarray(5);
    assertArray(scalar.flip().transpose().squeeze().reshape(), INT32, Shape.of(), 5);
    assertArray(scalar.expandDims(0).ravel(), INT32, Shape.of(1), 5);
    assertArray(scalar.broadcastTo(Shape.of(0, 2)), INT32, Shape.of(0, 2));
    assertArray(counting(0, 4).flip().reshape(2, -1, 2).ravel(), INT32, Shape.of(0));
  }

  @Test
  void aHugeBroadcastCostsNothing() {
    NdArray huge = counting(3).broadcastTo(Shape.of(1L << 40, 3));
    assertThat(huge.size()).isEqualTo(3L << 40);
    assertThat(huge.getLong((1L << 40) - 1, 2)).isEqualTo(2);
    assertThat(huge.toString()).startsWith("[[0 1 2]").contains("...");
    assertThatIllegalArgumentException().isThrownBy(huge::toIntArray);
  }

  @Test
  void mistakesNameTheirValues() {
    NdArray x = counting(2, 3);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> x.reshape(4, 2))
        .withMessageContainingAll("reshape", "(2, 3)", "(4, 2)");
    assertThatIllegalArgumentException().isThrownBy(() -> x.reshape(-1, -1));
    assertThatIllegalArgumentException().isThrownBy(() -> x.reshape(-1, 4));
    assertThatIllegalArgumentException().isThrownBy(() -> counting(0, 3).reshape(0, -1));
    assertThatIllegalArgumentException().isThrownBy(() -> x.squeeze(0));
    assertThatIllegalArgumentException().isThrownBy(() -> x.expandDims());
    assertThatIllegalArgumentException().isThrownBy(() -> x.permuteDims(0));
    assertThatIllegalArgumentException().isThrownBy(() -> x.permuteDims(0, -2));
    assertThatIllegalArgumentException().isThrownBy(() -> x.get(0).matrixTranspose());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> x.broadcastTo(Shape.of(3, 3)))
        .withMessage("broadcastTo: shape (2, 3) does not broadcast to (3, 3)");
    assertThatIllegalArgumentException().isThrownBy(() -> x.get(":1").broadcastTo(Shape.of(3)));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> x.flip(2));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> x.moveaxis(0, -3));
  }
}
