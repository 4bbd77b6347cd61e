package org.ndcl.internal.ir;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DType;

/**
 * One step of a program, which yields a value of a real type. Steps refer to earlier ones by
 * number.
 */
public sealed interface Instruction {
  DType type();

  /** The numbers of the instructions whose values this one uses. */
  default List<Integer> arguments() {
    return List.of();
  }

  /** The same step, with each argument {@code i} replaced by {@code numbers[i]}. */
  default Instruction renumbered(int[] numbers) {
    return this;
  }

  /** Reads the real or imaginary part of an operand's element. A boolean is true unless 0. */
  record Load(DType type, int operand, int part) implements Instruction {}

  /**
   * As {@link Load}, but offset by the INT64 result of instruction {@code distance}, in elements.
   */
  record Gather(DType type, int operand, int part, int distance) implements Instruction {
    @Override
    public List<Integer> arguments() {
      return List.of(distance);
    }

    @Override
    public Instruction renumbered(int[] numbers) {
      return new Gather(type, operand, part, numbers[distance]);
    }
  }

  /** The position of an operand's element, whose memory is never read. */
  record Position(int operand) implements Instruction {
    @Override
    public DType type() {
      return DType.INT64;
    }
  }

  /** A scalar passed as a kernel argument, so that changing its value builds no new kernel. */
  record Parameter(DType type, int index) implements Instruction {}

  /** A number compiled into the kernel, in the bits that {@link Scalar} holds. */
  record Constant(DType type, long bits) implements Instruction {}

  /**
   * A value that the backend supplies: an argument of a function, or part of one of the two states
   * that a reduction combines.
   */
  record State(DType type, int index) implements Instruction {}

  /** Converts as {@code astype} does. FLOAT16 goes only to FLOAT32, and comes only from floats. */
  record Convert(DType type, int source) implements Instruction {
    @Override
    public List<Integer> arguments() {
      return List.of(source);
    }

    @Override
    public Instruction renumbered(int[] numbers) {
      return new Convert(type, numbers[source]);
    }
  }

  record Apply(DType type, Op op, List<Integer> arguments) implements Instruction {
    @Override
    public Instruction renumbered(int[] numbers) {
      List<Integer> renumbered = new ArrayList<>(arguments.size());
      for (int argument : arguments) {
        renumbered.add(numbers[argument]);
      }
      return new Apply(type, op, renumbered);
    }
  }
}
