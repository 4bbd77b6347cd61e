package org.ndcl.internal.opencl;

import org.jspecify.annotations.Nullable;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.opencl.direct.Footprint;

/** One plan of any primitive, with what a {@link Router} needs to know about it. */
abstract class Job {
  private @Nullable Footprint footprint;

  abstract void runOn(Primitives primitives);

  /**
   * A hash that is equal for jobs with the same kernel and about the same times. A collision can
   * only cost time.
   */
  abstract long kind();

  /** A positive number to which the times of jobs of one kind are proportional. */
  abstract long size();

  /** Lists all memory that the plan's kernels touch. */
  abstract void describe(Footprint touched);

  final Footprint footprint() {
    if (footprint == null) {
      footprint = new Footprint();
      describe(footprint);
    }
    return footprint;
  }

  static long mix(long hash, long value) {
    return (Long.rotateLeft(hash, 23) + value + 1) * 0x9e3779b97f4a7c15L;
  }

  /** Two classes for each doubling. */
  static int sizeClass(long size) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(size | 2);
    return 2 * bits + (int) ((size >> (bits - 2)) & 1);
  }

  /** Tells apart the strides that have kernels of their own. */
  static long strideClass(long stride) {
    return stride >= 0 && stride <= 2 ? stride : 3;
  }
}
