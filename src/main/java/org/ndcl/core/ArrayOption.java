package org.ndcl.core;

/**
 * A keyword argument of a function that makes an array: a {@link DType}, an {@link Order}, a {@link
 * UsmType}, a {@link Copy}, a {@code Device}, or the result of {@code Nd.like}.
 *
 * <p>Options come last, in any order. Two of one kind, one that the function has no use for, or an
 * implementation from outside ndcl is an {@link IllegalArgumentException}.
 */
public interface ArrayOption {}
