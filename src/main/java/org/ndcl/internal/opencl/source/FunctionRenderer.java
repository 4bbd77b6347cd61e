package org.ndcl.internal.opencl.source;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.RareBranches;
import org.ndcl.internal.ir.math.Definitions;

/**
 * Renders the definition of an operation as an OpenCL C function. Each long {@linkplain
 * RareBranches rare branch} becomes a function too, which is called only if a lane needs it.
 */
final class FunctionRenderer {
  /** A shorter branch costs less than the test that would skip it. */
  private static final int MIN_SKIPPED_LENGTH = 5;

  /** A longer branch is compiled once, however often a kernel calls its function. */
  private static final int MAX_INLINED_LENGTH = 40;

  private final String name;
  private final List<Instruction> instructions;
  private final OpenClRenderer renderer;
  private final int[] owners;
  private final int[] branchLengths;
  private final StringBuilder text = new StringBuilder();

  private FunctionRenderer(String name, Program program) {
    this.name = name;
    this.instructions = program.instructions();
    this.renderer = new OpenClRenderer(program, new Access[0]);
    this.owners = RareBranches.owners(program);
    this.branchLengths = new int[owners.length];
    for (int i = 0; i < owners.length; i++) {
      if (owners[i] != RareBranches.NONE && isComputed(i)) {
        boolean isCall =
            instructions.get(i) instanceof Instruction.Apply apply
                && apply.op().isDefined(apply.type());
        branchLengths[owners[i]] += isCall ? MIN_SKIPPED_LENGTH : 1;
      }
    }
  }

  static String render(Op op, DType type) {
    Program program = Definitions.of(op, type);
    FunctionRenderer functions = new FunctionRenderer(OpText.functionName(op, type), program);
    functions.function(
        functions.name, op == Op.FAR_SINE, RareBranches.NONE, program.results().get(0));
    return functions.text.toString();
  }

  /** Appends the function of one owner's instructions, and returns a call of it. */
  private String function(String function, boolean isOutOfLine, int owner, int result) {
    List<Integer> body = bodyOf(owner);
    StringJoiner parameters = new StringJoiner(", ", "(", ")");
    StringJoiner arguments = new StringJoiner(", ", "(", ")");
    StringBuilder statements = new StringBuilder();
    for (int input : inputsOf(body)) {
      if (instructions.get(input) instanceof Instruction.Constant) {
        statements.append(statement(input));
      } else {
        parameters.add(renderer.declaration(input));
        arguments.add(OpenClRenderer.name(input));
      }
    }
    for (int instruction : body) {
      statements.append(statement(instruction));
    }
    text.append(isOutOfLine ? "OUT_OF_LINE " : "static inline ")
        .append(renderer.vectorType(result))
        .append(' ');
    text.append(function).append(parameters).append(" {\n").append(statements);
    text.append("  return ").append(OpenClRenderer.name(result)).append(";\n}\n");
    return function + arguments;
  }

  private String statement(int number) {
    List<Integer> arguments = instructions.get(number).arguments();
    String value = renderer.expression(instructions.get(number));
    if (isSkipped(number)) {
      boolean isLong = branchLengths[number] > MAX_INLINED_LENGTH;
      value =
          OpenClRenderer.call(
              "PICK_RARELY",
              TypeNames.of(instructions.get(number).type()),
              OpenClRenderer.name(arguments.get(0)),
              function(name + "_rare_" + number, isLong, number, arguments.get(1)),
              OpenClRenderer.name(arguments.get(2)));
    }
    return "  " + renderer.declaration(number) + " = " + value + ";\n";
  }

  /** What an owner's function computes. The main one also has the branches too short to skip. */
  private List<Integer> bodyOf(int owner) {
    List<Integer> body = new ArrayList<>();
    for (int i = 0; i < owners.length; i++) {
      boolean isSkipped = owners[i] != RareBranches.NONE && isSkipped(owners[i]);
      if (isComputed(i) && (isSkipped ? owners[i] : RareBranches.NONE) == owner) {
        body.add(i);
      }
    }
    return body;
  }

  /** The values that a body uses and does not compute, but for those of the branches it calls. */
  private NavigableSet<Integer> inputsOf(List<Integer> body) {
    NavigableSet<Integer> inputs = new TreeSet<>();
    for (int instruction : body) {
      List<Integer> arguments = new ArrayList<>(instructions.get(instruction).arguments());
      if (isSkipped(instruction)) {
        arguments.remove(1);
      }
      inputs.addAll(arguments);
    }
    body.forEach(inputs::remove);
    return inputs;
  }

  private boolean isSkipped(int select) {
    return branchLengths[select] >= MIN_SKIPPED_LENGTH;
  }

  private boolean isComputed(int instruction) {
    return !instructions.get(instruction).arguments().isEmpty();
  }
}
