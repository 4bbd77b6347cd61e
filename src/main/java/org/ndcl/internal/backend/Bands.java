package org.ndcl.internal.backend;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Shape;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.util.Parallel;

/**
 * A sequence of maps and reductions that runs one band of rows at a time. A thread, or a GPU's
 * work-group, takes a band through all the steps while it is in the cache, so memory is crossed
 * once. The plans are those of the whole arrays, with shorter outer loops, and so give the same
 * bits.
 *
 * <p>A row is one index of the slowest few axes, the <em>leading</em> ones. A band is a range of
 * the last of those.
 */
public final class Bands {
  /** A row of more than this many bands' bytes leaves the cache before its next step. */
  private static final int MAX_BANDS_PER_ROW = 8;

  private static final int BANDS_PER_THREAD = 4;

  /** More threads get smaller bands, but not below this part of the usual size. */
  private static final int SMALLEST_PART = 4;

  /** What a step writes. Scratch memory has room for one band on each thread. */
  private record Output(long rowElements, boolean isScratch) {}

  /** The plan of one step. */
  public record Step(MapPlan map, @Nullable ReducePlan reduction) {
    /** How many elements it maps or folds. */
    public long elements() {
      return map.nest().size() * (reduction == null ? 1 : reduction.length());
    }

    /** Runs the plan with each operand so many elements further on. */
    public void runOn(Primitives primitives, long[] distances) {
      MapPlan moved = map.over(map.nest().movedBy(distances));
      if (reduction == null) {
        primitives.map(moved);
      } else {
        primitives.reduce(reduction.with(moved));
      }
    }
  }

  /** Runs one of the {@link #steps}, on a thread whose number no other has meanwhile. */
  public interface Runner {
    void run(int step, long[] distances, int thread);
  }

  /**
   * How the operands of a step move from band to band.
   *
   * @param strides those of each leading axis, for each operand
   * @param full the step for a band of the usual length
   * @param last the step for the last band of an axis, which may be shorter
   */
  @SuppressWarnings("ArrayRecordComponent") // These are never compared.
  private record Motion(long[][] strides, boolean[] isScratch, int full, int last) {}

  /** The lengths of the leading axes, slowest first. */
  private final long[] lengths;

  private final long rows;
  private final long elements;

  /** How many bands cover the last leading axis. */
  private final long pieces;

  private final long rowsPerBand;
  private final List<Step> steps = new ArrayList<>();
  private final List<Step> wholeSteps = new ArrayList<>();
  private final List<Motion> motions = new ArrayList<>();
  private final IdentityHashMap<Block, Output> outputs = new IdentityHashMap<>();

  private Bands(long[] lengths, long rows, long elements, long mostRows) {
    this.lengths = lengths;
    this.rows = rows;
    this.elements = elements;
    this.pieces = (lengths[lengths.length - 1] - 1) / mostRows + 1;
    this.rowsPerBand = (lengths[lengths.length - 1] - 1) / pieces + 1;
  }

  /**
   * Bands of about so many elements, for the input of a reduction. Returns null unless its slowest
   * axes are kept, and give each thread some rows that fit a cache.
   */
  public static @Nullable Bands of(Layout input, long reducedAxes, long usualElements) {
    long share = input.size() / ((long) BANDS_PER_THREAD * Parallel.THREADS);
    long wanted = Math.max(Math.min(usualElements, share), usualElements / SMALLEST_PART);
    long[] lengths = new long[input.ndim()];
    int count = 0;
    long rowElements = input.size();
    for (int axis : longAxes(input)) {
      if (rowElements <= wanted || AxisLists.contains(reducedAxes, axis)) {
        break;
      }
      lengths[count++] = input.shape().get(axis);
      rowElements /= input.shape().get(axis);
    }
    long rows = input.size() / rowElements;
    return count == 0 || rows < Parallel.THREADS || rowElements > MAX_BANDS_PER_ROW * usualElements
        ? null
        : new Bands(
            Arrays.copyOf(lengths, count), rows, input.size(), Math.max(wanted / rowElements, 1));
  }

  /** The size of the scratch memory that stands in for a whole output. */
  public long scratchElements(long outputElements) {
    return Parallel.THREADS * rowsPerBand * Math.max(outputElements / rows, 1);
  }

  /**
   * Adds a map, which writes outside the heap. Returns false, and the bands must not run, if it
   * mixes their rows.
   */
  public boolean tryAdd(MapPlan map, Layout[] operands, boolean toScratch) {
    return tryAdd(map, null, map.blocks().subList(0, 1), operands, toScratch);
  }

  /** The same for a reduction. */
  public boolean tryAdd(ReducePlan reduction, Layout[] operands) {
    return tryAdd(reduction.outputs(), reduction, reduction.states(), operands, false);
  }

  /** The elements of the input. */
  public long work() {
    return elements;
  }

  public long rows() {
    return rows;
  }

  public long rowsPerBand() {
    return rowsPerBand;
  }

  /** The plans for the first band, and for a shorter last one. */
  public List<Step> steps() {
    return steps;
  }

  /** The plans for all rows. The loops of each finish one row before they start the next. */
  public List<Step> wholeSteps() {
    return wholeSteps;
  }

  /** Takes each band through the steps, on the host's cores. */
  public void run(Runner runner) {
    Queue<Integer> idle = new ConcurrentLinkedQueue<>();
    for (int thread = 0; thread < Parallel.THREADS; thread++) {
      idle.add(thread);
    }
    Parallel.forRanges(
        rows / lengths[lengths.length - 1] * pieces,
        elements,
        (from, to) -> {
          int thread = idle.remove();
          try {
            for (long band = from; band < to; band++) {
              run(band, thread, runner);
            }
          } finally {
            idle.add(thread);
          }
        });
  }

  private boolean tryAdd(
      MapPlan map,
      @Nullable ReducePlan reduction,
      List<Block> written,
      Layout[] operands,
      boolean toScratch) {
    Shape shape = operands[0].shape();
    int[] axes = longAxes(operands[0]);
    for (int i = 0; i < lengths.length; i++) {
      if (i == axes.length || shape.get(axes[i]) != lengths[i]) {
        return false;
      }
    }
    axes = Arrays.copyOf(axes, lengths.length);
    for (Block block : written) {
      outputs.putIfAbsent(block, new Output(operands[0].stride(axes[axes.length - 1]), toScratch));
    }
    boolean[] isScratch = new boolean[operands.length];
    for (int i = 0; i < operands.length; i++) {
      Block block = map.blocks().get(i);
      boolean hasMemory = i == 0 || block != map.blocks().get(0);
      Output output = hasMemory ? outputs.get(block) : null;
      long chunk = reduction == null ? 0 : reduction.stride(i) * (reduction.length() - 1);
      if (output != null && !keepsToOwnRow(operands[i], shape, axes, chunk, output.rowElements)) {
        return false;
      }
      isScratch[i] = output != null && output.isScratch;
    }
    wholeSteps.add(new Step(map, reduction));
    addSteps(map, reduction, operands, axes, isScratch);
    return true;
  }

  private void addSteps(
      MapPlan map,
      @Nullable ReducePlan reduction,
      Layout[] operands,
      int[] axes,
      boolean[] isScratch) {
    long[][] strides = new long[operands.length][];
    for (int i = 0; i < operands.length; i++) {
      strides[i] = new long[axes.length];
      for (int axis = 0; axis < axes.length; axis++) {
        strides[i][axis] = operands[i].stride(axes[axis]);
      }
    }
    int full = steps.size();
    long rest = lengths[lengths.length - 1] - (pieces - 1) * rowsPerBand;
    MapPlan.Extent extent = isScratch[0] ? MapPlan.Extent.SCRATCH_BAND : MapPlan.Extent.BAND;
    steps.add(new Step(map.asBand(firstRows(operands, axes, rowsPerBand), extent), reduction));
    if (rest < rowsPerBand) {
      steps.add(new Step(map.asBand(firstRows(operands, axes, rest), extent), reduction));
    }
    motions.add(new Motion(strides, isScratch, full, steps.size() - 1));
  }

  private static LoopNest firstRows(Layout[] operands, int[] axes, long count) {
    long[] loops = operands[0].shape().toArray();
    for (int axis : axes) {
      loops[axis] = axis == axes[axes.length - 1] ? count : 1;
    }
    Layout[] parts = new Layout[operands.length];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = new Layout(Shape.of(loops), operands[i].strides(), operands[i].offset());
    }
    return LoopNest.of(parts);
  }

  /**
   * Whether each row of a step touches only the same row of an output.
   *
   * @param chunk the distance from the first element that a reduction folds to the last
   */
  private boolean keepsToOwnRow(
      Layout operand, Shape loops, int[] axes, long chunk, long rowElements) {
    long[] row = loops.toArray();
    long stride = rowElements;
    for (int i = axes.length - 1; i >= 0; i--) {
      if (operand.stride(axes[i]) != stride) {
        return false;
      }
      stride *= lengths[i];
      row[axes[i]] = 1;
    }
    Layout first = new Layout(Shape.of(row), operand.strides(), operand.offset());
    return first.lowest() + Math.min(chunk, 0) >= 0
        && first.highest() + Math.max(chunk, 0) < rowElements;
  }

  private void run(long band, int thread, Runner runner) {
    int last = lengths.length - 1;
    long[] starts = new long[lengths.length];
    starts[last] = band % pieces * rowsPerBand;
    long rest = band / pieces;
    for (int axis = last - 1; axis >= 0; axis--) {
      starts[axis] = rest % lengths[axis];
      rest /= lengths[axis];
    }
    for (Motion motion : motions) {
      long[] distances = new long[motion.strides.length];
      for (int i = 0; i < distances.length; i++) {
        if (motion.isScratch[i]) {
          distances[i] = thread * rowsPerBand * motion.strides[i][last];
        }
        for (int axis = 0; axis <= last && !motion.isScratch[i]; axis++) {
          distances[i] += starts[axis] * motion.strides[i][axis];
        }
      }
      runner.run(band % pieces == pieces - 1 ? motion.last : motion.full, distances, thread);
    }
  }

  /** The axes of more than one element, slowest first. */
  private static int[] longAxes(Layout layout) {
    int[] axes = layout.axesSlowestFirst();
    int count = 0;
    for (int axis : axes) {
      if (layout.shape().get(axis) > 1) {
        axes[count++] = axis;
      }
    }
    return Arrays.copyOf(axes, count);
  }
}
