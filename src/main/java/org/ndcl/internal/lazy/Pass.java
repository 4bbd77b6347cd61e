package org.ndcl.internal.lazy;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.backend.Block;
import org.ndcl.internal.backend.Memory;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.backend.Program;
import org.ndcl.internal.backend.ProgramBuilder;
import org.ndcl.internal.backend.Scalar;
import org.ndcl.internal.backend.Table;
import org.ndcl.internal.backend.Term;
import org.ndcl.internal.backend.Value;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.layout.AxisMap;
import org.ndcl.internal.layout.Layout;

/**
 * One pass over memory in the making. It inlines pending arguments into one program, and holds the
 * memory that the program reads until it is closed. It computes nothing else and waits for no lock.
 */
final class Pass implements AutoCloseable {
  /** A view whose value the program already has. */
  private record Known(Storage storage, Layout layout, DType dtype, Value value) {}

  private record Pinned(Storage storage, Memory memory) {}

  private final ProgramBuilder builder;
  private final @Nullable Explanation explanation;
  private final List<Known> known = new ArrayList<>();
  private final List<Read> begun = new ArrayList<>();
  private final List<Memory> held = new ArrayList<>();

  // One entry for each input. An input that only has positions has no memory.
  private final List<Layout> layouts = new ArrayList<>();
  private final List<@Nullable Pinned> inputs = new ArrayList<>();

  private @Nullable Program program;
  private boolean touchesLoan;

  private Pass(DType outputType, @Nullable Explanation explanation) {
    this.builder = new ProgramBuilder(outputType);
    this.explanation = explanation;
  }

  /** Returns null if the arguments are those of an expression that has been computed meanwhile. */
  static @Nullable Pass tryPlan(
      DType outputType,
      List<Object> arguments,
      Function<Value[], List<Term>> results,
      @Nullable Explanation explanation) {
    return tryPlanWith(outputType, arguments, (pass, values) -> results.apply(values), explanation);
  }

  private static @Nullable Pass tryPlanWith(
      DType outputType,
      List<Object> arguments,
      BiFunction<Pass, Value[], List<Term>> results,
      @Nullable Explanation explanation) {
    Pass pass = new Pass(outputType, explanation);
    try {
      Value[] values = pass.values(arguments, null);
      pass.program = values == null ? null : pass.builder.build(results.apply(pass, values));
      return values == null ? null : pass;
    } finally {
      if (pass.program == null) {
        pass.close();
      }
    }
  }

  /**
   * Another thread may compute an inner expression during the planning, which then starts again.
   */
  static Pass plan(
      DType outputType, List<Object> arguments, Function<Value[], List<Term>> results) {
    return planWith(outputType, arguments, (pass, values) -> results.apply(values));
  }

  /** As {@link #plan}, for results that also read a {@link #table}. */
  static Pass planWith(
      DType outputType, List<Object> arguments, BiFunction<Pass, Value[], List<Term>> results) {
    while (true) {
      Pass pass = tryPlanWith(outputType, arguments, results, null);
      if (pass != null) {
        return pass;
      }
    }
  }

  /** A pass that runs no program, and only holds memory. */
  static Pass withoutProgram() {
    return new Pass(DType.BOOL, null);
  }

  /** Adds an input that is in memory and not empty, to a pass over the given shape. */
  Table table(Tensor table, Shape shape) {
    Layout layout = table.layout();
    layouts.add(new Layout(shape, new long[shape.ndim()], layout.offset()));
    inputs.add(new Pinned(table.storage(), pin(table.storage())));
    return builder.table(
        table.dtype(), layout.lowest() - layout.offset(), layout.highest() - layout.offset());
  }

  Program program() {
    return Objects.requireNonNull(program);
  }

  /** The layout of each operand, in a new array. */
  Layout[] layouts(Layout output) {
    Layout[] all = new Layout[layouts.size() + 1];
    all[0] = output;
    for (int i = 1; i < all.length; i++) {
      all[i] = layouts.get(i - 1);
    }
    return all;
  }

  /** Size alone decides, never timing, so that a program gives the same bits on every run. */
  boolean suitsJava(Backend backend, long elements) {
    boolean addressable = true;
    for (Memory memory : held) {
      addressable &= memory.block().isAddressable();
    }
    return addressable && backend.prefersJava(elements);
  }

  static Primitives primitives(Backend backend, boolean inJava) {
    return (inJava ? JvmBackend.INSTANCE : backend).primitives();
  }

  /**
   * Pins a storage that is in memory. To write it, the caller holds its lock or is its only user.
   */
  Memory pin(Storage storage) {
    Memory memory = storage.pin();
    held.add(memory);
    touchesLoan |= storage.isLent();
    return memory;
  }

  Block block(Storage storage, Memory pinned, boolean inJava) {
    if (inJava || !pinned.isOnHeap()) {
      return pinned.block();
    }
    Memory moved = storage.copyToDevice(pinned);
    held.add(moved);
    return moved.block();
  }

  /** The memory of each operand. */
  List<Block> blocks(Block output, boolean inJava) {
    List<Block> blocks = new ArrayList<>(inputs.size() + 1);
    blocks.add(output);
    for (Pinned input : inputs) {
      blocks.add(input == null ? output : block(input.storage, input.memory, inJava));
    }
    return blocks;
  }

  /** Counts a launch, and waits for it if code outside the library could touch its memory. */
  void launched(Backend backend) {
    backend.counters().countLaunch();
    if (touchesLoan) {
      backend.synchronize();
    }
  }

  @Override
  public void close() {
    held.forEach(Memory::close);
    begun.forEach(Read::end);
  }

  /**
   * {@code map} leads from the pass's axes to the arguments', and is null where they are the same.
   */
  private Value @Nullable [] values(List<Object> arguments, @Nullable AxisMap map) {
    Value[] values = new Value[arguments.size()];
    for (int i = 0; i < values.length; i++) {
      Value value = value(arguments.get(i), map);
      if (value == null) {
        return null;
      }
      values[i] = value;
    }
    return values;
  }

  private @Nullable Value value(Object argument, @Nullable AxisMap map) {
    if (argument instanceof Scalar scalar) {
      Value parameter = builder.parameter(scalar);
      return explanation == null ? parameter : explanation.scalar(parameter, scalar);
    }
    if (argument instanceof Layout positions) {
      layouts.add(map == null ? positions : map.apply(positions));
      inputs.add(null);
      return explanation == null ? builder.position() : explanation.positions(builder.position());
    }
    if (argument instanceof Tensor tensor) {
      Storage storage = tensor.storage();
      return view(storage, storage.content(), tensor.layout(), tensor.dtype());
    }
    Read read = (Read) argument;
    Read.Use use = read.begin();
    if (use == null) {
      return null;
    }
    begun.add(read);
    Layout layout = map == null ? use.place().layout() : map.apply(use.place().layout());
    return view(use.place().storage(), use.content(), layout, read.dtype());
  }

  private @Nullable Value view(Storage storage, Content content, Layout layout, DType dtype) {
    Memory memory = content.memory();
    if (memory != null) {
      held.add(memory);
    }
    for (Known earlier : known) {
      if (earlier.storage == storage
          && earlier.dtype == dtype
          && earlier.layout.coincidesWith(layout)) {
        return earlier.value;
      }
    }
    Value value =
        memory != null
            ? load(new Pinned(storage, memory), layout, dtype)
            : inline(Objects.requireNonNull(content.expression()), layout);
    if (value != null) {
      known.add(new Known(storage, layout, dtype, value));
    }
    return value;
  }

  private Value load(Pinned input, Layout layout, DType dtype) {
    layouts.add(layout);
    inputs.add(input);
    touchesLoan |= input.storage.isLent();
    Value value = builder.load(dtype);
    return explanation == null ? value : explanation.input(value, layout);
  }

  private @Nullable Value inline(Expression expression, Layout view) {
    // Admission computed every expression that is read in a way that has no map.
    AxisMap map = Objects.requireNonNull(AxisMap.of(view, expression.layout()));
    Call call = expression.call();
    Value[] arguments = values(call.arguments(), map);
    if (arguments == null) {
      return null;
    }
    Value value = call.formula().apply(arguments).to(expression.dtype());
    if (explanation != null) {
      return explanation.call(value, call.function(), arguments);
    }
    expression.markRun();
    return value;
  }
}
