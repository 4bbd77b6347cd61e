package org.ndcl.internal.jvm.interpreter;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.math.Definitions;
import org.ndcl.internal.jvm.JvmCopy;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.memory.HeapArray;
import org.ndcl.internal.memory.HostBytes;

/**
 * The map primitive in Java, for one program with any parameters. It is kept with the program, and
 * makes each form of it when a call first needs that one. Threads may race to do so, since the
 * forms are immutable.
 *
 * <p>A few elements run as a {@link ScalarProgram}, in place whatever their strides. More run as a
 * {@link RegisterProgram}, in vector loops over tiles. {@link JvmCopy} takes small copies and
 * fills.
 */
public final class JvmMap {
  /** A program keeps this many register forms, for different layouts of its operands. */
  private static final int MAX_VARIANTS = 16;

  /** A copy of more elements is worth tiles and threads. */
  private static final int MAX_PLAIN_COPY = 1 << 16;

  /** More elements never run as scalars. */
  private static final int MAX_SCALARS = 512;

  // The times of the two forms, in tenths of a nanosecond. The scalar form takes its times for each
  // row. The register form has to copy an operand whose elements are not neighbours.
  private static final int SCALAR_START = 200;
  private static final int SCALAR_STEP = 100;
  private static final int SCALAR_OPERATION = 10;
  private static final int REGISTER_START = 1400;
  private static final int REGISTER_STEP = 200;
  private static final int REGISTER_OPERATION = 1;
  private static final int STRIDED_COPY = 5;

  /** The program without defined operations. Its parameters are not used. */
  final Program program;

  final DType[] operandTypes;
  final boolean isCopy;

  private final boolean isFill;
  private final int steps;
  private @Nullable ScalarProgram scalar;
  private volatile RegisterProgram[] variants = new RegisterProgram[0];

  private JvmMap(Program source) {
    this.program = Definitions.lower(source);
    this.operandTypes = program.operandTypes().toArray(new DType[0]);
    // Loading a boolean makes it 0 or 1.
    this.isCopy = program.isPlainCopy() && program.outputType() != DType.BOOL;
    this.isFill = program.isFill();
    int operations = 0;
    for (Instruction instruction : program.instructions()) {
      operations += instruction.arguments().isEmpty() ? 0 : 1;
    }
    this.steps = Math.max(operations, 1);
  }

  public static JvmMap of(Program program) {
    if (program.javaCode().get() instanceof JvmMap known) {
      return known;
    }
    JvmMap made = new JvmMap(program);
    program.javaCode().set(made);
    return made;
  }

  /**
   * Runs the map if it has so few elements that making its nest would take longer. Otherwise it
   * returns false, as it does unless the layouts broadcast to the first, which is the output's.
   */
  public boolean tryRunFew(Layout[] layouts, HostBytes[] memory, long[] parameters) {
    Layout output = layouts[0];
    long size = output.size();
    if (size == 0 || size > MAX_SCALARS) {
      return false;
    }
    long[] places = new long[2 * layouts.length];
    int strided = 0;
    for (int i = 0; i < layouts.length; i++) {
      Layout layout = layouts[i];
      places[2 * i] = layout.offset();
      if (layout.size() != 1 || layout.ndim() > output.ndim()) {
        long stride = layout.shape().equals(output.shape()) ? layout.evenStride() : Layout.UNEVEN;
        if (stride == Layout.UNEVEN) {
          return false;
        }
        places[2 * i + 1] = stride;
        strided += stride >>> 1 == 0 ? 0 : 1;
      }
    }
    if (!suitsScalars(1, size, strided)) {
      return false;
    }
    scalar().run((int) size, memory, places, parameters);
    return true;
  }

  /** Runs the map over a nest that is not empty. The memory of the output comes first. */
  public void run(LoopNest nest, HostBytes[] memory, long[] parameters) {
    long size = nest.size();
    int rank = nest.rank();
    int along = rank == 2 && nest.extent(1) > nest.extent(0) ? 1 : 0;
    long rows = rank == 2 ? nest.extent(1 - along) : 1;
    if (isCopy && size <= MAX_PLAIN_COPY && memory[0] instanceof HeapArray) {
      JvmCopy.copy(operandTypes[0], memory[1], memory[0], nest);
    } else if (isFill && size <= MAX_PLAIN_COPY && memory[0] instanceof HeapArray heap) {
      JvmCopy.fill(operandTypes[0], parameters, heap, nest);
    } else if (rank > 2 || size > MAX_SCALARS || !suitsScalars(rows, size, stridedOperands(nest))) {
      TileMapper.map(this, nest, memory, parameters);
    } else {
      long[] places = new long[2 * memory.length];
      for (int row = 0; row < rows; row++) {
        for (int i = 0; i < memory.length; i++) {
          places[2 * i] = nest.offset(i) + row * nest.stride(i, rank - 1 - along);
          places[2 * i + 1] = nest.stride(i, along);
        }
        scalar().run((int) nest.extent(along), memory, places, parameters);
      }
    }
  }

  RegisterProgram variant(Binding binding) {
    RegisterProgram[] known = variants;
    for (RegisterProgram variant : known) {
      if (variant.binding.isSameAs(binding)) {
        return variant;
      }
    }
    RegisterProgram[] more = new RegisterProgram[Math.min(known.length + 1, MAX_VARIANTS)];
    System.arraycopy(known, 0, more, 1, more.length - 1);
    more[0] = new RegisterProgram(program, binding);
    variants = more;
    return more[0];
  }

  private boolean suitsScalars(long rows, long size, int strided) {
    return rows * (SCALAR_START + SCALAR_STEP * steps) + size * steps * SCALAR_OPERATION
        <= REGISTER_START
            + REGISTER_STEP * steps
            + size * (steps * REGISTER_OPERATION + strided * STRIDED_COPY);
  }

  private static int stridedOperands(LoopNest nest) {
    int strided = 0;
    for (int operand = 0; operand < nest.operands(); operand++) {
      strided += nest.stride(operand, nest.rank() - 1) >>> 1 == 0 ? 0 : 1;
    }
    return strided;
  }

  private ScalarProgram scalar() {
    ScalarProgram known = scalar;
    if (known == null) {
      known = new ScalarProgram(new ScalarLowering(program));
      scalar = known;
    }
    return known;
  }
}
