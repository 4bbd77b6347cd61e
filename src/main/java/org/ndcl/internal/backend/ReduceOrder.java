package org.ndcl.internal.backend;

/**
 * What a backend needs to know to choose how long a reduction's chunks are, and in which order to
 * fold one.
 *
 * @param along whether a chunk's elements lie closer together than neighbouring chunks do
 * @param sequence the most terms that may be added one after another; all other additions are
 *     pairwise
 */
public record ReduceOrder(boolean along, int sequence) {}
