package org.ndcl.internal.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.core.DType;
import org.ndcl.internal.memory.Memory;

@Tag("host")
class HeapBlocksTest {
  private static final int BYTES = 12_347;

  @Test
  void aBlockIsUsedAgainOnlyOnceItsLastHolderHasLeft() {
    Memory first = HeapBlocks.allocate(DType.INT8, BYTES);
    assertThat(first.tryRetain()).isTrue();

    first.close();
    Memory whileHeld = HeapBlocks.allocate(DType.INT8, BYTES);
    first.close();
    Memory longer = HeapBlocks.allocate(DType.INT8, BYTES + 1);
    Memory afterwards = HeapBlocks.allocate(DType.INT8, BYTES);

    assertThat(whileHeld.block()).isNotSameAs(first.block());
    assertThat(longer.block()).isNotSameAs(first.block());
    assertThat(afterwards.block()).isSameAs(first.block());
    assertThat(first.tryRetain()).isFalse();
  }
}
