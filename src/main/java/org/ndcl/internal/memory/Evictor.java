package org.ndcl.internal.memory;

/**
 * Frees memory that a garbage collection cannot, by computing the results that keep it reachable. A
 * {@link MemoryPool} calls it from inside an allocation, just after a collection, on one thread at
 * a time. It waits for no array's lock, since the allocating thread may hold some.
 */
public interface Evictor {
  /**
   * Returns whether it made anything unreachable. It may allocate what the pool has free.
   *
   * @param isFull whether its first results may also take memory outside the pool, which the memory
   *     that they free then makes up for
   */
  boolean evict(boolean isFull);

  /**
   * How much less memory would be in use if every result had been computed at its call. After
   * {@link #evict}, that is what calls under way keep it from freeing.
   */
  long surplusBytes();
}
