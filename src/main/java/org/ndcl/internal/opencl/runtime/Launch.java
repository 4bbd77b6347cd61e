package org.ndcl.internal.opencl.runtime;

import org.jocl.Sizeof;
import org.ndcl.internal.opencl.source.KernelSource;

/**
 * One kernel launch: the source, the kernel's name, its struct argument and its work sizes. The
 * work-group size is fixed for each kernel, because PoCL compiles again for every new size.
 */
public record Launch(
    KernelSource source, String kernel, KernelArguments geometry, long groups, int groupSize) {
  /** The total size of a kernel's arguments that OpenCL guarantees. */
  private static final int ARGUMENT_BYTES = 1024;

  /** For the kernel that has its file's name. */
  public Launch(KernelSource source, KernelArguments geometry, long groups, int groupSize) {
    this(source, source.name(), geometry, groups, groupSize);
  }

  /** Whether a driver that has compiled for one launch of a source need not for the other. */
  boolean isSameVariant(Launch other) {
    return kernel.equals(other.kernel)
        && groupSize == other.groupSize
        && isSmall() == other.isSmall();
  }

  /** What a driver may compile for at a launch, besides the source. */
  String variant() {
    return PoclFiles.variant(kernel, globalSize(), localSize());
  }

  boolean isSmall() {
    return groups * groupSize < PoclFiles.SMALL_GRID_LIMIT;
  }

  long[] globalSize() {
    return new long[] {groups * groupSize};
  }

  long[] localSize() {
    return new long[] {groupSize};
  }

  public boolean fitsArguments(int operands) {
    return fitsArguments(geometry, operands);
  }

  public static boolean fitsArguments(KernelArguments geometry, int operands) {
    return geometry.length() * Sizeof.cl_long + operands * Sizeof.cl_mem <= ARGUMENT_BYTES;
  }
}
