package org.ndcl.internal.jvm.interpreter;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Program;

/** Runs a program on many elements at a time, each instruction as one primitive loop. */
public final class Interpreter {
  /** An instruction, with where its value goes and where its arguments come from. */
  private static final class Step {
    final Instruction instruction;
    Register register;

    // An instruction with fewer arguments repeats its last, or itself.
    Step first = this;
    Step middle = this;
    Step last = this;

    /** Null if nothing reads the value, and once its register is spare. */
    @Nullable Step lastReader;

    /** The step whose register became spare before this one's. */
    @Nullable Step nextSpare;

    // For a load that keeps its register: the origin and shape of the tile that it holds.
    long loadedPlace = -1;

    int loadedShape;
    boolean keepsRegister;

    Step(Instruction instruction) {
      this.instruction = instruction;
      this.register = Register.NONE;
    }
  }

  private final Program program;
  private final Scratch scratch;
  private final @Nullable Tile tile;
  private final Step[] steps;
  private @Nullable Step spare;

  /** Operands are read from the tile's current position. A program without any needs no tile. */
  public Interpreter(Program program, @Nullable Tile tile, Scratch scratch, int lanes) {
    this.program = program;
    this.scratch = scratch;
    this.tile = tile;
    List<Instruction> instructions = program.instructions();
    this.steps = new Step[instructions.size()];
    for (int i = 0; i < steps.length; i++) {
      steps[i] = link(instructions.get(i));
    }
    for (int i = 0; i < program.results().size(); i++) {
      steps[program.results().get(i)].keepsRegister = true;
    }
    for (Step step : steps) {
      assignRegister(step, lanes);
    }
  }

  public Register register(int instruction) {
    return steps[instruction].register;
  }

  /** Binds a {@code State} instruction to a register, which {@link #run} reads and never writes. */
  void bind(int instruction, Register register) {
    steps[instruction].register = register;
  }

  public Register result(int index) {
    return register(program.results().get(index));
  }

  /** Computes the first {@code count} lanes. */
  public void run(int count) {
    for (Step step : steps) {
      Instruction instruction = step.instruction;
      if (instruction instanceof Instruction.Apply apply) {
        Operations.run(
            apply.op(),
            step.register,
            step.first.register,
            step.middle.register,
            step.last.register,
            count,
            scratch);
      } else if (instruction instanceof Instruction.Load load) {
        load(step, load);
      } else if (instruction instanceof Instruction.Convert) {
        Conversions.convert(step.first.register, step.register, count);
      } else if (instruction instanceof Instruction.Gather gather) {
        DType type = program.operandTypes().get(gather.operand());
        long[] distances = step.first.register.spread(count).longs;
        tile().gather(gather.operand(), type, gather.part(), distances, step.register);
      } else if (instruction instanceof Instruction.Position position) {
        tile().positions(position.operand(), step.register);
      }
    }
  }

  /** Loads an operand, unless it is broadcast and its register already holds these elements. */
  private void load(Step step, Instruction.Load load) {
    Tile from = tile();
    int operand = load.operand();
    if (step.keepsRegister) {
      if (step.loadedPlace == from.origins[operand] && step.loadedShape == from.shape()) {
        return;
      }
      step.loadedPlace = from.origins[operand];
      step.loadedShape = from.shape();
    }
    from.load(operand, program.operandTypes().get(operand), load.part(), step.register);
  }

  private Tile tile() {
    return Objects.requireNonNull(tile);
  }

  private Step link(Instruction instruction) {
    Step step = new Step(instruction);
    if (instruction instanceof Instruction.Apply apply) {
      List<Integer> arguments = apply.arguments();
      int count = arguments.size();
      link(step, arguments.get(0), arguments.get(count / 2), arguments.get(count - 1));
    } else if (instruction instanceof Instruction.Load load) {
      step.keepsRegister = tile().isBroadcast(load.operand());
    } else if (instruction instanceof Instruction.Convert convert) {
      link(step, convert.source(), convert.source(), convert.source());
    } else if (instruction instanceof Instruction.Gather gather) {
      link(step, gather.distance(), gather.distance(), gather.distance());
    } else {
      step.keepsRegister = !(instruction instanceof Instruction.Position);
    }
    return step;
  }

  private void link(Step step, int first, int middle, int last) {
    step.first = steps[first];
    step.middle = steps[middle];
    step.last = steps[last];
    step.first.lastReader = step;
    step.middle.lastReader = step;
    step.last.lastReader = step;
  }

  /**
   * Gives a step its register, reusing that of a dead value if it can. That keeps a long program in
   * the first-level cache. Every loop reads a lane before it writes it, so a value may replace its
   * own argument.
   */
  private void assignRegister(Step step, int lanes) {
    Instruction instruction = step.instruction;
    releaseIfDead(step.last, step);
    releaseIfDead(step.middle, step);
    releaseIfDead(step.first, step);
    boolean outlivesRun = step.keepsRegister && step.first == step;
    Register reused = outlivesRun ? null : takeSpare(instruction.type());
    step.register = reused != null ? reused : scratch.take(instruction.type(), lanes);
    if (instruction instanceof Instruction.Parameter parameter) {
      step.register.setUniform(program.parameters().get(parameter.index()));
    } else if (instruction instanceof Instruction.Constant constant) {
      step.register.setUniform(constant.bits());
    }
  }

  private void releaseIfDead(Step source, Step reader) {
    if (source.lastReader == reader && !source.keepsRegister) {
      source.lastReader = null;
      source.nextSpare = spare;
      spare = source;
    }
  }

  private @Nullable Register takeSpare(DType type) {
    Step before = null;
    for (Step dead = spare; dead != null; dead = dead.nextSpare) {
      if (dead.register.type == type) {
        if (before == null) {
          spare = dead.nextSpare;
        } else {
          before.nextSpare = dead.nextSpare;
        }
        return dead.register;
      }
      before = dead;
    }
    return null;
  }
}
