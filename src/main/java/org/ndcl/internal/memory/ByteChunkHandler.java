package org.ndcl.internal.memory;

import java.nio.ByteBuffer;

/** Fills or consumes an array's bytes piece by piece, so that its size is not tied to the heap. */
@FunctionalInterface
public interface ByteChunkHandler<E extends Exception> {
  /**
   * Handles the next piece: whole elements in native order, from position 0 to the limit. The
   * buffer may be the array's own memory, so it must not be used after the call.
   */
  void accept(ByteBuffer chunk) throws E;

  /**
   * Handles all the elements at once, where they lie in a {@link HeapArray}'s array. Returns false
   * if they must come in pieces.
   */
  default boolean acceptAll(Object array, int index) {
    return false;
  }
}
