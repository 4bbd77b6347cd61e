package org.ndcl.internal.jvm.interpreter;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.memory.HostBytes;

/**
 * What an {@link Accumulator} takes in at once: some terms of each of a few chunks. Term {@code i}
 * of chunk {@code c} is {@code array[first + c * chunkStep + i * step]}.
 */
class Terms implements AutoCloseable {
  /** An accumulator allocates an array of up to this length, and takes longer ones from scratch. */
  static final int MAX_UNPOOLED = 32;

  private static final byte[] NONE = {};

  Object array = NONE;
  int first;
  int chunkStep;
  int step;
  int chunks;

  /** The number, within its chunk, of the first term. */
  int start;

  int count;

  /** Whether the chunks end with these terms. */
  boolean isLast;

  private @Nullable Scratch scratch;

  /**
   * Points at the terms that one of a program's loads gives, in the operand's own array. The
   * position and the strides count its elements.
   */
  final void locate(
      TermProgram program,
      int value,
      HostBytes operand,
      long position,
      long chunkStride,
      long stride) {
    Instruction.Load load = Objects.requireNonNull(program.loads[value]);
    int parts = Kind.parts(program.operandTypes[load.operand()]);
    array = Objects.requireNonNull(operand.array());
    first = (int) position * parts + load.part();
    chunkStep = (int) chunkStride * parts;
    step = (int) stride * parts;
  }

  /** Opened at its first use, which a small reduction never makes. */
  final Scratch scratch() {
    if (scratch == null) {
      scratch = Scratch.open();
    }
    return scratch;
  }

  @Override
  public final void close() {
    if (scratch != null) {
      scratch.close();
    }
  }
}
