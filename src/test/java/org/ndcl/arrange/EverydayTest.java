package org.ndcl.arrange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.core.DType.UINT64;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Index;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.DefersTinyWork;

/** What a table of recorded calls cannot hold: nested lists, lambdas, aliasing and overloads. */
class EverydayTest {
  private final NdArray x = Nd.arange(6).reshape(2, 3);

  @Test
  void blockJoinsNestedLists() {
    assertThat(Nd.block(List.of(List.of(x, x.get(":, :1")), List.of(Nd.ones(3, INT8), 9))))
        .hasDType(INT64)
        .isEqualTo(new long[][] {{0, 1, 2, 0}, {3, 4, 5, 3}, {1, 1, 1, 9}});
    assertThat(Nd.block(new NdArray[][][] {{{x}}, {{x.flip()}}})).isEqualTo(Nd.stack(x, x.flip()));
    for (Object bad :
        List.of(x, List.of(), List.of(x, List.of(x)), List.of(x, "1"), List.of(x, 1))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Nd.block(bad))
          .withMessageStartingWith("block: ");
    }
  }

  @Test
  void applyAlongAxisPutsEachResultInPlaceOfItsLine() {
    NdArray cube = Nd.arange(24).reshape(2, 3, 4).flip(0);
    assertThat(Nd.applyAlongAxis(line -> line.sum().getLong(), -1, cube)).isEqualTo(cube.sum(2));
    assertThat(Nd.applyAlongAxis(line -> Nd.stack(line, line.flip()), 1, cube))
        .isEqualTo(Nd.stack(List.of(cube, cube.flip(1)), 1));
    assertThat(Nd.applyAlongAxis(line -> line.getLong(0) == 0 ? line : line.divide(2), 1, x))
        .isEqualTo(new double[][] {{0, 1, 2}, {1.5, 2, 2.5}});
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.applyAlongAxis(line -> line.get(line.greater(0)), 1, x))
        .withMessageContaining("line 1 gave (3,)");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.applyAlongAxis(line -> 1, 1, x.get(":0")));
  }

  @Test
  void copiesAreIndependentAndViewsAreNot() {
    for (NdArray copy :
        List.of(
            x.flatten(),
            Nd.delete(x, List.of()),
            Nd.insert(x, List.of(), 0),
            Nd.block(List.of(x)),
            Nd.round(x, 1),
            Nd.select(List.of(x.less(9)), List.of(x)))) {
      assertThat(copy).doesNotShareMemoryWith(x);
      assertThat(copy.toIntArray()).containsExactly(0, 1, 2, 3, 4, 5);
    }
    for (NdArray view :
        List.of(x.rot90(), x.swapaxes(0, 1), x.atleast2d(), Nd.arraySplit(x, 2, 1).get(1))) {
      assertThat(view).sharesMemoryWith(x);
    }
  }

  @Test
  @Tag("full-opencl")
  void ldexpOverflowsForAnUnsignedExponentPastInt64() {
    NdArray exponents = Nd.asarray(new long[] {3, Long.MIN_VALUE, -1}).astype(UINT64);
    assertThat(Nd.ldexp(Nd.ones(3, FLOAT32), exponents).toDoubleArray())
        .containsExactly(8, Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY);
  }

  @Test
  void aBareNumberMeansWhatItDoesInPython() {
    assertThat(Nd.full(2, 3)).isEqualTo(new long[] {3, 3});
    assertThat(Nd.full(2, 0.5f)).hasDType(FLOAT32);
    assertThat(Nd.bincount(x.get(0), 4)).isEqualTo(new long[] {1, 1, 1, 0});
    assertThat(Nd.bincount(x.get(0), null)).hasShape(3);
    assertThat(Nd.append(x, 1)).hasShape(7);
    assertThat(Nd.insert(x, 1, 0)).hasShape(7);
    assertThat(Nd.delete(x, 1)).hasShape(5);
    assertThat(Nd.delete(x, List.of(0, 2), 1)).isEqualTo(new long[][] {{1}, {4}});
    assertThat(Nd.delete(x, Index.from(1), 1)).isEqualTo(new long[][] {{0}, {3}});
    assertThat(Nd.triuIndices(3, 1).get(1)).isEqualTo(new long[] {1, 2, 2});
    assertThat(x.get(Nd.ix(new int[] {1}, List.of(2, 0)))).isEqualTo(new long[][] {{5, 3}});
    assertThat(x.get(Nd.unravelIndex(x.argmax(), x.shape()).toArray()).getLong()).isEqualTo(5);
    assertThat(Nd.unravelIndex(0, Shape.of())).isEmpty();
  }

  @Test
  void writesReadTheirValuesFirstAndRefuseReadOnlyArrays() {
    assertThat(Nd.fillDiagonal(x, x.get("0, ::-1"))).isEqualTo(new long[][] {{2, 1, 2}, {3, 1, 5}});
    NdArray row = Nd.asarray(new long[] {1, 2, 0});
    assertThat(Nd.putAlongAxis(row, row, row)).isEqualTo(new long[] {0, 1, 2});
    NdArray fixed = row.broadcastTo(Shape.of(3, 3));
    assertThatIllegalStateException().isThrownBy(() -> Nd.fillDiagonal(fixed, 0));
    assertThatIllegalStateException().isThrownBy(() -> Nd.putAlongAxis(fixed, fixed, 0));
  }

  @Test
  void roundingIsExactForIntegersAndKeepsWhatWouldOverflow() {
    long large = (1L << 62) + 1;
    assertThat(Nd.asarray(new long[] {large, -15, 25}).round(-1).toLongArray())
        .containsExactly(large - 5, -20, 20);
    assertThat(Nd.asarray(new double[] {1e308, 0}).round(400).toDoubleArray())
        .containsExactly(1e308, 0);
    assertThat(x.round(Integer.MIN_VALUE).toLongArray()).containsOnly(0);
  }

  @Test
  void describeSkipsAndCountsNan() {
    String on = " on " + Device.defaultDevice().id();
    assertThat(Nd.asarray(new float[] {1, Float.NaN, 4}).describe())
        .isEqualTo("FLOAT32 (3,)" + on + ": min 1.0, mean 2.5, max 4.0, NaNs 1");
    assertThat(x.describe()).endsWith(": min 0, mean 2.5, max 5, NaNs 0");
    assertThat(x.less(3).describe()).endsWith(": min False, mean 0.5, max True, NaNs 0");
    assertThat(Nd.full(2, Float.NaN).describe()).endsWith("max nan, NaNs 2");
    assertThat(x.get(":0").describe()).isEqualTo("INT64 (0, 3)" + on + ": empty");
  }

  @Test
  @DefersTinyWork
  void evalComputesEveryArrayOrNone() {
    NdArray sum = x.add(1);
    NdArray released = x.add(2);
    released.release();
    assertThatIllegalStateException().isThrownBy(() -> Nd.eval(sum, released));
    assertThat(sum.explain()).doesNotStartWith("no kernel");
    NdArray product = x.multiply(2);
    Nd.eval(sum, product, sum);
    assertThat(List.of(sum.explain(), product.explain()))
        .allMatch(text -> text.startsWith("no kernel"));
  }
}
