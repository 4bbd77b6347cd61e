package org.ndcl.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.support.ForkedJvm;

/** A scope that stays open for a long loop must not remember each view that the loop made. */
@Tag("host")
class LongScopeTest {
  @Test
  void scopesThatTakeTurnsOnOneArrayFitASmallHeap() {
    assertThat(ForkedJvm.run(Turns.class, List.of("-Xmx24m"))).contains("sum 6.0");
  }

  static final class Turns {
    private Turns() {}

    public static void main(String[] args) {
      NdArray shared = Nd.ones(2, 3);
      NdArray kept = null;
      try (Scope outer = Nd.scope()) {
        for (int i = 0; i < 1_000_000; i++) {
          NdArray row = shared.get(i % 2);
          try (Scope inner = Nd.scope()) {
            kept = inner.keep(row.flip());
          }
        }
        assertThat(kept.size()).isEqualTo(3);
      }
      assertThatIllegalStateException().isThrownBy(kept::size);
      System.out.println("sum " + shared.sum().getDouble());
    }
  }
}
