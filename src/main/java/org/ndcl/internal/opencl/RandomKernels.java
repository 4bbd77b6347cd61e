package org.ndcl.internal.opencl;

import org.ndcl.internal.backend.RandomPlan;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
final class RandomKernels {
  private RandomKernels() {}

  static void run(Launcher launcher, RandomPlan plan) {
    throw new UnsupportedOperationException();
  }
}
