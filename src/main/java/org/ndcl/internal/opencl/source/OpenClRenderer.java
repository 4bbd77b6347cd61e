package org.ndcl.internal.opencl.source;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.ir.Scalar;

/** Renders a program of the scalar IR as the OpenCL C macros that the kernel files expand. */
public final class OpenClRenderer {
  private final Program program;
  private final Access[] accesses;

  /** Whether it merges the states of a reduction, which need not keep a NaN's payload. */
  private final boolean mergesStates;

  OpenClRenderer(Program program, Access[] accesses) {
    this(program, accesses, false);
  }

  private OpenClRenderer(Program program, Access[] accesses, boolean mergesStates) {
    this.mergesStates = mergesStates;
    this.program = program;
    this.accesses = accesses;
  }

  public static void defineMap(KernelSource source, Program program, Access[] accesses) {
    Access[] kept = accesses.clone();
    source.defineLater(
        List.of("map", ProgramSummary.of(program), Arrays.asList(kept)),
        later -> writeMap(later, program, kept));
  }

  private static void writeMap(KernelSource source, Program program, Access[] accesses) {
    OpenClRenderer text = new OpenClRenderer(program, accesses);
    String type = TypeNames.of(program.outputType());
    String store =
        Kind.isComplex(program.outputType())
            ? call("STORE_COMPLEX_" + accesses[0], type, text.result(0), text.result(1))
            : call("STORE_" + accesses[0], type, text.result(0));
    text.defineOperands(source).define("COMPUTE", text.statements() + store + ";");
  }

  /**
   * Defines a reduction's macros. The accumulated state is {@code a0}, {@code a1} and so on, and
   * the incoming one {@code b0}, {@code b1} and so on.
   */
  public static void defineReduction(
      KernelSource source, Program program, Access[] accesses, Reducer reducer) {
    Access[] kept = accesses.clone();
    source.defineLater(
        List.of("reduction", ProgramSummary.of(program), Arrays.asList(kept), reducer.identity()),
        later -> writeReduction(later, program, kept, reducer));
    OpenClRenderer merge = new OpenClRenderer(reducer.combine(), new Access[0], true);
    source.defineLater(
        ProgramSummary.of(reducer.combine()),
        later -> later.define("COMBINE", merge.assigningResultsTo("a")));
  }

  private static void writeReduction(
      KernelSource source, Program program, Access[] accesses, Reducer reducer) {
    StringBuilder states = new StringBuilder();
    for (int i = 0; i < reducer.size(); i++) {
      Scalar identity = reducer.identity().get(i);
      String type = TypeNames.of(identity.type());
      states.append(call(" X", i, type, constant(identity.type(), identity.real())));
    }
    OpenClRenderer entry = new OpenClRenderer(program, accesses);
    entry
        .defineOperands(source)
        .define("STATES(X)", states)
        .define("COMPUTE", entry.assigningResultsTo("b"));
  }

  /**
   * Defines {@code COMBINE}, which runs a program over two states and leaves its results in the
   * first.
   */
  public static void defineCombination(KernelSource source, Program combine) {
    defineCombination(source, "COMBINE", combine);
  }

  /** The same under another name. */
  public static void defineCombination(KernelSource source, String macro, Program combine) {
    defineAssignment(source, macro, combine, "a");
  }

  /**
   * Defines a macro that runs a program with as many states as results. It reads {@code a0}, {@code
   * a1} and so on, and writes {@code b0}, {@code b1} and so on.
   */
  public static void defineFunction(KernelSource source, String macro, Program program) {
    defineAssignment(source, macro, program, "b");
  }

  private static void defineAssignment(
      KernelSource source, String macro, Program program, String prefix) {
    source.defineLater(
        List.of(macro, ProgramSummary.of(program), prefix),
        later ->
            later.define(
                macro, new OpenClRenderer(program, new Access[0]).assigningResultsTo(prefix)));
  }

  private KernelSource defineOperands(KernelSource source) {
    StringBuilder inputs = new StringBuilder();
    StringBuilder staged = new StringBuilder();
    StringBuilder running = new StringBuilder();
    for (int operand = 1; operand < accesses.length; operand++) {
      DType type = program.operandTypes().get(operand);
      String entry = call(" X", operand, TypeNames.of(type), Kind.parts(type));
      inputs.append(entry);
      if (accesses[operand] == Access.STAGED) {
        staged.append(entry);
      } else if (accesses[operand] != Access.SAME && program.reads(operand)) {
        running.append(entry);
      }
    }
    return source
        .define("OPERANDS", accesses.length)
        .define("PARAMETERS", program.parameters().length)
        .define("OUTPUT_TYPE", TypeNames.of(program.outputType()))
        .define("INPUTS(X)", inputs)
        .define("STAGED_INPUTS(X)", staged)
        .define("RUNNING_INPUTS(X)", running);
  }

  private String assigningResultsTo(String prefix) {
    StringBuilder text = new StringBuilder("{ ").append(statements());
    for (int i = 0; i < program.results().size(); i++) {
      text.append(prefix).append(i).append(" = ").append(result(i)).append("; ");
    }
    return text.append('}').toString();
  }

  private String statements() {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < program.instructions().size(); i++) {
      text.append(declaration(i)).append(" = ");
      text.append(expression(program.instructions().get(i))).append("; \\\n  ");
    }
    return text.toString();
  }

  String declaration(int instruction) {
    return "const " + vectorType(instruction) + " " + name(instruction);
  }

  String vectorType(int instruction) {
    return call("WIDE", TypeNames.of(typeOf(instruction)));
  }

  String expression(Instruction instruction) {
    String type = TypeNames.of(instruction.type());
    if (instruction instanceof Instruction.Apply apply) {
      return operation(apply, type);
    } else if (instruction instanceof Instruction.Load load) {
      String text = call("LOAD_" + accesses[load.operand()], type, load.operand(), load.part());
      return loaded(load.type(), text);
    } else if (instruction instanceof Instruction.Gather gather) {
      int parts = Kind.parts(program.operandTypes().get(gather.operand()));
      String distance = name(gather.distance()) + " * " + parts + "L";
      boolean isOnly =
          program.instructions().stream().filter(Instruction.Gather.class::isInstance).count() == 1;
      String macro = isOnly ? "GATHER_ROWS" : "GATHER";
      return loaded(gather.type(), call(macro, type, gather.operand(), gather.part(), distance));
    } else if (instruction instanceof Instruction.Convert convert) {
      DType from = typeOf(convert.source());
      String macro = family(convert.type(), true) + "_from_" + family(from, false);
      boolean narrows =
          convert.type() == DType.FLOAT32 && Kind.isInteger(from) && from.itemSize() == Long.BYTES;
      return call(
          narrows ? "float_from_wide_integer" : macro,
          type,
          TypeNames.of(from),
          name(convert.source()));
    } else if (instruction instanceof Instruction.Parameter parameter) {
      return call("PARAMETER", type, parameter.index());
    } else if (instruction instanceof Instruction.Constant constant) {
      return constant(constant.type(), constant.bits());
    } else if (instruction instanceof Instruction.Position position) {
      return call("POSITION", position.operand());
    }
    int index = ((Instruction.State) instruction).index();
    int size = program.results().size();
    return (index < size ? "a" : "b") + index % size;
  }

  private String operation(Instruction.Apply apply, String type) {
    List<String> arguments = new ArrayList<>();
    apply.arguments().forEach(argument -> arguments.add(name(argument)));
    Op op = apply.op();
    if ((op == Op.MINIMUM || op == Op.MAXIMUM) && Kind.of(apply.type()) == Kind.FLOAT) {
      if (isPlainConstant(apply.arguments().get(1))) {
        String passes = op == Op.MINIMUM ? ">" : "<";
        return call("BOUNDED", type, arguments.get(0), passes, arguments.get(1));
      }
      if (mergesStates) {
        return call("MERGED_" + op, type, arguments.get(0), arguments.get(1));
      }
    }
    return OpText.expression(op, typeOf(apply.arguments().get(arguments.size() - 1)), arguments);
  }

  /** Whether an instruction is a constant that is neither a zero nor NaN. */
  private boolean isPlainConstant(int instruction) {
    return program.instructions().get(instruction) instanceof Instruction.Constant limit
        && Math.abs(new Scalar(limit.type(), limit.bits(), 0).realValue()) > 0;
  }

  private DType typeOf(int instruction) {
    return program.instructions().get(instruction).type();
  }

  private String result(int index) {
    return name(program.results().get(index));
  }

  private static String loaded(DType type, String load) {
    return type == DType.BOOL ? call("bool_from_integer", "uchar", "uchar", load) : load;
  }

  private static String constant(DType type, long bits) {
    return bits == 0 && (type == DType.FLOAT32 || type == DType.FLOAT64)
        ? call("FLOAT_ZERO", TypeNames.of(type))
        : call("FROM_BITS", TypeNames.of(type), "0x" + Long.toHexString(bits) + "UL");
  }

  /** The names under which {@code convert.cl} groups types. A boolean converts as 0 or 1. */
  private static String family(DType type, boolean isTarget) {
    return switch (type) {
      case BOOL -> isTarget ? "bool" : "integer";
      case FLOAT16 -> "binary16";
      case FLOAT32, FLOAT64 -> isTarget ? "real" : TypeNames.of(type);
      default -> "integer";
    };
  }

  static String name(int instruction) {
    return "v" + instruction;
  }

  static String call(String macro, Object... arguments) {
    StringBuilder text = new StringBuilder(macro).append('(');
    for (int i = 0; i < arguments.length; i++) {
      text.append(i == 0 ? "" : ", ").append(arguments[i]);
    }
    return text.append(')').toString();
  }
}
