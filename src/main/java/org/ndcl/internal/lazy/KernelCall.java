package org.ndcl.internal.lazy;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.ir.Cacheable;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.layout.AxisMap;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.Memory;

/**
 * One call of a kernel, or of its Java form, while it is planned and launched. It inlines pending
 * arguments into one program, and pins the memory that the program reads until it is closed. It
 * materializes no expression and waits for no storage's lock.
 */
final class KernelCall implements AutoCloseable {
  /** The results of a map, whose last step leaves the output's element. */
  static final ProgramCache.Results ELEMENT =
      (ProgramCache.Results & Cacheable) (tables, values) -> values[0].parts();

  private final @Nullable Explanation explanation;

  /** Every view that the call reads, whether it is in memory or inlined. */
  private final List<PinnedInput> sources = new ArrayList<>();

  private final List<Memory> held = new ArrayList<>(2);
  private final List<Long> parameters = new ArrayList<>(4);

  /** For each input, its source, or the layout of one that only has positions. */
  private final List<Object> inputs = new ArrayList<>(4);

  private ProgramCache steps = ProgramCache.empty();
  private boolean touchesSharedMemory;
  private boolean isAddressable = true;

  /** The log of an input whose values must be restored before the call can be planned. */
  private @Nullable UndoLog toRestore;

  private KernelCall(@Nullable Explanation explanation) {
    this.explanation = explanation;
  }

  /**
   * Plans a call over the arguments. Returns null if the planning must start again: another thread
   * has materialized an expression that they belong to, or an input had to be restored first.
   */
  static @Nullable KernelCall tryOver(List<Object> arguments, @Nullable Explanation explanation) {
    KernelCall kernel = new KernelCall(explanation);
    boolean isPlanned = false;
    try {
      isPlanned = kernel.addAll(arguments, null);
    } finally {
      if (!isPlanned) {
        kernel.close();
      }
    }
    if (kernel.toRestore != null) {
      kernel.toRestore.restore();
    }
    return isPlanned ? kernel : null;
  }

  /** Plans a call over the arguments, as often as it takes. */
  static KernelCall over(List<Object> arguments) {
    while (true) {
      KernelCall kernel = tryOver(arguments, null);
      if (kernel != null) {
        return kernel;
      }
    }
  }

  /** A call with no fused program, which only pins memory for a {@link PrimitiveCall}. */
  static KernelCall withoutProgram() {
    return new KernelCall(null);
  }

  /** Replaces the values of the call's arguments with that of its result. */
  void apply(Call call, DType result) {
    steps = steps.apply(call.formula(), call.arguments().size(), result);
  }

  /** Adds a lookup table, which is in memory and not empty, to a call over the given shape. */
  void addTable(Tensor table, Shape shape) {
    Layout layout = table.layout();
    Layout fixed = new Layout(shape, new long[shape.ndim()], layout.offset());
    PinnedInput source = new PinnedInput(table.storage(), fixed, table.dtype(), null);
    sources.add(source);
    addInput(source, Objects.requireNonNull(source.memory));
    parameters.add(layout.lowest() - layout.offset());
    parameters.add(layout.highest() - layout.offset());
    steps = steps.table(table.dtype());
  }

  Program program(DType outputType, ProgramCache.Results results) {
    return steps.finish(outputType, results, parameters);
  }

  /** The layout of each operand, in a new array. */
  Layout[] layouts(Layout output) {
    Layout[] all = new Layout[inputs.size() + 1];
    all[0] = output;
    for (int i = 1; i < all.length; i++) {
      Object input = inputs.get(i - 1);
      all[i] = input instanceof PinnedInput source ? source.layout : (Layout) input;
    }
    return all;
  }

  /**
   * Whether the work is too small for a kernel. Larger work may run in Java too, but that is the
   * device's affair: its operands move off the heap either way.
   */
  boolean suitsJava(Backend backend, long elements) {
    return isAddressable && backend.prefersJava(elements);
  }

  /** Whether Java loops would run the work if its kernel were not built yet. */
  boolean startsInJava(Backend backend) {
    return isAddressable && backend.buildsInBackground();
  }

  static Primitives primitives(Backend backend, long work, boolean inJava) {
    return inJava ? JvmBackend.LOOPS : backend.primitives(work);
  }

  /**
   * Pins a storage that is in memory. To write it, the caller holds its lock or is its only user.
   */
  Memory pin(Storage storage) {
    Memory memory = storage.pin();
    held.add(memory);
    note(storage, memory);
    return memory;
  }

  /** The block to use for pinned memory. A kernel gets a device copy of memory on the heap. */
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
    for (int i = 0; i < inputs.size(); i++) {
      blocks.add(
          inputs.get(i) instanceof PinnedInput source && source.memory != null
              ? block(source.storage, source.memory, inJava)
              : output);
    }
    return blocks;
  }

  /** Counts a launch, and waits for it if code outside the library could touch its memory. */
  void launched(Backend backend) {
    backend.counters().countLaunch();
    if (touchesSharedMemory) {
      backend.synchronize();
    }
  }

  @Override
  public void close() {
    for (int i = 0; i < held.size(); i++) {
      held.get(i).close();
    }
    for (int i = 0; i < sources.size(); i++) {
      sources.get(i).close();
    }
  }

  /**
   * Adds the steps for some arguments, and returns false if the planning must start again. {@code
   * map} leads from the kernel's axes to the arguments', and is null where they are the same.
   */
  private boolean addAll(List<Object> arguments, @Nullable AxisMap map) {
    for (int i = 0; i < arguments.size(); i++) {
      Object argument = arguments.get(i);
      if (argument instanceof Scalar scalar) {
        addScalar(scalar);
      } else if (argument instanceof Layout positions) {
        addPositions(map == null ? positions : map.apply(positions));
      } else {
        PinnedInput source =
            argument instanceof Tensor tensor
                ? new PinnedInput(tensor.storage(), tensor.layout(), tensor.dtype(), null)
                : ((PendingRead) argument).begin(map);
        if (source == null || !add(source)) {
          return false;
        }
      }
    }
    return true;
  }

  private void addScalar(Scalar scalar) {
    parameters.add(scalar.real());
    if (Kind.isComplex(scalar.type())) {
      parameters.add(scalar.imag());
    }
    steps = steps.parameter(scalar.type());
    if (explanation != null) {
      explanation.scalar(scalar);
    }
  }

  private void addPositions(Layout positions) {
    inputs.add(positions);
    steps = steps.position();
    if (explanation != null) {
      explanation.positions();
    }
  }

  private boolean add(PinnedInput source) {
    sources.add(source);
    for (int i = 0; i < sources.size(); i++) {
      PinnedInput earlier = sources.get(i);
      if (earlier.value != 0 && earlier.isSameAs(source)) {
        steps = steps.again(earlier.value);
        if (explanation != null) {
          explanation.again(earlier.value);
        }
        return true;
      }
    }
    if (source.undoLog != null && explanation == null) {
      toRestore = source.undoLog;
      return false;
    }
    if (source.expression == null) {
      if (source.memory != null) {
        addInput(source, source.memory);
      }
      steps = steps.load(source.dtype);
      if (explanation != null) {
        explanation.input(source.dtype, source.layout);
      }
    } else if (!inline(source.expression, source.layout)) {
      return false;
    }
    source.value = steps.length();
    return true;
  }

  private boolean inline(Expression expression, Layout view) {
    // FusionPolicy has materialized every expression that is read through a view with no AxisMap.
    AxisMap map =
        view.coincidesWith(expression.layout())
            ? null
            : Objects.requireNonNull(AxisMap.of(view, expression.layout()));
    Call call = expression.call();
    if (!addAll(call.arguments(), map)) {
      return false;
    }
    apply(call, expression.dtype());
    if (explanation != null) {
      explanation.call(call.function(), call.arguments().size());
    } else {
      expression.markRun();
    }
    return true;
  }

  private void addInput(PinnedInput source, Memory memory) {
    inputs.add(source);
    note(source.storage, memory);
  }

  private void note(Storage storage, Memory memory) {
    touchesSharedMemory |= storage.isSharedExternally();
    isAddressable &= memory.block().isAddressable();
  }
}
