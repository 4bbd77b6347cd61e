package org.ndcl.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.core.UsmType.SHARED;
import static org.ndcl.support.Samples.POOLED;
import static org.ndcl.support.Samples.counting;

import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Mapping;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;

@Tag("transfers")
class MappingTest {
  @ParameterizedTest
  @EnumSource(names = {"SHARED", "HOST"})
  void theHostAndTheDeviceSeeEachOthersWrites(UsmType usmType) {
    NdArray x = Nd.ones(4, INT32, usmType);
    try (Mapping host = x.map()) {
      assertThat(host.buffer().order()).isEqualTo(ByteOrder.nativeOrder());
      IntBuffer elements = host.buffer().asIntBuffer();
      assertThat(elements.remaining()).isEqualTo(4);
      assertThat(elements.get(3)).isEqualTo(1);
      elements.put(0, 5);
      NdArray snapshot = x.copy();
      x.at(1).set(6);
      assertThat(elements.get(1)).isEqualTo(6);
      elements.put(2, 7);
      assertThat(x.getLong(2)).isEqualTo(7);
      elements.put(3, 8);
      assertThat(snapshot.toIntArray()).containsExactly(5, 1, 1, 1);
    }
    assertThat(x.toIntArray()).containsExactly(5, 6, 7, 8);
  }

  @Test
  void mappingsOfViewsShowTheirOwnMemoryAndMayOverlap() {
    NdArray x = counting(Shape.of(3, 2), SHARED);
    try (Mapping whole = x.transpose().map();
        Mapping row = x.get(1).map()) {
      assertThat(row.buffer().capacity()).isEqualTo(2 * Integer.BYTES);
      row.buffer().putInt(0, -1);
      assertThat(whole.buffer().asIntBuffer().get(2)).isEqualTo(-1);
    }
    assertThat(x.getLong(1, 0)).isEqualTo(-1);
  }

  @Test
  @Tag("threads")
  void aWriteToOneRowLeavesWhatTheHostIsWritingInAnother() {
    NdArray x = Nd.zeros(2, 500, INT32, SHARED);
    try (Mapping host = x.map()) {
      IntBuffer elements = host.buffer().asIntBuffer();
      CompletableFuture<Void> fills =
          CompletableFuture.runAsync(() -> IntStream.range(0, 100).forEach(x.get(1)::fill));
      int written = 0;
      for (; !fills.isDone(); written++) {
        elements.put(0, elements.get(0) + 1);
        Thread.yield();
      }
      fills.join();
      assertThat(x.getLong(0, 0)).isEqualTo(written);
      assertThat(elements.get(999)).isEqualTo(99);
    }
  }

  @Test
  void emptyAndReadOnlyArraysMap() {
    try (Mapping empty = Nd.zeros(0, SHARED).map();
        Mapping element = counting(Shape.of(3), SHARED).get(2).map()) {
      assertThat(empty.buffer().capacity()).isZero();
      assertThat(element.buffer().isReadOnly()).isTrue();
      assertThat(element.buffer().getInt(0)).isEqualTo(2);
    }
  }

  @Test
  void aStaleBufferNeverReachesAnotherArray() throws InterruptedException {
    NdArray x = Nd.ones(POOLED, INT32, SHARED);
    Mapping host = x.map();
    IntBuffer stale = host.buffer().slice().order(ByteOrder.nativeOrder()).asIntBuffer();
    host.close();
    host.close();
    x.release();
    assertThatIllegalStateException().isThrownBy(host::buffer);
    System.gc();
    Thread.sleep(100);

    NdArray next = Nd.zeros(POOLED, INT32, SHARED).eval();
    assertThat(stale.get(0)).isEqualTo(1);
    stale.put(0, 9);
    assertThat(next.getLong(0)).isZero();
  }

  @Test
  void whatCannotBeOpenedSaysWhy() {
    assertThatIllegalArgumentException()
        .isThrownBy(Nd.zeros(2)::map)
        .withMessageContaining("UsmType.SHARED");
    assertThatIllegalArgumentException()
        .isThrownBy(Nd.zeros(4, SHARED).get("::2")::map)
        .withMessageContaining("strides [2]");
  }
}
