package org.ndcl.internal.opencl.runtime;

/**
 * A launch cannot be made by {@link DirectCalls}. As after a {@link NotBuiltException}, the
 * primitive may start again by another route.
 */
public final class MustBeQueuedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  MustBeQueuedException() {
    super("the kernel cannot be called directly", null, false, false);
  }
}
