package org.ndcl.internal.opencl;

import org.ndcl.internal.backend.ScanPlan;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
final class ScanKernels {
  private ScanKernels() {}

  static void run(Launcher launcher, ScanPlan plan) {
    throw new UnsupportedOperationException();
  }
}
