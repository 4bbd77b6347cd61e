package org.ndcl.internal.lazy;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.core.DType;
import org.ndcl.core.UsmType;
import org.ndcl.internal.jvm.JvmBackend;

@Tag("host")
class StorageTest {
  @Test
  void billionsOfViewsThatNobodyReleasesLeaveItAlive() {
    Storage storage = new Storage(JvmBackend.INSTANCE, UsmType.HOST, DType.INT8, 1);
    long views = (1L << 32) - 2;
    // Making them one by one would take minutes.
    storage.dropReferences(-views);
    assertThat(storage.tryAddReference()).isTrue();
    storage.dropReferences(views + 2);
    assertThat(storage.tryAddReference()).isFalse();
  }
}
