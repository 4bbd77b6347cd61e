package org.ndcl.internal.opencl.source;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.OpForm;
import org.ndcl.internal.ir.Program;

/**
 * What each launch needs to know about a program, worked out once. Two summaries are equal if their
 * programs differ at most in the values of their parameters.
 */
public final class ProgramSummary {
  /** The recent summaries, by the identity of their instructions. A race only repeats work. */
  private static final @Nullable ProgramSummary[] RECENT = new ProgramSummary[1024];

  private final Program program;
  private final boolean[] loads;
  private final boolean[] gathers;
  private final int widestItem;
  private final boolean hasCostlyFunction;
  private final int hash;

  private ProgramSummary(Program program) {
    this.program = program;
    this.loads = new boolean[program.operandTypes().size()];
    this.gathers = new boolean[loads.length];
    int widest = 1;
    boolean isCostly = false;
    int mixed = program.outputType().hashCode();
    for (Instruction instruction : program.instructions()) {
      widest = Math.max(widest, instruction.type().itemSize());
      mixed = 31 * mixed + instruction.type().hashCode();
      if (instruction instanceof Instruction.Load load) {
        loads[load.operand()] = true;
        mixed = 31 * mixed + load.operand();
      } else if (instruction instanceof Instruction.Gather gather) {
        gathers[gather.operand()] = true;
      } else if (instruction instanceof Instruction.Apply apply) {
        int last = apply.arguments().get(apply.arguments().size() - 1);
        OpForm form = apply.op().form(program.instructions().get(last).type());
        isCostly |= Kind.isFloating(apply.type()) && !(form.java() instanceof OpForm.OwnLoop);
        mixed = 31 * (31 * mixed + apply.op().hashCode()) + apply.arguments().hashCode();
      }
    }
    this.widestItem = widest;
    this.hasCostlyFunction = isCostly;
    this.hash = mixed;
  }

  public static ProgramSummary of(Program program) {
    int slot = System.identityHashCode(program.instructions()) & (RECENT.length - 1);
    ProgramSummary summary = RECENT[slot];
    if (summary == null || !summary.describes(program)) {
      summary = new ProgramSummary(program);
      RECENT[slot] = summary;
    }
    return summary;
  }

  /** Whether the program loads an operand's current element. */
  public boolean loads(int operand) {
    return loads[operand];
  }

  /** Whether the program reads an operand as a table, at places that it computes. */
  public boolean gathers(int operand) {
    return gathers[operand];
  }

  /** The size of the widest value, in bytes. */
  public int widestItem() {
    return widestItem;
  }

  /** Whether some floating-point operation is more than a few machine instructions. */
  public boolean hasCostlyFunction() {
    return hasCostlyFunction;
  }

  private boolean describes(Program other) {
    return areEqual(program.instructions(), other.instructions())
        && areEqual(program.operandTypes(), other.operandTypes())
        && areEqual(program.results(), other.results())
        && program.parameters().length == other.parameters().length;
  }

  @SuppressWarnings("ReferenceEquality") // Not every list's equals tries this first.
  private static boolean areEqual(List<?> one, List<?> other) {
    return one == other || one.equals(other);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ProgramSummary that && hash == that.hash && describes(that.program);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
