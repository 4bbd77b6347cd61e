package org.ndcl.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.core.DType.INT8;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Mapping;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Index;
import org.ndcl.core.UsmType;
import org.ndcl.support.Samples;

@Tag("full")
@Tag("large")
@Tag("schedules")
class HugeArrayTest {
  private static final long ROWS = (1L << 21) + 1;
  private static final int COLUMNS = 1025;

  @Test
  void positionsPastTwoToTheThirtyFirstAreExact() {
    try (Scope scope = Nd.scope()) {
      NdArray row = Samples.counting(COLUMNS).astype(INT8);
      NdArray x = Nd.empty(ROWS, COLUMNS, INT8, UsmType.SHARED).assign(row);
      x.at(-1, -1).set(77);
      NdArray flat = x.reshape(-1);

      assertThat(x.get(-2).toByteArray()).isEqualTo(row.toByteArray());
      assertThat(x.get("::262144, -1").toIntArray()).containsExactly(0, 0, 0, 0, 0, 0, 0, 0, 77);
      for (long boundary : new long[] {1L << 30, 1L << 31}) {
        NdArray around = flat.get(Index.range(boundary - 2, boundary + 2));
        byte[] expected = new byte[4];
        for (int i = 0; i < expected.length; i++) {
          expected[i] = (byte) ((boundary - 2 + i) % COLUMNS);
        }
        assertThat(around.toByteArray()).isEqualTo(expected);
        assertThat(around.copy().toByteArray()).isEqualTo(expected);
      }
      assertThatIllegalArgumentException().isThrownBy(x::map).withMessageContaining("2 GiB");
      try (Mapping lastRow = x.get(-1).map()) {
        assertThat(lastRow.buffer().get(COLUMNS - 1)).isEqualTo((byte) 77);
      }
    }
  }
}
