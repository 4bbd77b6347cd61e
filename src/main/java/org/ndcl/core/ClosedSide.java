package org.ndcl.core;

/** Which of its two edges a bin includes. */
public enum ClosedSide {
  /** The lower one: NumPy's {@code right=False}. */
  LEFT,
  /** The upper one: NumPy's {@code right=True}. */
  RIGHT
}
