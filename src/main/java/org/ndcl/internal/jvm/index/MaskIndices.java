package org.ndcl.internal.jvm.index;

import org.ndcl.core.Shape;
import org.ndcl.internal.layout.Layout;

/** The offsets, from a layout's first element, of those that a mask of its shape selects. */
public final class MaskIndices extends Indices {
  final MaskBits bits;
  private final Lines lines;

  public MaskIndices(MaskBits bits, Layout layout) {
    this(bits, new Lines(layout));
  }

  private MaskIndices(MaskBits bits, Lines lines) {
    super(Shape.of(bits.count()), UNCHECKED, lines.isOne() ? lines.step : 1);
    this.bits = bits;
    this.lines = lines;
  }

  /** The mean length of a stretch of indices that are one stride apart, or 0 if none is known. */
  long meanRun() {
    return lines.isOne() && count > 0 ? count / bits.runs() : 0;
  }

  @Override
  void read(long first, int count, Batch batch) {
    bits.list(first, count, batch.indices);
    if (!lines.isOne()) {
      lines.toOffsets(batch.indices, count);
    }
  }
}
