package org.ndcl.internal.format;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.ndcl.NdArray;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.text.Quoted;

/**
 * Collects the arrays of one file within the heap's limit, and frees them unless they are taken.
 */
public final class NamedArrays implements AutoCloseable {
  private final Map<String, NdArray> arrays = new LinkedHashMap<>();
  private long heapBytes;
  private boolean isTaken;

  /** Checks an entry of a map that is to be saved, before anything is written. */
  public static void requireSavable(String function, @Nullable String name, @Nullable NdArray x) {
    if (name == null || x == null) {
      String what = name == null ? "a name" : "the array " + Quoted.text(name);
      throw new IllegalArgumentException(function + ": " + what + " is null; leave it out");
    }
    ArrayAccess.get().tensorOf(x).requireLive();
  }

  public boolean has(String name) {
    return arrays.containsKey(name);
  }

  public void add(String name, NdArray x) throws IOException {
    arrays.put(name, x);
    heapBytes += ArrayAccess.get().tensorOf(x).isOnHeap() ? x.size() * x.dtype().itemSize() : 0;
    HeapBudget.ARCHIVE_SMALL_ARRAYS.require(heapBytes, "the small arrays up to this one");
  }

  /** The arrays in the order in which they were added. */
  public Map<String, NdArray> take() {
    isTaken = true;
    return arrays;
  }

  @Override
  public void close() {
    if (!isTaken) {
      arrays.values().forEach(NdArray::release);
    }
  }
}
