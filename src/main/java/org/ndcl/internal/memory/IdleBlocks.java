package org.ndcl.internal.memory;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.UsmType;

/** The pool's free blocks, by size class. The pool's lock guards it. */
final class IdleBlocks {
  record SizeClass(long bytes, UsmType usmType) {}

  /** A driver slows with the number of its allocations, however small they are. */
  private static final int MAX_BLOCKS = 1 << 14;

  /**
   * In order of last use, so that eviction starts with the sizes that the program has stopped
   * using.
   */
  private final Map<SizeClass, Deque<Block>> classes = new LinkedHashMap<>(16, 0.75f, true);

  private long bytes;
  private int count;

  long bytes() {
    return bytes;
  }

  void add(Block block, SizeClass sizeClass) {
    classes.computeIfAbsent(sizeClass, unused -> new ArrayDeque<>()).push(block);
    bytes += sizeClass.bytes();
    count++;
  }

  /** The newest block of a class, which is the likeliest to be in a cache. */
  @Nullable Block take(SizeClass sizeClass) {
    Deque<Block> blocks = classes.get(sizeClass);
    return blocks == null ? null : pop(sizeClass, blocks);
  }

  List<Block> evictDownTo(long limit) {
    List<Block> evicted = new ArrayList<>();
    while (bytes > limit || count > MAX_BLOCKS) {
      Map.Entry<SizeClass, Deque<Block>> stalest = classes.entrySet().iterator().next();
      evicted.add(pop(stalest.getKey(), stalest.getValue()));
    }
    return evicted;
  }

  private Block pop(SizeClass sizeClass, Deque<Block> blocks) {
    Block block = blocks.pop();
    if (blocks.isEmpty()) {
      classes.remove(sizeClass);
    }
    bytes -= sizeClass.bytes();
    count--;
    return block;
  }
}
