package org.ndcl.core;

/** How much of the QR decomposition of an {@code m} by {@code n} matrix is wanted. */
public enum QrMode {
  /** {@code Q} has {@code min(m, n)} columns. */
  REDUCED,
  /** {@code Q} is square. */
  COMPLETE
}
