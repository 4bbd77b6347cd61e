package org.ndcl.internal.opencl.runtime;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Tiling;

/**
 * The fields of a kernel's first argument, the struct that its file calls {@code Geometry}.
 * Lengths, offsets and scalars are passed here and not in the source, so changing one needs no new
 * build. Offsets and strides count real numbers, of which a complex element has two.
 */
public final class KernelArguments {
  private static final int MAX_PADDED_OPERANDS = 8;

  private final @Nullable MapPlan plan;
  private long[] fields = new long[64];
  private int length;

  private KernelArguments(@Nullable MapPlan plan) {
    this.plan = plan;
  }

  /** For a kernel that runs no program over a nest, and has a struct of its own. */
  public static KernelArguments of(long... fields) {
    KernelArguments geometry = new KernelArguments(null);
    geometry.add(fields);
    return geometry;
  }

  /** For {@code tiles.cl}. */
  public static KernelArguments ofTiles(MapPlan plan, Tiling tiling, long tilesPerGroup) {
    LoopNest nest = plan.nest();
    KernelArguments geometry = new KernelArguments(plan);
    geometry.add(tiling.tiles(), tilesPerGroup);
    geometry.add(tiling.rowAxis(), tiling.rows(), tiling.tileRows());
    geometry.add(tiling.columnAxis(), tiling.columns(), tiling.tileColumns());
    geometry.addPositions(nest::offset);
    geometry.addPositions(tiling::rowStride);
    geometry.addPositions(tiling::columnStride);
    for (int i = 0; i < paddedRank(nest); i++) {
      int axis = i;
      boolean padding = axis >= nest.rank();
      geometry.add(padding ? 1 : tiling.tilesAlong(axis));
      geometry.addPositions(
          operand -> padding ? 0 : nest.stride(operand, axis) * tiling.span(axis));
    }
    return geometry.addParameters();
  }

  /**
   * The rank, rounded up with axes of one tile so that several ranks share a kernel. With many
   * operands it is not rounded, to save room in the arguments.
   */
  public static int paddedRank(LoopNest nest) {
    int granule = nest.operands() > MAX_PADDED_OPERANDS ? 1 : 4;
    return (nest.rank() + granule - 1) / granule * granule;
  }

  /** For {@code elements.cl}, whose innermost loop counts vectors of {@code lanes} elements. */
  public static KernelArguments ofElements(MapPlan plan, int lanes, long vectors) {
    LoopNest nest = plan.nest();
    int last = nest.rank() - 1;
    KernelArguments geometry = new KernelArguments(plan);
    geometry.add(vectors, nest.extent(last));
    geometry.addPositions(nest::offset);
    for (int i = 0; i <= last; i++) {
      int axis = i;
      long extent = axis == last ? (nest.extent(axis) - 1) / lanes + 1 : nest.extent(axis);
      geometry.add(extent, reciprocal(extent));
      geometry.addPositions(operand -> nest.stride(operand, axis));
    }
    return geometry.addParameters();
  }

  /**
   * The constants that divide numbers below 2^31 by the divisor (Granlund and Montgomery's method):
   * a shift in the high 32 bits, and a multiplier in the low ones. A GPU's own division would cost
   * more than the memory access.
   */
  public static long reciprocal(long divisor) {
    if (divisor > Integer.MAX_VALUE) {
      return 0;
    }
    int shift = Long.SIZE - Long.numberOfLeadingZeros(divisor - 1);
    long multiplier = (((1L << shift) - divisor) << Integer.SIZE) / divisor + 1;
    return ((long) shift << Integer.SIZE) | multiplier;
  }

  /**
   * Appends a reduction's chunk length and strides. {@code spare} goes into the spare field after
   * the parameters.
   */
  public KernelArguments withChunks(ReducePlan chunks, long spare) {
    fields[length - 1] = spare;
    add(chunks.length());
    addPositions(chunks.strides()::get);
    return this;
  }

  int length() {
    return length;
  }

  long[] toArray() {
    return Arrays.copyOf(fields, length);
  }

  private void addPositions(IntToLongFunction elementsOfOperand) {
    List<DType> types = Objects.requireNonNull(plan).program().operandTypes();
    for (int operand = 0; operand < types.size(); operand++) {
      int parts = Kind.parts(types.get(operand));
      add(elementsOfOperand.applyAsLong(operand) * parts);
    }
  }

  /** Appends the program's parameters and one spare field, since C has no empty arrays. */
  private KernelArguments addParameters() {
    for (long bits : Objects.requireNonNull(plan).program().parameters()) {
      add(bits);
    }
    add(0);
    return this;
  }

  private void add(long... values) {
    if (length + values.length > fields.length) {
      fields = Arrays.copyOf(fields, 2 * (length + values.length));
    }
    System.arraycopy(values, 0, fields, length, values.length);
    length += values.length;
  }
}
