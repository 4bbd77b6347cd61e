package org.ndcl.internal.opencl.runtime;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Tiling;

/**
 * The fields of a kernel's first argument, the struct that its file calls {@code Geometry}.
 * Lengths, offsets and scalars are passed here and not in the source, so changing one needs no new
 * build. Offsets and strides count real numbers, of which a complex element has two.
 */
public final class KernelArguments {
  private static final int MAX_PADDED_OPERANDS = 8;

  /** The fields of {@code tiles.cl} that come before those of the operands. */
  private static final int TILING_FIELDS = 8;

  /** Room for the parameters of most programs. */
  private static final int SPARE_FIELDS = 8;

  private final @Nullable Program program;
  private long[] fields;
  private int length;

  /** The fields that hold a stride of 0 or 1, or null if they have not been noted. */
  private @Nullable BitSet plainStrides;

  private KernelArguments(@Nullable Program program, long[] fields) {
    this.program = program;
    this.fields = fields;
  }

  /** For a kernel that runs no program over a nest, and has a struct of its own. */
  public static KernelArguments of(long... fields) {
    KernelArguments geometry = new KernelArguments(null, fields);
    geometry.length = fields.length;
    return geometry;
  }

  /** For {@code tiles.cl}. */
  public static KernelArguments ofTiles(MapPlan plan, Tiling tiling, long tilesPerGroup) {
    LoopNest nest = plan.nest();
    int operands = nest.operands();
    int rank = paddedRank(nest);
    int axes = TILING_FIELDS + 3 * operands;
    int length = axes + rank * (operands + 1);
    long[] fields = new long[length + operands + SPARE_FIELDS];
    fields[0] = tiling.tiles();
    fields[1] = tilesPerGroup;
    fields[2] = tiling.rowAxis();
    fields[3] = tiling.rows();
    fields[4] = tiling.tileRows();
    fields[5] = tiling.columnAxis();
    fields[6] = tiling.columns();
    fields[7] = tiling.tileColumns();
    for (int axis = 0; axis < rank; axis++) {
      fields[axes + axis * (operands + 1)] = axis < nest.rank() ? tiling.tilesAlong(axis) : 1;
    }
    for (int operand = 0; operand < operands; operand++) {
      int parts = Kind.parts(plan.program().operandTypes().get(operand));
      fields[TILING_FIELDS + operand] = nest.offset(operand) * parts;
      fields[TILING_FIELDS + operands + operand] = tiling.rowStride(operand) * parts;
      fields[TILING_FIELDS + 2 * operands + operand] = tiling.columnStride(operand) * parts;
      for (int axis = 0; axis < nest.rank(); axis++) {
        fields[axes + axis * (operands + 1) + 1 + operand] =
            nest.stride(operand, axis) * tiling.span(axis) * parts;
      }
    }
    KernelArguments geometry = new KernelArguments(plan.program(), fields);
    geometry.length = length;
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
    KernelArguments geometry = new KernelArguments(plan.program(), new long[SPARE_FIELDS]);
    geometry.plainStrides = new BitSet();
    geometry.add(vectors);
    geometry.add(nest.extent(last));
    geometry.addPositions(nest::offset);
    for (int i = 0; i <= last; i++) {
      int axis = i;
      long extent = axis == last ? (nest.extent(axis) - 1) / lanes + 1 : nest.extent(axis);
      geometry.add(extent);
      geometry.add(reciprocal(extent));
      geometry.addStrides(operand -> nest.stride(operand, axis));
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
    addStrides(chunks::stride);
    return this;
  }

  /**
   * Appends the fields of another struct, and returns them as a C list of {@code FIELD(i)}. A
   * stride of 0 or 1 is a number in that list instead, which saves an argument and a
   * multiplication.
   */
  public String embed(KernelArguments inner) {
    StringJoiner list = new StringJoiner(", ");
    for (int i = 0; i < inner.length; i++) {
      if (inner.plainStrides != null && inner.plainStrides.get(i)) {
        list.add(Long.toString(inner.fields[i]));
      } else {
        list.add("FIELD(" + length + ")");
        add(inner.fields[i]);
      }
    }
    return list.toString();
  }

  public int length() {
    return length;
  }

  void copyTo(ByteBuffer memory, int start) {
    for (int i = 0; i < length; i++) {
      memory.putLong(start + i * Long.BYTES, fields[i]);
    }
  }

  /** As {@link #copyTo} for {@link #ofTiles}, with each operand so many elements further on. */
  void copyMovedTo(ByteBuffer memory, int start, long[] distances) {
    copyTo(memory, start);
    List<DType> types = Objects.requireNonNull(program).operandTypes();
    for (int operand = 0; operand < distances.length; operand++) {
      int field = TILING_FIELDS + operand;
      long offset = fields[field] + distances[operand] * Kind.parts(types.get(operand));
      memory.putLong(start + field * Long.BYTES, offset);
    }
  }

  long[] toArray() {
    return Arrays.copyOf(fields, length);
  }

  private void addStrides(IntToLongFunction elementsOfOperand) {
    int first = length;
    addPositions(elementsOfOperand);
    for (int i = first; plainStrides != null && i < length; i++) {
      plainStrides.set(i, fields[i] == 0 || fields[i] == 1);
    }
  }

  private void addPositions(IntToLongFunction elementsOfOperand) {
    List<DType> types = Objects.requireNonNull(program).operandTypes();
    for (int operand = 0; operand < types.size(); operand++) {
      int parts = Kind.parts(types.get(operand));
      add(elementsOfOperand.applyAsLong(operand) * parts);
    }
  }

  /** Appends the program's parameters and one spare field, since C has no empty arrays. */
  private KernelArguments addParameters() {
    for (long bits : Objects.requireNonNull(program).parameters()) {
      add(bits);
    }
    add(0);
    return this;
  }

  /** Appends fields. */
  public KernelArguments and(long... values) {
    for (long value : values) {
      add(value);
    }
    return this;
  }

  private void add(long value) {
    if (length == fields.length) {
      fields = Arrays.copyOf(fields, 2 * length + 1);
    }
    fields[length++] = value;
  }
}
