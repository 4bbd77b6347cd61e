package org.ndcl.internal.lazy;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.ProgramCache;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.AxisMap;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.opencl.Discovery;

/**
 * One call of a kernel, or of its Java form, while it is planned and launched. It inlines pending
 * arguments into one program, and pins the memory that the program reads until it is closed. It
 * materializes no expression, and waits for no storage's lock.
 */
final class KernelCall implements AutoCloseable {
  private static final long[] NO_PARAMETERS = {};
  private static final Memory[] NO_MEMORY = {};
  private static final Layout[] NO_LAYOUTS = {};
  private static final @Nullable PinnedInput[] NO_INPUTS = {null};

  /** A view of a pending result, and the number of the program step that gives its value. */
  private record Inlined(Storage storage, Layout layout, int value, @Nullable Inlined earlier) {}

  /** The storages to read in place of pending ones; see {@link RowFusion}. */
  private final Map<Storage, Storage> substitutes;

  private final @Nullable Explanation explanation;

  /**
   * Read once: if an output stayed on the heap and then left it as an input, the write would be
   * lost.
   */
  private final boolean haveDriversLoaded = Discovery.hasLoaded();

  /** The last of the views in memory that the call reads. Each leads to the one before. */
  private @Nullable PinnedInput pinned;

  private @Nullable Inlined inlined;

  // The operands of the program. Place 0 is left for the output.
  private Layout[] layouts = NO_LAYOUTS;

  /** Null for an operand that only has positions. */
  private @Nullable PinnedInput[] inputs = NO_INPUTS;

  private int operandCount = 1;
  private long[] parameters = NO_PARAMETERS;
  private int parameterCount;
  private Memory[] held = NO_MEMORY;
  private int heldCount;
  private ProgramCache steps = ProgramCache.empty();
  private boolean touchesSharedMemory;
  private boolean isAddressable = true;

  /** The log of an input whose values must be restored before the call can be planned. */
  private @Nullable UndoLog toRestore;

  /** Likewise a reduction that must be computed first. */
  private @Nullable PendingReduction toCompute;

  private KernelCall(Map<Storage, Storage> substitutes, @Nullable Explanation explanation) {
    this.substitutes = substitutes;
    this.explanation = explanation;
  }

  /**
   * Plans a call over the arguments. Returns null if the planning must start again: another thread
   * has materialized an expression that they belong to, or an input had to be restored or reduced
   * first.
   */
  static @Nullable KernelCall tryOver(
      Argument[] arguments, Map<Storage, Storage> substitutes, @Nullable Explanation explanation) {
    KernelCall kernel = new KernelCall(substitutes, explanation);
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
    if (kernel.toCompute != null) {
      kernel.toCompute.run(false);
    }
    return isPlanned ? kernel : null;
  }

  /** Plans a call over the arguments, as often as it takes. */
  static KernelCall over(Argument[] arguments) {
    return over(arguments, Map.of());
  }

  static KernelCall over(Argument[] arguments, Map<Storage, Storage> substitutes) {
    while (true) {
      KernelCall kernel = tryOver(arguments, substitutes, null);
      if (kernel != null) {
        return kernel;
      }
    }
  }

  /** A call with no fused program, which only pins memory for a {@link PrimitiveCall}. */
  static KernelCall withoutProgram() {
    return new KernelCall(Map.of(), null);
  }

  /** Replaces the values of the call's arguments with that of its result. */
  void apply(Call call, DType result) {
    steps = steps.apply(call.formula(), call.arguments().length, result);
  }

  /** Adds a lookup table, which is in memory and not empty, to a call over the given shape. */
  void addTable(Tensor table, Shape shape) {
    Layout layout = table.layout();
    Layout fixed = new Layout(shape, new long[shape.ndim()], layout.offset());
    PinnedInput source = new PinnedInput(table.storage(), fixed, table.dtype());
    hold(source);
    addInput(source, Objects.requireNonNull(source.memory));
    addParameter(layout.lowest() - layout.offset());
    addParameter(layout.highest() - layout.offset());
    steps = steps.table(table.dtype());
  }

  Program program(DType outputType, ProgramCache.Results results) {
    Program program = steps.finish(outputType, results);
    return parameterCount == 0 ? program : program.with(Arrays.copyOf(parameters, parameterCount));
  }

  /** The layout of each operand, in a new array. */
  Layout[] layouts(Layout output) {
    Layout[] all = new Layout[operandCount];
    all[0] = output;
    for (int i = 1; i < all.length; i++) {
      all[i] = layouts[i];
    }
    return all;
  }

  /** As {@link #layouts}, for an output that holds the elements from some index of each axis on. */
  Layout[] layoutsOfPart(Layout output, long[] starts) {
    Layout[] all = layouts(output);
    for (int i = 1; i < all.length; i++) {
      long offset = all[i].offset();
      for (int axis = 0; axis < starts.length; axis++) {
        offset += starts[axis] * all[i].stride(axis);
      }
      all[i] = new Layout(output.shape(), all[i].strides(), offset);
    }
    return all;
  }

  boolean operandsFit() {
    return FusionCost.operandsFit(operandCount - 1, parameterCount);
  }

  /** Whether the work is too small to be queued. */
  boolean suitsJava(Backend backend, long elements) {
    return isAddressable && backend.prefersJava(elements);
  }

  /** Whether the work goes to {@link Backend#hostPrimitives}, and so may stay on the heap. */
  boolean staysOnHost(Backend backend, long work) {
    return (isAddressable && backend.stagesHeapMemory()) || suitsJava(backend, work);
  }

  /** Whether Java loops would run the work if its kernel were not built yet. */
  boolean startsInJava(Backend backend) {
    return isAddressable && backend.buildsInBackground();
  }

  static Primitives primitives(Backend backend, long work, boolean inJava) {
    return inJava ? backend.hostPrimitives(work) : backend.primitives(work);
  }

  /**
   * Pins a storage that is in memory. To write it, the caller holds its lock or is its only user.
   */
  Memory pin(Storage storage) {
    return hold(storage, storage.pin());
  }

  /** Takes over a reference to memory that is, or will be, a storage's. */
  Memory hold(Storage storage, Memory memory) {
    if (memory.isCounted()) {
      if (heldCount == held.length) {
        Memory[] more = new Memory[2 * heldCount + 4];
        System.arraycopy(held, 0, more, 0, heldCount);
        held = more;
      }
      held[heldCount++] = memory;
    }
    note(storage, memory);
    return memory;
  }

  /**
   * The memory to use in place of some that is held. A kernel gets a copy of that on the heap. A
   * large array leaves the heap once it can, or each direct call would copy it.
   */
  Memory reachable(Storage storage, Memory memory, boolean inJava) {
    return !memory.isOnHeap() || (inJava && !leavesHeap(storage))
        ? memory
        : hold(storage, storage.copyToDevice(memory, false));
  }

  private boolean leavesHeap(Storage storage) {
    return storage.isTooLargeForHeap()
        && haveDriversLoaded
        && !storage.backend().pool().isEvicting();
  }

  Block block(Storage storage, Memory memory, boolean inJava) {
    return reachable(storage, memory, inJava).block();
  }

  /** Pins a new storage that the call will fill, and moves it to where the call can write. */
  Block output(Storage fresh, boolean inJava) {
    Memory written = reachable(fresh, pin(fresh), inJava);
    // During an eviction, a storage does not adopt its copy by itself.
    if (written != fresh.unpinnedMemory() && written.tryRetain()) {
      fresh.publish(written);
    }
    return written.block();
  }

  /** The memory of each operand. */
  List<Block> blocks(Block output, boolean inJava) {
    Block[] blocks = new Block[operandCount];
    for (int i = 0; i < blocks.length; i++) {
      PinnedInput source = inputs[i];
      blocks[i] =
          source != null && source.memory != null
              ? block(source.storage, source.memory, inJava)
              : output;
    }
    return Arrays.asList(blocks);
  }

  void launched(Backend backend) {
    backend.counters().countLaunch();
    awaitIfShared(backend);
  }

  /** Waits for the launch if code outside the library could touch its memory. */
  void awaitIfShared(Backend backend) {
    if (touchesSharedMemory) {
      backend.synchronize();
    }
  }

  @Override
  public void close() {
    for (int i = 0; i < heldCount; i++) {
      held[i].close();
    }
    for (PinnedInput source = pinned; source != null; source = source.earlier) {
      source.close();
    }
  }

  /**
   * Adds the steps for some arguments, and returns false if the planning must start again. {@code
   * map} leads from the kernel's axes to the arguments', and is null where they are the same.
   */
  private boolean addAll(Argument[] arguments, @Nullable AxisMap map) {
    for (Argument argument : arguments) {
      if (argument instanceof Argument.Parameter parameter) {
        addScalar(parameter.value());
      } else if (argument instanceof Argument.Positions positions) {
        addPositions(mapped(positions.layout(), map));
      } else if (!addArray(argument, map)) {
        return false;
      }
    }
    return true;
  }

  private boolean addArray(Argument argument, @Nullable AxisMap map) {
    PendingRead.Place place = argument instanceof PendingRead read ? read.place() : null;
    Storage storage = place != null ? place.storage() : ((Tensor) argument).storage();
    Layout view = place != null ? place.layout() : ((Tensor) argument).layout();
    // A pending storage has never been written, so a read of one need not begin.
    Storage substitute = substitutes.isEmpty() ? null : substitutes.get(storage);
    if (substitute != null) {
      return load(new PinnedInput(substitute, mapped(view, map), substitute.dtype()));
    }
    Expression pending = storage.expression();
    if (pending != null) {
      return inline(storage, pending, mapped(view, map));
    }
    PendingReduction reduction = storage.reduction();
    if (reduction != null) {
      toCompute = explanation == null ? reduction : null;
      return explanation != null && explain(reduction, explanation);
    }
    PinnedInput source =
        argument instanceof PendingRead read
            ? read.begin(map)
            : new PinnedInput(storage, view, ((Tensor) argument).dtype());
    return source != null && load(source);
  }

  private boolean inline(Storage storage, Expression pending, Layout view) {
    if (tryReuse(storage, view)) {
      return true;
    }
    // FusionPolicy has materialized every expression that is read through a view with no AxisMap.
    AxisMap inner =
        view.coincidesWith(pending.layout())
            ? null
            : Objects.requireNonNull(AxisMap.of(view, pending.layout()));
    if (!addAll(pending.call().arguments(), inner)) {
      return false;
    }
    apply(pending.call(), pending.dtype());
    if (explanation != null) {
      explanation.call(pending.call().function(), pending.call().arguments().length);
    } else {
      pending.markRun();
    }
    inlined = new Inlined(storage, view, steps.length(), inlined);
    return true;
  }

  /** Adds the steps of a reduction, only for their text. */
  private boolean explain(PendingReduction reduction, Explanation text) {
    if (tryReuse(reduction.handle(), Layout.SCALAR)) {
      return true;
    }
    if (!addAll(reduction.arguments(), null)) {
      return false;
    }
    steps = steps.apply(Planner.IDENTITY, reduction.arguments().length, DType.BOOL);
    text.reduction(reduction);
    inlined = new Inlined(reduction.handle(), Layout.SCALAR, steps.length(), inlined);
    return true;
  }

  private static Layout mapped(Layout layout, @Nullable AxisMap map) {
    return map == null ? layout : map.apply(layout);
  }

  private void addScalar(Scalar scalar) {
    addParameter(scalar.real());
    if (Kind.isComplex(scalar.type())) {
      addParameter(scalar.imag());
    }
    steps = steps.parameter(scalar.type());
    if (explanation != null) {
      explanation.scalar(scalar);
    }
  }

  private void addParameter(long bits) {
    if (parameterCount == parameters.length) {
      parameters = Arrays.copyOf(parameters, 2 * parameterCount + 4);
    }
    parameters[parameterCount++] = bits;
  }

  private void addPositions(Layout positions) {
    addOperand(positions, null);
    steps = steps.position();
    if (explanation != null) {
      explanation.positions();
    }
  }

  private boolean load(PinnedInput source) {
    hold(source);
    for (PinnedInput other = source.earlier; other != null; other = other.earlier) {
      if (other.isSameAs(source) && other.value != 0) {
        again(other.value);
        return true;
      }
    }
    if (source.undoLog != null && explanation == null) {
      toRestore = source.undoLog;
      return false;
    }
    if (source.memory != null) {
      addInput(source, source.memory);
    }
    steps = steps.load(source.dtype);
    if (explanation != null) {
      explanation.input(source.dtype, source.layout);
    }
    source.value = steps.length();
    return true;
  }

  private boolean tryReuse(Storage storage, Layout view) {
    for (Inlined other = inlined; other != null; other = other.earlier) {
      if (other.storage == storage && other.layout.coincidesWith(view)) {
        again(other.value);
        return true;
      }
    }
    return false;
  }

  private void again(int value) {
    steps = steps.again(value);
    if (explanation != null) {
      explanation.again(value);
    }
  }

  private void hold(PinnedInput source) {
    source.earlier = pinned;
    pinned = source;
  }

  private void addInput(PinnedInput source, Memory memory) {
    addOperand(source.layout, source);
    note(source.storage, memory);
  }

  private void addOperand(Layout layout, @Nullable PinnedInput source) {
    if (layouts == NO_LAYOUTS) {
      layouts = new Layout[4];
      inputs = new PinnedInput[4];
    } else if (operandCount == layouts.length) {
      layouts = Arrays.copyOf(layouts, 3 * operandCount);
      inputs = Arrays.copyOf(inputs, 3 * operandCount);
    }
    layouts[operandCount] = layout;
    inputs[operandCount++] = source;
  }

  private void note(Storage storage, Memory memory) {
    touchesSharedMemory |= storage.isSharedExternally();
    isAddressable &= storage.suitsJava(memory);
  }
}
