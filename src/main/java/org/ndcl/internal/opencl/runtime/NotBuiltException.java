package org.ndcl.internal.opencl.runtime;

import java.util.List;

/**
 * A launch would have had to wait for the compiler. As after a {@link BuildException}, the
 * primitive has written only new or scratch memory, so it may start again by another route.
 */
public final class NotBuiltException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient List<Launch> launches;

  NotBuiltException(List<Launch> launches) {
    super("the kernel is not built yet", null, false, false);
    this.launches = launches;
  }

  /** The launches whose kernels the work needs. All have the same source. */
  List<Launch> launches() {
    return launches;
  }
}
