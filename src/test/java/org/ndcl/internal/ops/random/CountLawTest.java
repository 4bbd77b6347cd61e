package org.ndcl.internal.ops.random;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("host")
class CountLawTest {
  /** No sample could show errors this small, so the series is held to the exact recurrence. */
  @Test
  void stirlingsSeriesGivesTheRatiosOfTheProbabilities() {
    for (CountLaw law :
        List.of(
            CountLaw.poisson(65_537.25),
            CountLaw.binomial(262_200, 0.5),
            CountLaw.binomial(1L << 62, 1 - 0x1p-45))) {
      int reach = (int) (10.5 * law.deviation());
      double sum = law.logWeight(-reach);
      for (int distance = -reach; distance < reach; distance++) {
        sum += Math.log(law.ratio().applyAsDouble(law.base() + distance));
        assertThat(law.logWeight(distance + 1)).isCloseTo(sum, within(1e-10));
      }
    }
  }
}
