package org.ndcl.internal.opencl;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.Instruction;
import org.ndcl.internal.backend.Kind;
import org.ndcl.internal.backend.Program;
import org.ndcl.internal.backend.Value;

/** Writes a program as the macros that the kernel files expand. */
final class ProgramText {
  private ProgramText() {}

  static void define(KernelSource source, Program program, Access[] accesses, int parameters) {
    StringBuilder inputs = new StringBuilder();
    StringBuilder staged = new StringBuilder();
    StringBuilder running = new StringBuilder();
    for (int operand = 1; operand < accesses.length; operand++) {
      DType type = program.operandTypes().get(operand);
      String entry = call(" X", operand, typeName(type), Kind.parts(type));
      inputs.append(entry);
      if (accesses[operand] == Access.STAGED) {
        staged.append(entry);
      } else if (accesses[operand] != Access.SAME) {
        running.append(entry);
      }
    }
    Value result = program.result();
    String store =
        Kind.isComplex(result.type())
            ? call(
                "STORE_COMPLEX_" + accesses[0],
                typeName(result.type()),
                name(result.real()),
                name(result.imag()))
            : call("STORE_" + accesses[0], typeName(result.type()), name(result.real()));
    source
        .define("OPERANDS", accesses.length)
        .define("PARAMETERS", parameters)
        .define("OUTPUT_TYPE", typeName(result.type()))
        .define("INPUTS(X)", inputs)
        .define("STAGED_INPUTS(X)", staged)
        .define("RUNNING_INPUTS(X)", running)
        .define("COMPUTE", statements(program, accesses))
        .define("STORE_RESULT", store);
  }

  private static String statements(Program program, Access[] accesses) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < program.instructions().size(); i++) {
      Instruction instruction = program.instructions().get(i);
      text.append("\\\n  const WIDE(").append(typeName(instruction.type())).append(") ");
      text.append(name(i)).append(" = ").append(expression(instruction, program, accesses));
      text.append("; ");
    }
    return text.toString();
  }

  private static String expression(Instruction instruction, Program program, Access[] accesses) {
    String type = typeName(instruction.type());
    int first = instruction.first();
    return switch (instruction.op()) {
      case LOAD -> {
        String load = call("LOAD_" + accesses[first], type, first, instruction.second());
        yield instruction.type() == DType.BOOL ? call("bool_from_integer", type, type, load) : load;
      }
      case PARAMETER -> call("PARAMETER", type, first);
      case ZERO -> call("SPLAT", type, 0);
      case CONVERT -> {
        DType from = program.instructions().get(first).type();
        String macro = family(instruction.type(), true) + "_from_" + family(from, false);
        yield call(macro, type, typeName(from), name(first));
      }
      case BITWISE_OR -> name(first) + " | " + name(instruction.second());
    };
  }

  /** The names under which {@code convert.cl} groups types. A boolean converts as 0 or 1. */
  private static String family(DType type, boolean isTarget) {
    return switch (type) {
      case BOOL -> isTarget ? "bool" : "integer";
      case FLOAT16 -> "binary16";
      case FLOAT32, FLOAT64 -> "real";
      default -> "integer";
    };
  }

  /** The OpenCL type that holds one part of an element. */
  private static String typeName(DType type) {
    return switch (type) {
      case BOOL, UINT8 -> "uchar";
      case INT8 -> "char";
      case INT16 -> "short";
      case UINT16, FLOAT16 -> "ushort";
      case INT32 -> "int";
      case UINT32 -> "uint";
      case INT64 -> "long";
      case UINT64 -> "ulong";
      case FLOAT32, COMPLEX64 -> "float";
      case FLOAT64, COMPLEX128 -> "double";
    };
  }

  private static String name(int instruction) {
    return "v" + instruction;
  }

  private static String call(String macro, Object... arguments) {
    StringBuilder text = new StringBuilder(macro).append('(');
    for (int i = 0; i < arguments.length; i++) {
      text.append(i == 0 ? "" : ", ").append(arguments[i]);
    }
    return text.append(')').toString();
  }
}
