package org.ndcl.internal.opencl.source;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.layout.Tiling;

/**
 * The pattern in which a kernel loads or stores the vector lanes of one operand. {@code access.cl}
 * has the macros for each.
 */
public enum Access {
  /** All lanes hold the same element: a stride of 0. */
  SAME,
  /** The elements are contiguous. */
  UNIT,
  /** As UNIT, and each vector starts at a multiple of its size. */
  ALIGNED,
  /** As ALIGNED, with non-temporal stores, which bypass the cache. */
  STREAMED,
  /** The lanes take every other number: contiguous complex elements, or a stride of 2. */
  PAIRED,
  /** The lanes take every third or fourth number, as in one channel of an RGB or RGBA image. */
  CLOSE,
  /** The stride is known only at launch. */
  STRIDED,
  /** The elements come from a transposed copy of the tile, which the kernel makes first. */
  STAGED;

  /** The access of each operand, given the stride between its lanes. */
  public static Access[] of(Program program, IntToLongFunction strideOfOperand) {
    Access[] accesses = new Access[program.operandTypes().size()];
    Arrays.setAll(
        accesses,
        operand -> of(strideOfOperand.applyAsLong(operand), program.operandTypes().get(operand)));
    return accesses;
  }

  /** As {@link #of}, but makes transposed inputs STAGED while their tiles fit in {@code bytes}. */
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
