package org.ndcl.internal.ir;

/**
 * Marks a function that writes part of a program as one that is made once and refers to no array. A
 * program of such parts is written once, and found again by their identity.
 */
public interface Cacheable {}
