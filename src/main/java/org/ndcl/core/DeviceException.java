package org.ndcl.core;

/** A device or its driver failed. The message names the call and the OpenCL error. */
public class DeviceException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /**
   * Creates the exception.
   *
   * @param message what failed, and why
   */
  public DeviceException(String message) {
    super(message);
  }

  /**
   * Creates the exception with a cause.
   *
   * @param message what failed, and why
   * @param cause the failure underneath
   */
  public DeviceException(String message, Throwable cause) {
    super(message, cause);
  }
}
