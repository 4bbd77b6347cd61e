package org.ndcl.internal.jvm.interpreter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;

/** However the loops cut a chunk into slices, they must add it by the same tree. */
@Tag("host")
class TileReducerTest {
  @ParameterizedTest
  @CsvSource({
    "1,1",
    "3,1",
    "300,1",
    "1025,1",
    "7169,1",
    "3,2000",
    "37,1",
    "37,200",
    "95,50",
    "96,50",
    "255,9",
    "255,40",
    "256,1100"
  })
  void sumsArePairwiseInEveryLayout(int length, int sums) {
    double[][] rows = new double[sums][];
    double[][] columns = new double[length][sums];
    double[] expected = new double[sums];
    Random random = new Random(length);
    for (int i = 0; i < sums; i++) {
      rows[i] = random.doubles(length, -1, 1).toArray();
      expected[i] = pairwise(rows[i], 0, 1);
      for (int k = 0; k < length; k++) {
        columns[k][i] = rows[i][k];
      }
    }

    NdArray along = Nd.asarray(rows).sum(1);
    NdArray across = Nd.asarray(columns).sum(0);

    assertThat(along.toDoubleArray()).containsExactly(expected);
    assertThat(across.toDoubleArray()).containsExactly(expected);
  }

  private static double pairwise(double[] values, int first, int step) {
    return first + step >= values.length
        ? values[first]
        : pairwise(values, first, 2 * step) + pairwise(values, first + step, 2 * step);
  }
}
