package org.ndcl.internal.jvm.interpreter;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.memory.HeapArray;
import org.ndcl.internal.memory.HostBytes;

/**
 * A program as it runs on a few elements, where starting is all the cost. Each step is a scalar
 * loop that reads and writes heap arrays in place, at any offset and stride, so there are no tiles,
 * registers or copies. It is immutable.
 */
final class ScalarProgram {
  enum Role {
    OUTPUT,
    INPUT,
    PARAMETER,
    CONSTANT,
    TEMPORARY,
    /** The memory of an operand, which is read at any place. */
    TABLE,
    /** The offsets and strides of the operands. */
    PLACES
  }

  /**
   * What a {@link ScalarLoop} reads or writes.
   *
   * @param index the number of an operand or a parameter
   * @param bits the value of a constant
   */
  record Slot(Role role, DType type, int index, int part, long bits) {}

  /** A slot that each call fills, with what that takes at hand. */
  private record Variable(
      int slot, Role role, DType partType, Class<?> arrayType, int parts, int index, int part) {}

  private final ScalarLoop[] steps;

  /** The arrays of the constants, which come after all the other slots. */
  private final Object[] constants;

  /** The parts of the output, then those of the inputs. */
  private final Variable[] operands;

  private final Variable[] others;
  private final int outputParts;

  ScalarProgram(ScalarLowering lowering) {
    List<Slot> slots = lowering.slots;
    List<Object> fixed = new ArrayList<>();
    List<Variable> inMemory = new ArrayList<>();
    List<Variable> rest = new ArrayList<>();
    int[] numbers = new int[slots.size()];
    for (int i = 0; i < numbers.length; i++) {
      Slot slot = slots.get(i);
      DType part = Kind.part(slot.type);
      if (slot.role != Role.CONSTANT) {
        numbers[i] = inMemory.size() + rest.size();
        Class<?> arrayType = HeapArray.of(part, 0).components().getClass();
        int parts = Kind.parts(slot.type);
        (slot.role == Role.OUTPUT || slot.role == Role.INPUT ? inMemory : rest)
            .add(
                new Variable(numbers[i], slot.role, part, arrayType, parts, slot.index, slot.part));
      }
    }
    for (int i = 0; i < numbers.length; i++) {
      if (slots.get(i).role == Role.CONSTANT) {
        numbers[i] = inMemory.size() + rest.size() + fixed.size();
        fixed.add(single(slots.get(i).type, slots.get(i).bits));
      }
    }
    for (ScalarLoop step : lowering.steps) {
      step.target = numbers[step.target];
      step.a = numbers[step.a];
      step.b = numbers[step.b];
      step.c = numbers[step.c];
      step.guard = numbers[step.guard];
    }
    this.steps = lowering.steps.toArray(new ScalarLoop[0]);
    this.constants = fixed.toArray();
    this.operands = inMemory.toArray(new Variable[0]);
    this.others = rest.toArray(new Variable[0]);
    this.outputParts = operands[0].parts;
  }

  /** The places are the offset and the stride of each operand, in elements. */
  void run(int count, HostBytes[] memory, long[] operandPlaces, long[] parameters) {
    int variables = operands.length + others.length;
    Object[] arrays = new Object[variables + constants.length];
    int[] places = new int[2 * arrays.length];
    boolean isOutputStaged = outputParts > 1 && mayOverwriteInput(memory);
    for (Variable operand : operands) {
      Object array = memory[operand.index].array();
      if (array != null
          && array.getClass() == operand.arrayType
          && !(isOutputStaged && operand.index == 0)) {
        arrays[operand.slot] = array;
        places[2 * operand.slot] =
            (int) operandPlaces[2 * operand.index] * operand.parts + operand.part;
        places[2 * operand.slot + 1] = (int) operandPlaces[2 * operand.index + 1] * operand.parts;
      } else {
        isOutputStaged |= operand.index == 0;
        arrays[operand.slot] = newArray(operand.partType, count);
        places[2 * operand.slot + 1] = 1;
        if (operand.index > 0) {
          move(operand, arrays[operand.slot], count, memory, operandPlaces);
        }
      }
    }
    for (Variable other : others) {
      if (other.role == Role.TEMPORARY) {
        arrays[other.slot] = newArray(other.partType, count);
        places[2 * other.slot + 1] = 1;
      } else if (other.role == Role.PARAMETER) {
        arrays[other.slot] = single(other.partType, parameters[other.index]);
      } else {
        arrays[other.slot] = other.role == Role.TABLE ? memory[other.index] : operandPlaces;
      }
    }
    if (constants.length > 0) {
      System.arraycopy(constants, 0, arrays, variables, constants.length);
    }
    runSteps(arrays, places, count);
    for (int part = 0; isOutputStaged && part < outputParts; part++) {
      move(operands[part], arrays[part], count, memory, operandPlaces);
    }
  }

  private void runSteps(Object[] arrays, int[] places, int count) {
    for (int i = 0; i < steps.length; i++) {
      ScalarLoop step = steps[i];
      if (step.guarded > 0 && isAllFalse(step.guard, arrays, places, count)) {
        i += step.guarded - 1;
      } else {
        step.run(arrays, places, count);
      }
    }
  }

  /** Writing the real parts of such an output would change what the imaginary parts read. */
  private static boolean mayOverwriteInput(HostBytes[] memory) {
    for (int i = 1; i < memory.length; i++) {
      if (memory[i] == memory[0]) {
        return true;
      }
    }
    return false;
  }

  private static boolean isAllFalse(int slot, Object[] arrays, int[] places, int count) {
    byte[] mask = (byte[]) arrays[slot];
    for (int i = 0; i < count; i++) {
      if (mask[places[2 * slot] + i * places[2 * slot + 1]] != 0) {
        return false;
      }
    }
    return true;
  }

  /** Fills an array from an input, or copies it to the output, if that is not in such an array. */
  private static void move(
      Variable operand, Object array, int count, HostBytes[] memory, long[] places) {
    int size = operand.partType.itemSize();
    long first = (places[2 * operand.index] * operand.parts + operand.part) * size;
    long step = places[2 * operand.index + 1] * operand.parts * size;
    if (operand.index == 0) {
      memory[0].writeAny(first, step, array, 0, count);
    } else {
      memory[operand.index].readAny(first, step, array, 0, count);
    }
  }

  private static Object newArray(DType type, int count) {
    return type == DType.FLOAT64 ? new double[count] : HeapArray.of(type, count).components();
  }

  private static Object single(DType type, long bits) {
    if (type == DType.FLOAT64) {
      return new double[] {Double.longBitsToDouble(bits)};
    }
    HeapArray value = HeapArray.of(type, 1);
    value.putBits(0, type.itemSize(), bits);
    return value.components();
  }
}
