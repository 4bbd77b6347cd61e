package org.ndcl.internal.opencl;

import org.ndcl.internal.backend.PanelPlan;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
final class PanelKernels {
  private PanelKernels() {}

  static void run(Launcher launcher, PanelPlan plan) {
    throw new UnsupportedOperationException();
  }
}
