package org.ndcl.core;

/** A device has too little memory for an array. Existing arrays and the device stay usable. */
public final class DeviceMemoryException extends DeviceException {
  private static final long serialVersionUID = 1;

  /**
   * Creates the exception.
   *
   * @param message the size asked for and the size available
   */
  public DeviceMemoryException(String message) {
    super(message);
  }

  /**
   * Creates the exception with a cause.
   *
   * @param message the size asked for and the size available
   * @param cause the failure underneath
   */
  public DeviceMemoryException(String message, Throwable cause) {
    super(message, cause);
  }
}
