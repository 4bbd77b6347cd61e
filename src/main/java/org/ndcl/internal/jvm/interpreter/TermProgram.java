package org.ndcl.internal.jvm.interpreter;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.Reducer;

/**
 * A reduction's program, less what its {@link Accumulator}s do themselves: widening the terms of an
 * integer sum, and numbering the elements of an argmin or argmax. What remains is often a load, and
 * then the terms can be read in place. It is immutable, and kept with the program.
 */
final class TermProgram {
  /** A program is kept for at most this many reducers. */
  private static final int MAX_REDUCERS = 16;

  /** The program that gives whole states. */
  final Program whole;

  /** The program that gives a term for each accumulator. */
  final Program terms;

  /** What merges the terms of each accumulator. It is empty if the reducer has none. */
  final Op[] operations;

  final DType[] operandTypes;
  final DType[] termTypes;
  final DType[] stateTypes;

  /** The load that gives each term, or null where that is computed. */
  final Instruction.@Nullable Load[] loads;

  /** For an argmin or argmax, the operand that gives the indices. Otherwise it is 0. */
  final int indexOperand;

  /** Whether the indices are that operand's elements, and not its positions. */
  final boolean loadsIndices;

  /** How many of the accumulators add floating-point numbers. */
  final int realSums;

  private final Reducer reducer;
  private final @Nullable TermProgram earlier;
  private final int reducers;

  private TermProgram(Program program, Reducer reducer, @Nullable TermProgram earlier) {
    this.reducer = reducer;
    this.earlier = earlier;
    this.reducers = earlier == null ? 1 : earlier.reducers + 1;
    List<Instruction> instructions = program.instructions();
    this.operandTypes = program.operandTypes().toArray(new DType[0]);
    this.stateTypes = new DType[reducer.size()];
    for (int i = 0; i < stateTypes.length; i++) {
      stateTypes[i] = reducer.identity().get(i).type();
    }
    Instruction index = reducer.goal() == null ? null : Reducer.indexOf(program);
    this.loadsIndices = index instanceof Instruction.Load;
    if (index instanceof Instruction.Load load) {
      this.indexOperand = load.operand();
    } else {
      this.indexOperand = index instanceof Instruction.Position position ? position.operand() : 0;
    }
    this.operations = operationsOf(reducer, indexOperand != 0);
    this.termTypes = new DType[operations.length];
    this.loads = new Instruction.Load[operations.length];
    int[] results = new int[operations.length];
    int sums = 0;
    for (int i = 0; i < results.length; i++) {
      results[i] = program.results().get(i);
      if (operations[i] == Op.ADD && Kind.isFloating(stateTypes[i])) {
        sums++;
      } else if (operations[i] == Op.ADD
          && instructions.get(results[i]) instanceof Instruction.Convert convert
          && !Kind.isFloating(instructions.get(convert.source()).type())) {
        results[i] = convert.source();
      }
      termTypes[i] = instructions.get(results[i]).type();
      // A search compares booleans as bytes, so the interpreter must first make them 0 or 1.
      boolean needsNormalising = reducer.goal() != null && termTypes[i] == DType.BOOL;
      if (instructions.get(results[i]) instanceof Instruction.Load load && !needsNormalising) {
        loads[i] = load;
      }
    }
    this.realSums = sums;
    this.whole = new Program(program.operandTypes(), instructions, program.results(), new long[0]);
    this.terms = giving(program, results);
  }

  @SuppressWarnings("ReferenceEquality") // Reducers are made once, and are slow to compare.
  static TermProgram of(Program program, Reducer reducer) {
    TermProgram latest = program.javaCode().get() instanceof TermProgram kept ? kept : null;
    for (TermProgram known = latest; known != null; known = known.earlier) {
      if (known.reducer == reducer) {
        return known;
      }
    }
    boolean isFull = latest != null && latest.reducers == MAX_REDUCERS;
    TermProgram made = new TermProgram(program, reducer, isFull ? null : latest);
    program.javaCode().set(made);
    return made;
  }

  private static Op[] operationsOf(Reducer reducer, boolean hasIndices) {
    if (hasIndices) {
      return new Op[] {reducer.goal() == Reducer.Goal.LEAST ? Op.MINIMUM : Op.MAXIMUM};
    }
    Op[] operations = new Op[reducer.isValueByValue() ? reducer.size() : 0];
    for (int i = 0; i < operations.length; i++) {
      Op op = reducer.operation(i);
      boolean isExtreme = op == Op.MINIMUM || op == Op.MAXIMUM;
      if (reducer.identity().get(i).type() == DType.BOOL) {
        op = isExtreme ? (op == Op.MINIMUM ? Op.BITWISE_AND : Op.BITWISE_OR) : op;
        if (op != Op.BITWISE_AND && op != Op.BITWISE_OR) {
          return new Op[0];
        }
      } else if (op != Op.ADD && !isExtreme) {
        return new Op[0];
      }
      operations[i] = op;
    }
    return operations;
  }

  /** The part of a program that some of its instructions need, with those as its results. */
  private static Program giving(Program program, int[] results) {
    List<Instruction> all = program.instructions();
    boolean[] isNeeded = new boolean[all.size()];
    for (int result : results) {
      isNeeded[result] = true;
    }
    for (int i = all.size() - 1; i >= 0; i--) {
      for (int argument : all.get(i).arguments()) {
        isNeeded[argument] |= isNeeded[i];
      }
    }
    List<Instruction> needed = new ArrayList<>();
    int[] numbers = new int[all.size()];
    for (int i = 0; i < numbers.length; i++) {
      if (isNeeded[i]) {
        numbers[i] = needed.size();
        needed.add(all.get(i).renumbered(numbers));
      }
    }
    List<Integer> renumbered = new ArrayList<>();
    for (int result : results) {
      renumbered.add(numbers[result]);
    }
    return new Program(program.operandTypes(), needed, renumbered, new long[0]);
  }
}
