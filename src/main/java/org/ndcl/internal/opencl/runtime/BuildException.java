package org.ndcl.internal.opencl.runtime;

import org.ndcl.core.DeviceException;

/**
 * A kernel could not be built. The primitive that asked for it has written only new or scratch
 * memory, so it may start again by another route.
 */
public final class BuildException extends DeviceException {
  private static final long serialVersionUID = 1;

  BuildException(DeviceException cause) {
    super(String.valueOf(cause.getMessage()), cause);
  }
}
