package org.ndcl.internal.opencl;

import org.ndcl.internal.backend.SortPlan;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
final class SortKernels {
  private SortKernels() {}

  static void run(Launcher launcher, SortPlan plan) {
    throw new UnsupportedOperationException();
  }
}
