package org.ndcl.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.INT16;
import static org.ndcl.core.DType.INT8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Axes;
import org.ndcl.core.Index;
import org.ndcl.core.Shape;
import org.ndcl.io.Npy;
import org.ndcl.io.Npz;

/** Whole operations on one axis of more than 2^31 elements. They need 8 GiB of memory. */
@Tag("full")
@Tag("large")
@Tag("schedules")
class HugeOperationsTest {
  private static final long EDGE = 1L << 31;
  private static final long LENGTH = EDGE + 1001;
  private static final long MARK = EDGE + 5;

  private final Scope scope = Nd.scope();

  /** Ones, but for -3 just before 2^31 and 7 just after. */
  private final NdArray x = Nd.ones(LENGTH, INT8);

  HugeOperationsTest() {
    x.at(EDGE - 1).set(-3);
    x.at(MARK).set(7);
  }

  @AfterEach
  void release() {
    scope.close();
  }

  @Test
  void reductionsCountEveryElement() {
    assertThat(x.sum().getLong()).isEqualTo(LENGTH - 4 + 6);
    assertThat(x.argmax().getLong()).isEqualTo(MARK);
  }

  @Test
  void aCastOfAReversedViewReachesEveryElement() {
    assertMarked(x.flip().astype(INT16).eval().flip());
  }

  @Test
  void aScanCarriesItsTotalToTheEnd() {
    NdArray totals = Nd.cumulativeSum(x, Axes.ALL, INT16);
    for (long i : new long[] {1L << 30, EDGE - 2, EDGE - 1, EDGE, MARK, LENGTH - 1}) {
      long expected = i + 1 - (i >= EDGE - 1 ? 4 : 0) + (i >= MARK ? 6 : 0);
      assertThat(totals.getLong(i)).as("total %d", i).isEqualTo((short) expected);
    }
  }

  @Test
  void indexArraysAndMasksReachEveryPlace() {
    long[] places = {EDGE - 1, MARK, -1};
    assertThat(Nd.take(x, places).toIntArray()).containsExactly(-3, 7, 1);
    x.at((Object) places).add(10);
    assertThat(Nd.take(x, places).toIntArray()).containsExactly(7, 17, 11);

    NdArray mask = Nd.zeros(LENGTH, BOOL);
    mask.at((Object) places).set(true);
    assertThat(Nd.flatnonzero(mask).toLongArray()).containsExactly(EDGE - 1, MARK, LENGTH - 1);
  }

  @Test
  void aSortMovesElementsAcrossTheEdge() {
    NdArray sorted = Nd.sort(x);
    assertThat(Nd.take(sorted, new long[] {0, 1, EDGE - 1, MARK, -2, -1}).toIntArray())
        .containsExactly(-3, 1, 1, 1, 1, 7);
    assertThat(Nd.searchsorted(sorted, 7).getLong()).isEqualTo(LENGTH - 1);
  }

  @Test
  void joiningAndRepeatingFillTheWholeResult() {
    NdArray joined = Nd.concat(x.get(Index.to(EDGE + 1)), x.get(Index.from(EDGE + 1)));
    assertMarked(joined);
    joined.release();
    NdArray twice = Nd.repeat(x.get(Index.range(EDGE / 2 - 1, EDGE + 1)), 2);
    assertThat(twice.get(Index.from(EDGE - 1)).toIntArray()).containsExactly(1, -3, -3, 1, 1);
  }

  @Test
  void npyKeepsEveryElement(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("x.npy");
    Npy.save(file, x);
    x.release();
    assertMarked(Npy.load(file));
  }

  @Test
  void npzKeepsEveryElement(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("x.npz");
    Npz.save(file, Map.of("x", x));
    x.release();
    assertMarked(Npz.load(file).get("x"));
  }

  private static void assertMarked(NdArray actual) {
    assertThat(actual.shape()).isEqualTo(Shape.of(LENGTH));
    assertThat(actual.get(Index.range(EDGE - 2, MARK + 2)).toIntArray())
        .containsExactly(1, -3, 1, 1, 1, 1, 1, 7, 1);
    assertThat(actual.get(Index.all().step(-65_537)).sum().getLong())
        .isEqualTo((LENGTH - 1) / 65_537 + 1);
  }
}
