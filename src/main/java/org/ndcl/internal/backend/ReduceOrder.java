package org.ndcl.internal.backend;

import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.ir.Scalar;

/**
 * The order in which Java loops and CPU kernels fold a chunk of an axis. It follows from the shape
 * and the state's types, never from the hardware, so all of them give the same bits.
 *
 * <ol>
 *   <li>Element {@code i} belongs to lane {@code i % lanes}. A block is the next {@code sequence}
 *       elements of every lane.
 *   <li>In each block, each lane starts from the identity and takes in its elements in turn.
 *   <li>The blocks merge pairwise, lane by lane: the first with the second, the third with the
 *       fourth, and so on, until one is left. A last block with no partner waits for a later round.
 *   <li>The upper half of the lanes merges into the lower half, until one lane is left.
 * </ol>
 *
 * <p>The earlier state is always the first argument of a merge. A reducer that {@linkplain
 * Reducer#isExact is exact} may be folded in any order. A GPU keeps only to {@code sequence}.
 *
 * @param longestChunk the most elements that are folded into one state
 * @param lanes a power of two, which is 1 unless the chunk runs {@link #along} memory
 * @param sequence a power of two: the most terms that are added one after another
 */
public record ReduceOrder(int longestChunk, int lanes, int sequence) {
  /**
   * An axis of up to this length along memory is one chunk: a further stage would cost more than
   * sharing it between cores gains.
   */
  public static final int MAX_CHUNK_ALONG = 1 << 16;

  /** The same for an argmin or argmax, whose later stage costs more. */
  public static final int MAX_CHUNK_SEARCHED = 2 * MAX_CHUNK_ALONG;

  /** With more, the partial states of many chunks side by side would leave the L2 cache. */
  public static final int MAX_CHUNK_ACROSS = 256;

  /** The chunks of a longer axis, which cores share out. */
  private static final int SHARED_CHUNK = 1 << 14;

  /** From this length on, even the longest chunks are enough to share out. */
  private static final int MIN_LENGTH_FOR_LONG_CHUNKS = 1 << 19;

  /** A shorter axis does not fill a vector. */
  private static final int MIN_LENGTH_ALONG = 16;

  /** From this distance between a chunk's elements, neighbouring chunks fill a vector. */
  private static final int MIN_STEP_ACROSS = 8;

  /** The lanes usually fill this many bytes, which a kernel keeps in registers. */
  private static final int VECTOR_BYTES = 64;

  // The JIT compiler's vector loops only pay on many lanes, which cost a kernel a twentieth of its
  // speed, and more on short axes. So they serve the long axes of small work, which Java runs.
  private static final int MANY_LANES = 1024;
  private static final int MIN_LENGTH_FOR_MANY_LANES = 1 << 12;
  private static final int MAX_LENGTH_FOR_MANY_LANES = 1 << 17;

  /** The order for an axis whose elements would lie {@code step} apart in a dense array. */
  public static ReduceOrder of(long length, long step, Reducer reducer, int sequence) {
    if (length < MIN_LENGTH_ALONG || step >= MIN_STEP_ACROSS) {
      return new ReduceOrder(MAX_CHUNK_ACROSS, 1, sequence);
    }
    boolean hasManyLanes =
        length >= MIN_LENGTH_FOR_MANY_LANES && length <= MAX_LENGTH_FOR_MANY_LANES;
    return new ReduceOrder(
        longestAlong(length, reducer), hasManyLanes ? MANY_LANES : vectorLanes(reducer), sequence);
  }

  private static int longestAlong(long length, Reducer reducer) {
    if (length <= MAX_CHUNK_ALONG) {
      return MAX_CHUNK_ALONG;
    }
    if (!reducer.isExact()) {
      return SHARED_CHUNK;
    }
    if (reducer.goal() != null && length <= MAX_CHUNK_SEARCHED) {
      return MAX_CHUNK_SEARCHED;
    }
    // A search starts afresh in each chunk, and is quickest once it has seen many elements.
    return length < MIN_LENGTH_FOR_LONG_CHUNKS ? 2 * SHARED_CHUNK : MAX_CHUNK_ALONG;
  }

  /** The lanes of one vector of a reducer's states: 8 or 16. */
  public static int vectorLanes(Reducer reducer) {
    int widest = Float.BYTES;
    for (Scalar value : reducer.identity()) {
      widest = Math.max(widest, value.type().itemSize());
    }
    return VECTOR_BYTES / widest;
  }

  /** Whether a reducer gives the same bits when its values are part of a wider state. */
  public static boolean isKept(Reducer part, Reducer whole) {
    return part.isExact() || vectorLanes(part) == vectorLanes(whole);
  }

  /** Whether a chunk's elements lie closer together than neighbouring chunks do. */
  public boolean along() {
    return lanes > 1;
  }
}
