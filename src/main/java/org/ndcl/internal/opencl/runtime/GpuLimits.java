package org.ndcl.internal.opencl.runtime;

import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.ndcl.core.DeviceException;

/**
 * What one launch on a GPU may take: work-items in a group, local memory, and time.
 *
 * <p>Only a built kernel tells how large a work-group its registers allow, and how much local
 * memory it needs. So a primitive is planned for the whole device first, and then for ever less of
 * it, until its kernels fit.
 *
 * @param groupSize the most work-items in a group: a power of two
 * @param localMemory the bytes that a plan may count on
 * @param operations what a launch costs at most, in single-precision multiply-adds
 */
record GpuLimits(int groupSize, long localMemory, double operations) {
  /**
   * The operations that each compute unit gets in one launch. The slowest units, Intel's, should
   * need about a quarter of a second for them; Windows resets a GPU after two. Tests lower this.
   */
  static double operationsPerUnit = 1 << 30;

  /** How the compilers that refuse a kernel for its local memory say so. */
  private static final Pattern LOCAL_MEMORY_REFUSAL =
      Pattern.compile(
          "too much shared|(local|threadgroup) memory.*exceed|SLM size", Pattern.CASE_INSENSITIVE);

  /** A kernel cannot run as it was planned. It has not been launched. */
  static final class Exceeded extends DeviceException {
    private static final long serialVersionUID = 1;

    private final long largestGroup;
    private final boolean lacksLocalMemory;

    Exceeded(Launch launch, long largestGroup, boolean lacksLocalMemory) {
      super(
          "the kernel "
              + launch.kernel()
              + (lacksLocalMemory
                  ? " needs more local memory than the device has"
                  : " allows work-groups of only " + largestGroup + " work-items"));
      this.largestGroup = largestGroup;
      this.lacksLocalMemory = lacksLocalMemory;
    }

    /** Each call of such a kernel throws this, and a trace would cost more than its launch. */
    @Override
    public synchronized Throwable fillInStackTrace() {
      return this;
    }
  }

  /** Runs an attempt within these limits, and again within lower ones until its kernels fit. */
  void narrowUntilFitting(Consumer<GpuLimits> attempt) {
    try {
      attempt.accept(this);
    } catch (Exceeded e) {
      narrowed(e, e.largestGroup, e.lacksLocalMemory).narrowUntilFitting(attempt);
    } catch (BuildException e) {
      if (!LOCAL_MEMORY_REFUSAL.matcher(String.valueOf(e.getMessage())).find()) {
        throw e;
      }
      narrowed(e, groupSize, true).narrowUntilFitting(attempt);
    }
  }

  private GpuLimits narrowed(DeviceException cause, long largestGroup, boolean lacksLocalMemory) {
    int smaller = (int) Long.highestOneBit(Math.min(groupSize / 2, largestGroup));
    if (smaller == 0) {
      throw new DeviceException(cause.getMessage() + ", even for a single work-item", cause);
    }
    return new GpuLimits(smaller, lacksLocalMemory ? localMemory / 2 : localMemory, operations);
  }

  /**
   * The work-groups in each part of a launch. They are a power of two for each compute unit, so
   * that the units end a part together.
   */
  long groupsPerPart(Launch launch, int computeUnits) {
    double perUnit = Math.min(operationsPerUnit * launch.groups() / operations, 1L << 31);
    long groups = computeUnits * Long.highestOneBit(Math.max((long) perUnit, 1));
    if (operations <= operationsPerUnit * computeUnits) {
      groups = launch.groups();
    }
    // Some drivers count a launch's work-items in 32 bits.
    return Math.min(groups, (1L << 31) / launch.groupSize());
  }
}
