package org.ndcl.core;

/** What a quantile is when it falls between two elements. */
public enum QuantileMethod {
  /** The point on the line between them. */
  LINEAR,
  /** The smaller one. */
  LOWER,
  /** The larger one. */
  HIGHER,
  /** The nearer one, or at a tie the one whose rank is even. */
  NEAREST,
  /** Their mean. */
  MIDPOINT
}
