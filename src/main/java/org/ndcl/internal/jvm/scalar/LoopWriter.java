package org.ndcl.internal.jvm.scalar;

import static org.ndcl.internal.jvm.scalar.Code.INT;
import static org.ndcl.internal.jvm.scalar.Code.LONG;
import static org.ndcl.internal.jvm.scalar.Code.REFERENCE;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.jvm.scalar.Code.Local;
import org.ndcl.internal.jvm.scalar.Cursor.Access;
import org.ndcl.internal.memory.HostBytes;

/**
 * Writes the class file of a {@link ScalarLoop}. Each value is a local variable. The rare side of a
 * select is a branch, which computes for itself whatever is not yet at hand. All of an element is
 * read before any of it is written.
 */
final class LoopWriter {
  /** HotSpot compiles no longer method. */
  private static final int MAX_CODE_BYTES = 8000;

  /** More would not fit. */
  private static final int MAX_INSTRUCTIONS = 600;

  private static final int MAGIC = 0xcafebabe;
  private static final int JAVA_17 = 61;
  private static final int PUBLIC_FINAL_SUPER = 0x31;

  private final Program program;
  private final long @Nullable [] strides;
  private final Code code;
  private final OperationWriter operations;
  private final @Nullable Cursor[] cursors;

  /** The variable of each instruction, where the code that is being written can use one. */
  private @Nullable Local[] values;

  private LoopWriter(Program program, long @Nullable [] strides, Code code) {
    this.program = program;
    this.strides = strides;
    this.code = code;
    this.operations = new OperationWriter(code);
    this.cursors = new Cursor[program.operandTypes().size()];
    this.values = new Local[program.instructions().size()];
  }

  /** Null if the program is too long. */
  static byte @Nullable [] classFile(Program program, boolean inArrays, long @Nullable [] strides) {
    if (program.instructions().size() > MAX_INSTRUCTIONS) {
      return null;
    }
    ConstantPool pool = new ConstantPool();
    int self = pool.type("org.ndcl.internal.jvm.scalar.GeneratedLoop");
    Code run = new Code(pool);
    run.declare(REFERENCE, self);
    new LoopWriter(program, strides, run)
        .writeLoop(inArrays ? Access.ARRAY : strides != null ? Access.BUFFER : Access.BYTES);
    if (run.size() > MAX_CODE_BYTES) {
      return null;
    }
    Code constructor = new Code(pool);
    constructor.load(constructor.declare(REFERENCE, self));
    constructor.call(Code.INVOKESPECIAL, ScalarLoop.class, "<init>", "()V").op(Code.RETURN);

    // No interfaces, no fields, two methods and no attributes.
    Bytes rest = new Bytes().u2(PUBLIC_FINAL_SUPER).u2(self).u2(pool.type(ScalarLoop.class));
    rest.u2(0).u2(0).u2(2);
    constructor.writeTo(rest, "<init>", "()V");
    run.writeTo(rest, "run", "(I[Lorg/ndcl/internal/memory/HostBytes;[J[J)V");
    Bytes file = new Bytes().u4(MAGIC).u4(JAVA_17);
    pool.writeTo(file);
    return file.append(rest).u2(0).toArray();
  }

  private void writeLoop(Access access) {
    Local count = code.declare(INT, 0);
    Local memory = code.declare(REFERENCE, code.pool.type(HostBytes[].class));
    Local places = code.declare(REFERENCE, code.pool.type(long[].class));
    Local parameters = code.declare(REFERENCE, code.pool.type(long[].class));
    open(0, access, memory, places);
    for (int i = 0; i < values.length; i++) {
      Instruction instruction = program.instructions().get(i);
      if (instruction instanceof Instruction.Load load) {
        open(load.operand(), access, memory, places);
      } else if (instruction instanceof Instruction.Gather gather) {
        open(gather.operand(), Access.BYTES, memory, places);
      } else if (instruction instanceof Instruction.Position position) {
        open(position.operand(), Access.POSITION, memory, places);
      } else if (instruction instanceof Instruction.Parameter parameter) {
        code.load(parameters).push(parameter.index()).op(Code.ARRAY_LOAD + LONG);
        operations.fromBits(Code.sortOf(parameter.type()));
        values[i] = code.keep(Code.sortOf(parameter.type()));
      }
    }
    int start = code.label();
    computeAll(program.results());
    List<Local> results = valuesOf(program.results());
    for (int part = 0; part < results.size(); part++) {
      cursor(0).store(part, results.get(part));
    }
    for (Cursor cursor : cursors) {
      if (cursor != null) {
        cursor.advance();
      }
    }
    code.load(count).push(1).op(Code.SUB + INT).store(count).load(count);
    code.op(Code.IFGT, start - code.size()).op(Code.RETURN);
  }

  private void open(int operand, Access access, Local memory, Local places) {
    if (cursors[operand] == null) {
      DType type = program.operandTypes().get(operand);
      long stride = strides == null ? ScalarLoop.ANY_STRIDE : strides[operand];
      cursors[operand] = new Cursor(code, operand, type, access, stride, memory, places);
    }
  }

  private List<Local> valuesOf(List<Integer> numbers) {
    List<Local> locals = new ArrayList<>(numbers.size());
    for (int number : numbers) {
      locals.add(Objects.requireNonNull(values[number]));
    }
    return locals;
  }

  /** Computes some values, and whatever they need that is not at hand. */
  private void computeAll(List<Integer> wanted) {
    boolean[] isNeeded = new boolean[values.length];
    for (int number : wanted) {
      isNeeded[number] = true;
    }
    for (int i = values.length - 1; i >= 0; i--) {
      isNeeded[i] &= values[i] == null;
      Instruction instruction = program.instructions().get(i);
      for (int place = 0; isNeeded[i] && place < instruction.arguments().size(); place++) {
        isNeeded[instruction.arguments().get(place)] |= place != 1 || !isRare(instruction);
      }
    }
    for (int i = 0; i < isNeeded.length; i++) {
      Instruction instruction = program.instructions().get(i);
      if (isNeeded[i] && isRare(instruction)) {
        Local chosen = branch(instruction.arguments());
        values[i] = chosen;
      } else if (isNeeded[i]) {
        compute(instruction, valuesOf(instruction.arguments()));
        values[i] = code.keep(Code.sortOf(instruction.type()));
      }
    }
  }

  private static boolean isRare(Instruction instruction) {
    return instruction instanceof Instruction.Apply apply && apply.op() == Op.SELECT_RARELY;
  }

  private Local branch(List<Integer> arguments) {
    Local condition = Objects.requireNonNull(values[arguments.get(0)]);
    Local usual = Objects.requireNonNull(values[arguments.get(2)]);
    // Such code is discarded, and branches within branches must not multiply it further.
    if (code.size() > MAX_CODE_BYTES) {
      return usual;
    }
    Local result = code.load(usual).keep(usual.sort());
    int skip = code.load(condition).op(Code.L2I).size();
    code.op(Code.IFEQ, 0);
    @Nullable Local[] outside = values.clone();
    computeAll(arguments.subList(1, 2));
    code.load(Objects.requireNonNull(values[arguments.get(1)])).store(result).forgetAfter(result);
    values = outside;
    code.land(skip);
    return result;
  }

  private void compute(Instruction instruction, List<Local> arguments) {
    if (instruction instanceof Instruction.Apply apply) {
      int last = apply.arguments().get(arguments.size() - 1);
      operations.apply(apply.op(), program.instructions().get(last).type(), arguments);
    } else if (instruction instanceof Instruction.Convert convert) {
      code.load(arguments.get(0));
      operations.convert(program.instructions().get(convert.source()).type(), convert.type());
    } else if (instruction instanceof Instruction.Load load) {
      cursor(load.operand()).load(load.part());
    } else if (instruction instanceof Instruction.Gather gather) {
      cursor(gather.operand()).gather(gather.part(), arguments.get(0));
    } else if (instruction instanceof Instruction.Position position) {
      cursor(position.operand()).position();
    } else {
      code.push(Code.sortOf(instruction.type()), ((Instruction.Constant) instruction).bits());
    }
  }

  private Cursor cursor(int operand) {
    return Objects.requireNonNull(cursors[operand]);
  }
}
