package org.ndcl.internal.memory;

/** The bytes of a block from {@code start} up to {@code end}; none if the end is not greater. */
public record ByteRange(long start, long end) {
  public static ByteRange ofElements(long lowest, long highest, int itemSize) {
    return new ByteRange(lowest * itemSize, (highest + 1) * itemSize);
  }

  public ByteRange intersect(ByteRange other) {
    return new ByteRange(Math.max(start, other.start), Math.min(end, other.end));
  }
}
