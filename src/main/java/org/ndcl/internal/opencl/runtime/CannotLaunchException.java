package org.ndcl.internal.opencl.runtime;

/**
 * A kernel is built, but this {@link Launcher} cannot run it. As after a {@link NotBuiltException},
 * the primitive may start again by another route.
 */
public final class CannotLaunchException extends RuntimeException {
  private static final long serialVersionUID = 1;

  CannotLaunchException() {
    super("the kernel cannot run by this route", null, false, false);
  }
}
