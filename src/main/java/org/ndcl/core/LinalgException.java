package org.ndcl.core;

/**
 * A matrix is singular, not positive definite or not finite, or an iterative method does not
 * converge.
 */
public final class LinalgException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /**
   * Makes the exception.
   *
   * @param message the function, and what went wrong
   */
  public LinalgException(String message) {
    super(message);
  }
}
