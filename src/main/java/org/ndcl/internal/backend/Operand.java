package org.ndcl.internal.backend;

import org.ndcl.core.DType;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.ByteRange;

/** An array as a primitive sees it. The layout counts elements from the start of the block. */
public record Operand(Block block, DType type, Layout layout) {
  /** From its lowest byte to its highest. */
  public ByteRange span() {
    return ByteRange.ofElements(layout.lowest(), layout.highest(), type.itemSize());
  }
}
