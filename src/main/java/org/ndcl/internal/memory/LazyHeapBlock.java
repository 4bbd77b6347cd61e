package org.ndcl.internal.memory;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;

/**
 * A {@link HeapArray} that is made when Java first touches it. Until then it has no values, so a
 * tiny result that a GPU turns out to compute moves there without a transfer.
 */
public final class LazyHeapBlock implements Block {
  private final DType type;
  private final int elements;
  private @Nullable HeapArray array;

  public LazyHeapBlock(DType type, int elements) {
    this.type = type;
    this.elements = elements;
  }

  public synchronized boolean isUntouched() {
    return array == null;
  }

  @Override
  public boolean isAddressable() {
    return true;
  }

  @Override
  public synchronized HeapArray awaitBytes() {
    if (array == null) {
      array = HeapArray.of(type, elements);
    }
    return array;
  }

  @Override
  public long openForHost(ByteRange range) {
    return awaitBytes().openForHost(range);
  }

  @Override
  public void closeForHost(ByteRange range) {}

  @Override
  public void free(Runnable afterwards) {
    afterwards.run();
  }
}
