package org.ndcl.internal.opencl.source;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.layout.Tiling;

/** How a kernel moves the lanes of one operand. {@code access.cl} has the macros for each. */
public enum Access {
  /** All lanes hold one element. */
  SAME,
  /** The elements are neighbours. */
  UNIT,
  /** As UNIT, and each vector starts at a multiple of its size. */
  ALIGNED,
  /** As ALIGNED, and stored past the cache. */
  STREAMED,
  /** The lanes take every other number: neighbouring complex elements, or a step of 2. */
  PAIRED,
  /** The lanes take every third or fourth number, as one colour of some pixels does. */
  CLOSE,
  /** The elements lie a distance apart that is known only at the launch. */
  STRIDED,
  /** The elements come from a tile that the kernel has already read in another direction. */
  STAGED;

  /** The access of each operand whose lanes lie the given distance apart. */
  public static Access[] of(Program program, IntToLongFunction strideOfOperand) {
    Access[] accesses = new Access[program.operandTypes().size()];
    Arrays.setAll(
        accesses,
        operand -> of(strideOfOperand.applyAsLong(operand), program.operandTypes().get(operand)));
    return accesses;
  }

  /** As {@link #of}, but stages transposed inputs for as long as their tiles fit in the bytes. */
  public static Access[] staging(Program program, Tiling tiling, long tileElements, long bytes) {
    Access[] accesses = of(program, tiling::columnStride);
    long room = bytes;
    for (int operand = 1; operand < accesses.length; operand++) {
      long needed = tileElements * program.operandTypes().get(operand).itemSize();
      if (tiling.isTransposed(operand) && program.reads(operand) && needed <= room) {
        accesses[operand] = STAGED;
        room -= needed;
      }
    }
    return accesses;
  }

  private static Access of(long stride, DType type) {
    long parts = stride * Kind.parts(type);
    if (parts == 1 || parts == 2) {
      return parts == 1 ? UNIT : PAIRED;
    }
    return parts == 0 ? SAME : STRIDED;
  }
}
