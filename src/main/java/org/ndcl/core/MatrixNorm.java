package org.ndcl.core;

/** The norms of a matrix that have a name instead of a number. */
public enum MatrixNorm {
  /** Frobenius's: the root of the sum of the elements' squared magnitudes. */
  FRO,
  /** The nuclear norm: the sum of the singular values. */
  NUC
}
