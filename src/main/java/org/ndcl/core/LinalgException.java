package org.ndcl.core;

/** A matrix is singular or not positive definite, or a decomposition of it cannot be found. */
public final class LinalgException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /**
   * Makes the exception.
   *
   * @param message the function, and what is wrong with which matrix
   */
  public LinalgException(String message) {
    super(message);
  }
}
