package org.ndcl.internal.jvm.interpreter;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.math.Definitions;
import org.ndcl.internal.jvm.JvmCopy;
import org.ndcl.internal.jvm.scalar.ScalarLoop;
import org.ndcl.internal.jvm.scalar.ScalarMap;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.memory.HeapArray;
import org.ndcl.internal.memory.HostBytes;

/**
 * The map primitive in Java, for one program with any parameters. It is kept with the program, and
 * makes each form of it when a call first needs that one. Threads may race to do so, since the
 * forms are immutable.
 *
 * <p>The general form is a {@link RegisterProgram}: vector loops over tiles. A program that recurs
 * also gets a {@link ScalarLoop}, for few or scattered elements, and for many that it converts
 * outside the heap. {@link JvmCopy} takes small copies and fills.
 */
public final class JvmMap {
  /** A program keeps this many register forms, for different layouts of its operands. */
  private static final int MAX_VARIANTS = 16;

  /** A copy of more elements is worth tiles and threads. */
  private static final int MAX_PLAIN_COPY = 1 << 16;

  /** The program without defined operations. Its parameters are not used. */
  final Program program;

  final DType[] operandTypes;
  final boolean isCopy;

  private final boolean isFill;
  private final FormCosts costs;
  private final ScalarMap scalars;
  private volatile RegisterProgram[] variants = new RegisterProgram[0];

  private JvmMap(Program source) {
    this.program = Definitions.lower(source);
    this.operandTypes = program.operandTypes().toArray(new DType[0]);
    // Loading a boolean makes it 0 or 1.
    this.isCopy = program.isPlainCopy() && program.outputType() != DType.BOOL;
    this.isFill = program.isFill();
    this.costs = new FormCosts(program);
    this.scalars = new ScalarMap(program);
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
    if (size == 0 || size > FormCosts.MAX_SCALARS) {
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
    ScalarLoop loop =
        costs.favoursScalars(size, strided, memory) ? scalars.loopFor(memory, size) : null;
    if (loop == null) {
      return false;
    }
    scalars.quickest(loop, (int) size, size, places).runRow((int) size, memory, places, parameters);
    return true;
  }

  /** Runs the map over a nest that is not empty. The memory of the output comes first. */
  public void run(LoopNest nest, HostBytes[] memory, long[] parameters) {
    long size = nest.size();
    if (isCopy && size <= MAX_PLAIN_COPY && memory[0] instanceof HeapArray) {
      JvmCopy.copy(operandTypes[0], memory[1], memory[0], nest);
    } else if (isFill && size <= MAX_PLAIN_COPY && memory[0] instanceof HeapArray heap) {
      JvmCopy.fill(operandTypes[0], parameters, heap, nest);
    } else {
      ScalarLoop loop = costs.favoursScalars(nest, memory) ? scalars.loopFor(memory, size) : null;
      if (loop != null) {
        scalars.run(loop, nest, memory, parameters);
      } else if (!(costs.favoursScalarsInBuffers(nest)
          && ScalarTiles.tryRun(scalars, nest, memory, parameters))) {
        TileMapper.map(this, nest, memory, parameters);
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
}
