package org.ndcl.internal.ops.random;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.host.JavaData;

/** No array that a test can afford has a tie among random keys, so these are given. */
class ShufflingTest {
  @Test
  void secondKeysSettleTiesAndNothingElse() {
    try (Temporaries owner = new Temporaries()) {
      Tensor order =
          Shuffling.orderOfPairs(
              keys(owner, 5, -2, 5, 9, 5), () -> keys(owner, 3, 8, -1, -7, 2), owner);
      assertThat(ElementReads.flat("order", order, long[].class)).containsExactly(1, 2, 4, 0, 3);
    }
  }

  @Test
  void withoutATieNoSecondKeysAreMade() {
    try (Temporaries owner = new Temporaries()) {
      Tensor order =
          Shuffling.orderOfPairs(
              keys(owner, 5, -2, 9),
              () -> {
                throw new AssertionError();
              },
              owner);
      assertThat(ElementReads.flat("order", order, long[].class)).containsExactly(1, 0, 2);
    }
  }

  private static Tensor keys(Temporaries owner, long... keys) {
    return owner.own(JavaData.load(keys, null, new Options("keys")));
  }
}
