package org.ndcl.internal.opencl.direct;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.HeapArray;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.memory.NativeMemory;

/**
 * The memory that a plan touches. A kernel cannot reach the Java heap, so the spans that lie there
 * are <em>staged</em>: copied to native memory before it runs, and back if it writes them. A span
 * goes back with its gaps, which is safe since a writer holds the lock of the whole array.
 */
public final class Footprint {
  /** What a plan does with a span. */
  public enum Use {
    READS,
    /** Writes all of it, and reads none. */
    FILLS,
    UPDATES
  }

  /** A kernel may load the whole vector in which a span starts or ends. */
  private static final int MARGIN = NativeMemory.ALIGNMENT;

  private final List<Span> spans = new ArrayList<>(4);
  private final List<Block> offHeap = new ArrayList<>(4);
  private long touchedBytes;
  private boolean needsLittleStack;

  /** Adds the bytes from {@code start} up to {@code end}, of which so many are touched. */
  public void add(Block block, long start, long end, long touched, Use use) {
    touchedBytes += Math.min(touched, end - start);
    addUnused(block);
    if (block instanceof HeapArray array) {
      spans.get(indexOf(array)).add(start, end, use);
    }
  }

  /** Adds a block that a kernel is given, and may not touch. */
  public void addUnused(Block block) {
    if (!(block instanceof HeapArray array)) {
      offHeap.add(block);
    } else if (indexOf(array) < 0) {
      spans.add(new Span(array));
    }
  }

  /** Notes that the kernels fit in the 80 KiB of stack that the JVM keeps for any native call. */
  public void noteLittleStack() {
    needsLittleStack = true;
  }

  public boolean needsLittleStack() {
    return needsLittleStack;
  }

  public boolean isAddressable() {
    for (int i = 0; i < offHeap.size(); i++) {
      if (!offHeap.get(i).isAddressable()) {
        return false;
      }
    }
    return true;
  }

  public void awaitQueuedWork() {
    for (int i = 0; i < offHeap.size(); i++) {
      offHeap.get(i).awaitQueuedWork();
    }
  }

  public boolean isPartlyOnHeap() {
    return !spans.isEmpty();
  }

  public boolean isAllOnHeap() {
    return offHeap.isEmpty();
  }

  public long touchedBytes() {
    return touchedBytes;
  }

  /** The bytes that staging copies, in both directions together. */
  public long copiedBytes() {
    long bytes = 0;
    for (int i = 0; i < spans.size(); i++) {
      Span span = spans.get(i);
      bytes += span.isRead ? span.end - span.start : 0;
      bytes += Math.max(span.writtenEnd - span.writtenStart, 0);
    }
    return bytes;
  }

  /**
   * Gives each span a place in native memory, as aligned as a buffer would be, and returns the
   * bytes that this takes.
   */
  public long layOut() {
    long next = MARGIN;
    for (int i = 0; i < spans.size(); i++) {
      Span span = spans.get(i);
      if (span.start < span.end) {
        span.origin = next - (span.start & -MARGIN);
        next = ((span.origin + span.end) & -MARGIN) + 2 * MARGIN;
      }
    }
    return next;
  }

  /** The place of the array's first byte, which is negative if its span starts far in. */
  public long originOf(HeapArray array) {
    int index = indexOf(array);
    if (index < 0) {
      throw new IllegalStateException("a kernel uses heap memory that its plan does not list");
    }
    return spans.get(index).origin;
  }

  public void copyIn(HostBytes staging) {
    for (int i = 0; i < spans.size(); i++) {
      Span span = spans.get(i);
      if (span.isRead) {
        span.array.copyTo(span.start, staging, span.origin + span.start, span.end - span.start);
      }
    }
  }

  public void copyBack(HostBytes staging) {
    for (int i = 0; i < spans.size(); i++) {
      Span span = spans.get(i);
      long start = span.writtenStart;
      if (start < span.writtenEnd) {
        staging.copyTo(span.origin + start, span.array, start, span.writtenEnd - start);
      }
    }
  }

  private int indexOf(HeapArray array) {
    int index = spans.size() - 1;
    while (index >= 0 && spans.get(index).array != array) {
      index--;
    }
    return index;
  }

  /** All that the plan touches of one array. */
  private static final class Span {
    final HeapArray array;
    long start = Long.MAX_VALUE;
    long end;
    long writtenStart = Long.MAX_VALUE;
    long writtenEnd;
    boolean isRead;
    long origin;

    Span(HeapArray array) {
      this.array = array;
    }

    void add(long from, long to, Use use) {
      // Two parts may have a gap between them.
      isRead |= use != Use.FILLS || start < end;
      start = Math.min(start, from);
      end = Math.max(end, to);
      if (use != Use.READS) {
        writtenStart = Math.min(writtenStart, from);
        writtenEnd = Math.max(writtenEnd, to);
      }
    }
  }
}
