package org.ndcl.internal.backend;

import org.ndcl.core.DType;

/**
 * The instructions that yield the parts of one value. {@code imag} counts only if it is complex.
 */
public record Value(DType type, int real, int imag) {}
