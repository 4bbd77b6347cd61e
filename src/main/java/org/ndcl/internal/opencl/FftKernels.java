package org.ndcl.internal.opencl;

import org.ndcl.internal.backend.FftPlan;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
final class FftKernels {
  private FftKernels() {}

  static void run(Launcher launcher, FftPlan plan) {
    throw new UnsupportedOperationException();
  }
}
