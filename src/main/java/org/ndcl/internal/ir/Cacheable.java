package org.ndcl.internal.ir;

/**
 * Marks a singleton formula that captures no array, so that its identity can be a cache key. A
 * program made only of such formulas is built once.
 */
public interface Cacheable {}
