package org.ndcl.internal.memory;

/**
 * Frees memory that a garbage collection cannot, by computing the results that keep it reachable. A
 * {@link MemoryPool} calls it from inside an allocation, on one thread at a time.
 */
public interface Evictor {
  /** The number of arrays that it watches. While that does not grow, there is nothing new to do. */
  int watchedArrays();

  /**
   * Runs just after a collection, and returns whether it made anything unreachable. It may
   * allocate. It waits for no array's lock, since the allocating thread may hold some.
   */
  boolean evict();
}
