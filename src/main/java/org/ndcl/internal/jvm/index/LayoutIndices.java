package org.ndcl.internal.jvm.index;

import org.ndcl.internal.layout.Layout;

/** The offsets of all of a layout's elements from its first. */
public final class LayoutIndices extends Indices {
  private final Lines lines;

  public LayoutIndices(Layout layout) {
    super(layout.shape(), UNCHECKED, 1);
    this.lines = new Lines(layout);
  }

  @Override
  void read(long first, int count, Batch batch) {
    long[] numbers = batch.indices;
    for (int i = 0; i < count; i++) {
      numbers[i] = first + i;
    }
    lines.toOffsets(numbers, count);
  }
}
