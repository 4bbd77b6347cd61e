package org.ndcl.internal.backend;

/**
 * Fourier transforms along the middle of three axes. The operands have one precision, and at most
 * one of them is real.
 *
 * @param input the first points of each transform; the others are zero. If the output is real, they
 *     come from the first half of a Hermitian sequence, and the second half mirrors them.
 * @param output new memory for the first points of each result
 * @param length the number of points of a transform
 * @param inverse whether the exponent is positive
 * @param scale a factor for the results
 */
public record FftPlan(Operand input, Operand output, long length, boolean inverse, double scale) {}
