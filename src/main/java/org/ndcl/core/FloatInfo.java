package org.ndcl.core;

/**
 * The limits of a floating-point type, from {@code Nd.finfo}.
 *
 * @param bits the size of a number in bits
 * @param eps the gap between 1 and the next larger number
 * @param max the largest finite number
 * @param min the most negative finite number
 * @param smallestNormal the smallest positive number that has full precision
 * @param dtype the real type that is described
 */
public record FloatInfo(
    int bits, double eps, double max, double min, double smallestNormal, DType dtype) {}
