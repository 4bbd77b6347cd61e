package org.ndcl.internal.opencl;

import org.ndcl.internal.backend.MatmulPlan;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
final class MatmulKernels {
  private MatmulKernels() {}

  static void run(Launcher launcher, MatmulPlan plan) {
    throw new UnsupportedOperationException();
  }
}
