package org.ndcl.internal.lazy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.backend.Bands;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.backend.ReduceOrder;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.ir.Cacheable;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.ProgramCache;
import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Table;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.jvm.JvmCopy;
import org.ndcl.internal.jvm.interpreter.JvmReduce;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.HeapArray;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.tracking.Tracking;

/**
 * Reduces over any axes in stages. Each stage folds chunks of one axis, and the first has the
 * input's expression fused into it. Where the order of merges can change a bit of the result, the
 * stages follow from the input's shape and order alone, never from the arrays that its expression
 * reads, so fusion changes none.
 */
public final class ReductionPlanner {
  /** The fastest axis goes first if it shrinks the input at least this much. */
  private static final int LONG_AXIS = 256;

  /**
   * Stage one adds 8 values in sequence (NumPy: 16). Later stages are small, and fully pairwise.
   */
  private static final int FIRST_SEQUENCE = 8;

  private static final int PAIRWISE = 2;

  /** Java loops reduce this much about as soon as a kernel has begun. It is one chunk at most. */
  private static final int MAX_BYTES_AT_ONCE = 32 << 10;

  /** Java searches adjacent elements about as fast as it copies them for a kernel. */
  private static final int MAX_BYTES_SEARCHED_AT_ONCE = 128 << 10;

  /** A run outside the heap is quicker to copy there than to plan, up to this size. */
  private static final int MAX_COPIED_BYTES = 2 << 10;

  /** Up to this size, storing one call's result and reducing that is quicker than fusing them. */
  private static final int MAX_UNFUSED_BYTES = 8 << 10;

  /** The entry of a later stage, whose arguments are the values of a state. */
  private static final class AsStates implements ProgramCache.Results, Cacheable {
    static final ProgramCache.Results INSTANCE = new AsStates();

    @Override
    public List<Term> of(Table[] tables, Value[] values) {
      List<Term> state = new ArrayList<>(values.length);
      for (Value value : values) {
        state.add(value.real());
      }
      return state;
    }
  }

  private final Backend backend;
  private final UsmType usmType;
  private final Layout input;
  private final int itemSize;
  private final Reducer reducer;
  private final long axisSet;

  /** The input's axes, slowest first. The states of every stage lie in this order. */
  private final int[] order;

  /** The layout of the last states, with the reduced axes at length 1. */
  private final Layout reduced;

  /** The same as the caller sees it. */
  private final Layout result;

  /** What takes the launches, or null if they run at once. */
  private final @Nullable RowFusion fusion;

  private ReductionPlanner(Tensor input, long axisSet, boolean keepsAxes, Reducer reducer) {
    this.fusion = null;
    this.backend = input.backend();
    this.usmType = input.usmType();
    this.input = input.layout();
    this.itemSize = input.dtype().itemSize();
    this.reducer = reducer;
    this.axisSet = axisSet;
    this.order = input.layout().axesSlowestFirst();
    long[] lengths = new long[order.length];
    for (int axis = 0; axis < lengths.length; axis++) {
      lengths[axis] = isReduced(axis) ? 1 : input.shape().get(axis);
    }
    this.reduced = Layout.dense(Shape.of(lengths), order);
    this.result = keepsAxes ? reduced : Rearranging.drop(reduced, axisSet);
  }

  private ReductionPlanner(ReductionPlanner other, Reducer reducer, @Nullable RowFusion fusion) {
    this.fusion = fusion;
    this.backend = other.backend();
    this.usmType = other.usmType;
    this.input = other.input;
    this.itemSize = other.itemSize;
    this.reducer = reducer;
    this.axisSet = other.axisSet;
    this.order = other.order;
    this.reduced = other.reduced;
    this.result = other.result;
  }

  /**
   * Returns one tensor for each value of the state.
   *
   * @param deferredAs the function's name if the states may be pending, or null to compute them now
   * @param arguments the input, then any others of its shape, as in a {@link Call}. For an argmin
   *     or argmax, those are the indices in C order.
   * @param keepsAxes whether the reduced axes stay, at length 1
   * @param entry turns one element of the arguments into a state
   */
  public static Tensor[] run(
      @Nullable String deferredAs,
      Argument[] arguments,
      long axisSet,
      boolean keepsAxes,
      ProgramCache.Results entry,
      Reducer reducer) {
    if (Tracking.sees(arguments)) {
      return Tracking.recorder()
          .reduce(
              arguments,
              axisSet,
              entry,
              reducer,
              () -> run(deferredAs, arguments, axisSet, keepsAxes, entry, reducer));
    }
    Tensor input = (Tensor) arguments[0];
    boolean isPlain = arguments.length == (reducer.goal() == null ? 1 : 2);
    Tensor[] few =
        isPlain && isOneShortRun(input, axisSet, reducer)
            ? tryRunAtOnce(input, keepsAxes, entry, reducer)
            : null;
    if (few != null) {
      return few;
    }
    ReductionPlanner planner = new ReductionPlanner(input, axisSet, keepsAxes, reducer);
    for (int i = 0; i < reducer.size(); i++) {
      Tensor.requireSupport(planner.backend, planner.stateType(i));
    }
    if (input.size() == 0) {
      return planner.identities();
    }
    if (deferredAs != null && PendingReduction.suits(input, planner)) {
      return PendingReduction.defer(deferredAs, planner, arguments, entry);
    }
    FusionPolicy.fuseOrMaterializeNow(arguments);
    return planner.stages(arguments, entry);
  }

  /** The same reduction with another state, and perhaps as part of a fusion. */
  ReductionPlanner with(Reducer other, @Nullable RowFusion whole) {
    return new ReductionPlanner(this, other, whole);
  }

  Backend backend() {
    return backend.resolveIfLoaded();
  }

  UsmType usmType() {
    return usmType;
  }

  Layout input() {
    return input;
  }

  int itemSize() {
    return itemSize;
  }

  Reducer reducer() {
    return reducer;
  }

  Layout result() {
    return result;
  }

  List<Integer> axes() {
    List<Integer> axes = new ArrayList<>();
    for (int axis = 0; axis < order.length; axis++) {
      if (isReduced(axis)) {
        axes.add(axis);
      }
    }
    return axes;
  }

  /** Whether another reduction has the same stages, given the same state. */
  boolean foldsAs(ReductionPlanner other) {
    return backend() == other.backend()
        && usmType == other.usmType
        && axisSet == other.axisSet
        && input.shape().equals(other.input.shape())
        && Arrays.equals(order, other.order);
  }

  /** Bands of about so many bytes of the input, or null if the reduction is not along rows. */
  @Nullable Bands bands(long bytes) {
    return Bands.of(input, axisSet, Math.max(bytes / itemSize, 1));
  }

  /** Runs all stages, or adds them to the fusion, and returns the last states. */
  Tensor[] stages(Argument[] arguments, ProgramCache.Results entry) {
    Tensor[] states = stage(arguments, input, entry, FIRST_SEQUENCE);
    while (states[0].size() > result.size()) {
      Tensor[] partial = states;
      try {
        states = stage(partial, partial[0].layout(), AsStates.INSTANCE, PAIRWISE);
      } finally {
        closeAll(partial);
      }
    }
    return states;
  }

  /** Whether a reduction takes all of a small array, as a single chunk. */
  private static boolean isOneShortRun(Tensor input, long axisSet, Reducer reducer) {
    long length = input.size();
    return length > 0
        && length <= longestAtOnce(input, reducer)
        && axisSet == AxisLists.range(0, input.ndim())
        && (input.ndim() <= 1
            || (reducer.isExact() && input.layout().evenStride() != Layout.UNEVEN))
        && input.backend().prefersJava(length);
  }

  /** A search takes strided elements one at a time, so narrow ones cost as much as wide ones. */
  private static int longestAtOnce(Tensor input, Reducer reducer) {
    int itemSize = input.dtype().itemSize();
    if (reducer.goal() == null) {
      return MAX_BYTES_AT_ONCE / itemSize;
    }
    return input.layout().evenStride() == 1
        ? MAX_BYTES_SEARCHED_AT_ONCE / itemSize
        : MAX_BYTES_AT_ONCE / Long.BYTES;
  }

  /**
   * Reduces one short run in Java, or returns null unless it is on the heap or worth copying there.
   * Planning the same single stage would take longer than running it does.
   */
  private static Tensor @Nullable [] tryRunAtOnce(
      Tensor input, boolean keepsAxes, ProgramCache.Results entry, Reducer reducer) {
    Layout layout = input.layout();
    int length = (int) layout.size();
    Storage storage = input.storage();
    int bytes = length * input.dtype().itemSize();
    Expression pending = storage.expression();
    if (pending != null && bytes <= MAX_UNFUSED_BYTES) {
      FusionPolicy.noteDeferredInVain(pending);
    }
    HeapArray[] values = null;
    try (Memory memory = storage.tryPin()) {
      HeapArray array = memory != null && memory.block() instanceof HeapArray own ? own : null;
      Layout run = layout;
      if (array == null
          && memory != null
          && storage.suitsJava(memory)
          && bytes <= MAX_COPIED_BYTES) {
        array = HeapArray.of(input.dtype(), length);
        run = Layout.contiguous(layout.shape(), Order.C);
        JvmCopy.copy(input.dtype(), memory.block().awaitBytes(), layout, array, run);
      }
      if (array != null) {
        DType firstType = reducer.identity().get(0).type();
        ProgramCache steps = ProgramCache.empty().load(input.dtype());
        Program program =
            (reducer.goal() == null ? steps : steps.position()).finish(firstType, entry);
        ReduceOrder order = ReduceOrder.of(length, 1, reducer, FIRST_SEQUENCE);
        values =
            JvmReduce.tryRunOne(
                program, reducer, order, array, run.offset(), run.evenStride(), length);
      }
    }
    if (values == null) {
      return null;
    }
    Backend backend = input.backend();
    backend.counters().countLaunch();
    long axisSet = AxisLists.range(0, layout.ndim());
    Layout result =
        keepsAxes
            ? Layout.contiguous(Rearranging.insert(Layout.SCALAR, axisSet).shape(), Order.C)
            : Layout.SCALAR;
    Tensor[] states = new Tensor[values.length];
    for (int i = 0; i < states.length; i++) {
      DType type = reducer.identity().get(i).type();
      Tensor.requireSupport(backend, type);
      Storage state = Storage.onHeap(backend, storage.usmType(), type, 1, Memory.onHeap(values[i]));
      states[i] = new Tensor(state, result, type, false);
    }
    return states;
  }

  /** Runs one stage, and returns its states. */
  private Tensor[] stage(
      Argument[] arguments, Layout folded, ProgramCache.Results entry, int sequence) {
    if (fusion != null) {
      return stage(fusion.kernelOver(arguments), folded, entry, sequence);
    }
    try (KernelCall kernel = KernelCall.over(arguments)) {
      return stage(kernel, folded, entry, sequence);
    }
  }

  private Tensor[] stage(
      KernelCall kernel, Layout folded, ProgramCache.Results entry, int sequence) {
    Tensor[] states = new Tensor[reducer.size()];
    try {
      Program program = kernel.program(stateType(0), entry);
      Layout[] operands = kernel.layouts(folded);
      if (reducer.isExact() || sequence == PAIRWISE) {
        mergeNeighbours(operands);
      }
      Shape shape = operands[0].shape();
      int axis = chooseAxis(shape);
      long length = axis < 0 ? 1 : shape.get(axis);
      ReduceOrder reduceOrder = ReduceOrder.of(length, sizeAfter(shape, axis), reducer, sequence);
      boolean inJava = kernel.staysOnHost(backend, shape.size());
      Primitives primitives = KernelCall.primitives(backend, shape.size(), inJava);
      int longest = (int) Math.min(length, primitives.longestChunk(reduceOrder));
      long chunks = longest == length ? 1 : (length - 1) / longest + 1;
      boolean isEven = chunks > 1 && canBeEven(length, chunks, longest);
      int spacing = isEven ? (int) (length / chunks) : longest;
      int chunk = isEven ? (int) (length - (chunks - 1) * spacing) : longest;
      boolean isLast = chunk * result.size() == shape.size();
      operands[0] = isLast ? reduced : Layout.dense(shape.with(axis, chunks), order);
      Block[] outputs = new Block[states.length];
      for (int i = 0; i < states.length; i++) {
        states[i] = Tensor.allocate(backend, stateType(i), isLast ? result : operands[0], usmType);
        outputs[i] = outputOf(states[i], kernel, inJava);
      }
      List<Block> blocks = kernel.blocks(outputs[0], inJava);
      long[] strides = strides(operands, axis);
      // The whole chunks, and then a shorter one, so that all chunks of a launch are equally long.
      for (long first = 0; first < chunks; ) {
        long rest = length - first * spacing;
        long count = rest < chunk ? 1 : (rest - chunk) / spacing + 1;
        // The loops follow operand 0, which for a single chunk has length 1 on its axis.
        Layout[] layouts =
            chunks == 1 ? operands : chunkStarts(operands, axis, first, count, spacing);
        MapPlan starts = new MapPlan(program, LoopNest.of(layouts), blocks);
        int size = (int) Math.min(chunk, rest);
        ReducePlan plan =
            new ReducePlan(starts, reducer, Arrays.asList(outputs), strides, size, reduceOrder);
        launch(plan, layouts, kernel, primitives, inJava);
        first += count;
      }
      return states;
    } catch (RuntimeException e) {
      closeAll(states);
      throw e;
    }
  }

  /** Pins a new state. The bands of a fusion write only outside the heap. */
  private Block outputOf(Tensor state, KernelCall kernel, boolean inJava) {
    return kernel.output(state.storage(), inJava && fusion == null);
  }

  private void launch(
      ReducePlan plan,
      Layout[] operands,
      KernelCall kernel,
      Primitives primitives,
      boolean inJava) {
    if (fusion != null) {
      fusion.add(plan, operands, inJava);
    } else {
      primitives.reduce(plan);
      kernel.launched(backend);
    }
  }

  /**
   * Whether the chunks of an axis may all have one length, and so take one launch. They then
   * overlap by what the division leaves over.
   */
  private boolean canBeEven(long length, long chunks, int longest) {
    long overlap = length % chunks;
    return length / chunks + overlap <= longest
        && (overlap == 0 ? reducer.isExact() : reducer.isIdempotent());
  }

  private Tensor[] identities() {
    Tensor[] states = new Tensor[reducer.size()];
    try {
      for (int i = 0; i < states.length; i++) {
        Scalar identity = reducer.identity().get(i);
        states[i] = Tensor.allocate(backend, identity.type(), result, usmType);
        Planner.fill(states[i], identity);
      }
      return states;
    } catch (RuntimeException e) {
      closeAll(states);
      throw e;
    }
  }

  DType stateType(int value) {
    return reducer.identity().get(value).type();
  }

  private boolean isReduced(int axis) {
    return AxisLists.contains(axisSet, axis);
  }

  /**
   * Moves the length of each reduced axis into the next faster one, if that is reduced too and the
   * two are one run in every input.
   */
  private void mergeNeighbours(Layout[] operands) {
    for (int place = 1; place < order.length; place++) {
      int slow = order[place - 1];
      int fast = order[place];
      Shape shape = operands[0].shape();
      long length = shape.get(fast);
      boolean merges = isReduced(slow) && isReduced(fast) && shape.get(slow) > 1;
      for (int i = 1; merges && length > 1 && i < operands.length; i++) {
        merges = operands[i].stride(slow) == operands[i].stride(fast) * length;
      }
      if (merges) {
        long[] lengths = shape.toArray();
        lengths[fast] *= lengths[slow];
        lengths[slow] = 1;
        Shape merged = Shape.of(lengths);
        for (int i = 0; i < operands.length; i++) {
          long[] strides = operands[i].strides();
          strides[fast] = strides[length > 1 ? fast : slow];
          operands[i] = new Layout(merged, strides, operands[i].offset());
        }
      }
    }
  }

  /**
   * The axis to reduce next, or -1 if none is reduced. A long axis is preferred, since it leaves
   * few partial states.
   */
  private int chooseAxis(Shape shape) {
    int chosen = -1;
    for (int place = order.length - 1; place >= 0; place--) {
      int axis = order[place];
      if (isReduced(axis)
          && (chosen < 0
              || (shape.get(chosen) < LONG_AXIS && shape.get(axis) > shape.get(chosen)))) {
        chosen = axis;
      }
    }
    return chosen;
  }

  /** The size of the axes that are faster than one. */
  private long sizeAfter(Shape shape, int axis) {
    long size = 1;
    for (int place = order.length - 1; place >= 0 && order[place] != axis; place--) {
      size *= shape.get(order[place]);
    }
    return size;
  }

  /** Each operand at the first element of some chunks. The output has one element for a chunk. */
  private static Layout[] chunkStarts(
      Layout[] operands, int axis, long first, long count, int spacing) {
    Layout[] starts = new Layout[operands.length];
    for (int i = 0; i < starts.length; i++) {
      long[] strides = operands[i].strides();
      strides[axis] *= i == 0 ? 1 : spacing;
      long offset = operands[i].offset() + first * strides[axis];
      starts[i] = new Layout(operands[i].shape().with(axis, count), strides, offset);
    }
    return starts;
  }

  private static long[] strides(Layout[] operands, int axis) {
    long[] strides = new long[operands.length];
    for (int i = 1; axis >= 0 && i < operands.length; i++) {
      strides[i] = operands[i].stride(axis);
    }
    return strides;
  }

  /** Releases the states that have been made. */
  static void closeAll(Tensor[] states) {
    for (Tensor state : states) {
      if (state != null) {
        state.close();
      }
    }
  }
}
