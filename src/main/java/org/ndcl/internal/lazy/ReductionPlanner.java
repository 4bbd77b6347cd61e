package org.ndcl.internal.lazy;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.backend.ReduceOrder;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.ir.Cacheable;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.ProgramCache;
import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.memory.Block;

/**
 * Reduces over any axes in stages. Each stage folds chunks of one axis, and the first has the
 * input's expression fused into it. The stages follow from the input's shape and order alone, never
 * from the arrays that its expression reads, so fusion changes no bit of the result.
 */
public final class ReductionPlanner {
  /** The fastest axis goes first if it shrinks the input at least this much. */
  private static final int LONG_AXIS = 256;

  /**
   * Stage one adds 8 values in sequence (NumPy: 16). Later stages are small, and fully pairwise.
   */
  private static final int FIRST_SEQUENCE = 8;

  private static final int PAIRWISE = 2;

  private static final ProgramCache.Results AS_STATES =
      (ProgramCache.Results & Cacheable) (tables, values) -> asStates(values);

  private final Backend backend;
  private final UsmType usmType;
  private final Reducer reducer;

  private ReductionPlanner(Tensor input, Reducer reducer) {
    this.backend = input.backend();
    this.usmType = input.usmType();
    this.reducer = reducer;
  }

  /**
   * Returns one tensor for each value of the state, with the reduced axes kept at length 1.
   *
   * @param arguments the input, then any others of its shape, as in a {@link Call}
   * @param entry turns one element of the arguments into a state
   */
  public static List<Tensor> run(
      Argument[] arguments, long axisSet, ProgramCache.Results entry, Reducer reducer) {
    Tensor input = (Tensor) arguments[0];
    ReductionPlanner reduction = new ReductionPlanner(input, reducer);
    for (int i = 0; i < reducer.size(); i++) {
      Tensor.requireSupport(reduction.backend, reducer.identity().get(i).type());
    }
    long[] kept = input.shape().toArray();
    for (int axis = 0; axis < kept.length; axis++) {
      kept[axis] = AxisLists.contains(axisSet, axis) ? 1 : kept[axis];
    }
    int[] order = input.layout().axesSlowestFirst();
    Layout result = Layout.dense(Shape.of(kept), order);
    if (input.size() == 0) {
      return reduction.identities(result);
    }
    FusionPolicy.fuseOrMaterializeNow(arguments);
    List<Tensor> states = reduction.stage(arguments, order, axisSet, entry, FIRST_SEQUENCE);
    long reduced = 0;
    for (int i = 0; i < order.length; i++) {
      reduced |= AxisLists.contains(axisSet, order[i]) ? 1L << i : 0;
    }
    while (states.get(0).size() > result.size()) {
      Shape shape = withNeighboursMerged(states.get(0).shape(), reduced);
      List<Tensor> partial = seenAs(states, Layout.contiguous(shape, Order.C));
      try {
        int[] inOrder = AxisLists.identity(shape.ndim());
        states =
            reduction.stage(
                partial.toArray(new Argument[0]), inOrder, reduced, AS_STATES, PAIRWISE);
      } finally {
        partial.forEach(Tensor::close);
      }
    }
    return seenAs(states, result);
  }

  /**
   * Runs one stage. Returns partial states whose axes are the arguments' in the given order, and
   * lie in that order.
   */
  private List<Tensor> stage(
      Argument[] arguments, int[] order, long axisSet, ProgramCache.Results entry, int sequence) {
    Layout input = ((Tensor) arguments[0]).layout();
    Shape shape = Rearranging.select(input, order).shape();
    int axis = chooseAxis(shape, order, axisSet);
    long length = axis < 0 ? 1 : shape.get(axis);
    ReduceOrder reduceOrder = ReduceOrder.of(length, sizeAfter(shape, axis), reducer, sequence);
    List<Tensor> states = new ArrayList<>(reducer.size());
    try (KernelCall kernel = KernelCall.over(arguments)) {
      Program program = kernel.program(reducer.identity().get(0).type(), entry);
      boolean inJava = kernel.staysOnHost(backend, shape.size());
      Primitives primitives = KernelCall.primitives(backend, shape.size(), inJava);
      int chunk = (int) Math.min(length, primitives.longestChunk(reduceOrder));
      Layout partial =
          Layout.contiguous(axis < 0 ? shape : shape.with(axis, (length - 1) / chunk + 1), Order.C);
      List<Block> outputs = new ArrayList<>(reducer.size());
      for (int i = 0; i < reducer.size(); i++) {
        Tensor state = Tensor.allocate(backend, reducer.identity().get(i).type(), partial, usmType);
        states.add(state);
        outputs.add(kernel.block(state.storage(), kernel.pin(state.storage()), inJava));
      }
      Layout[] operands = kernel.layouts(partial);
      for (int i = 1; i < operands.length; i++) {
        operands[i] = Rearranging.select(operands[i], order);
      }
      List<Block> blocks = kernel.blocks(outputs.get(0), inJava);
      // The whole chunks, and then a shorter one, so that all chunks of a launch are equally long.
      for (long done = 0; done < length; ) {
        int size = (int) Math.min(chunk, length - done);
        long count = (length - done) / size;
        // The loops follow operand 0, which for a single chunk has length 1 on its axis.
        LoopNest nest =
            LoopNest.of(
                chunk == length
                    ? operands
                    : chunkStarts(operands, axis, done / chunk, count, chunk));
        MapPlan starts = new MapPlan(program, nest, blocks);
        primitives.reduce(
            new ReducePlan(starts, reducer, outputs, strides(operands, axis), size, reduceOrder));
        kernel.launched(backend);
        done += count * size;
      }
      return states;
    } catch (RuntimeException e) {
      states.forEach(Tensor::close);
      throw e;
    }
  }

  private List<Tensor> identities(Layout layout) {
    List<Tensor> states = new ArrayList<>();
    for (Scalar identity : reducer.identity()) {
      states.add(
          Tensor.allocate(backend, identity.type(), layout, usmType)
              .initialize(state -> Planner.fill(state, identity)));
    }
    return states;
  }

  /**
   * The axis to reduce next, as a position in {@code order}, or -1 if none is reduced. A long axis
   * is preferred, since it leaves few partial states.
   */
  private static int chooseAxis(Shape shape, int[] order, long axisSet) {
    int chosen = -1;
    for (int axis = order.length - 1; axis >= 0; axis--) {
      if (AxisLists.contains(axisSet, order[axis])
          && (chosen < 0
              || (shape.get(chosen) < LONG_AXIS && shape.get(axis) > shape.get(chosen)))) {
        chosen = axis;
      }
    }
    return chosen;
  }

  private static long sizeAfter(Shape shape, int axis) {
    long size = 1;
    for (int later = axis + 1; later < shape.ndim(); later++) {
      size *= shape.get(later);
    }
    return size;
  }

  /** Each operand at the first element of some chunks. The output has one element for a chunk. */
  private static Layout[] chunkStarts(
      Layout[] operands, int axis, long first, long count, int chunk) {
    Layout[] starts = operands.clone();
    for (int i = 0; i < starts.length; i++) {
      long[] strides = operands[i].strides();
      strides[axis] *= i == 0 ? 1 : chunk;
      long offset = operands[i].offset() + first * strides[axis];
      starts[i] = new Layout(operands[i].shape().with(axis, count), strides, offset);
    }
    return starts;
  }

  private static List<Long> strides(Layout[] operands, int axis) {
    List<Long> strides = new ArrayList<>(operands.length);
    for (int i = 0; i < operands.length; i++) {
      strides.add(i == 0 || axis < 0 ? 0 : operands[i].stride(axis));
    }
    return strides;
  }

  /** Moves the length of each reduced axis into the next one, if that is reduced too. */
  private static Shape withNeighboursMerged(Shape shape, long reduced) {
    long[] lengths = shape.toArray();
    for (int axis = 1; axis < lengths.length; axis++) {
      if (AxisLists.contains(reduced, axis - 1) && AxisLists.contains(reduced, axis)) {
        lengths[axis] *= lengths[axis - 1];
        lengths[axis - 1] = 1;
      }
    }
    return Shape.of(lengths);
  }

  /** Replaces the states with views of another layout, and releases the old tensors. */
  private static List<Tensor> seenAs(List<Tensor> states, Layout layout) {
    if (states.get(0).layout().isPlain(layout.shape()) && layout.isPlain(layout.shape())) {
      return states;
    }
    List<Tensor> views = new ArrayList<>(states.size());
    for (Tensor state : states) {
      try (state) {
        views.add(state.view(layout));
      }
    }
    return views;
  }

  private static List<Term> asStates(Value[] values) {
    List<Term> state = new ArrayList<>(values.length);
    for (Value value : values) {
      state.add(value.real());
    }
    return state;
  }
}
