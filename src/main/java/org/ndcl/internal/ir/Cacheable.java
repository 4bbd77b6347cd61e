package org.ndcl.internal.ir;

/**
 * Marks a long-lived object that never changes and holds no array, so that it can be part of the
 * key of a {@link ProgramCache}. A lambda that captures only such objects and {@linkplain Closures
 * plain values} needs no mark.
 */
public interface Cacheable {}
