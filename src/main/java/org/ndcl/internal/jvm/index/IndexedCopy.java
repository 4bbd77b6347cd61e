package org.ndcl.internal.jvm.index;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/**
 * A gather or a scatter: moves slices between an <em>array</em>, where they start at the offsets of
 * some {@link Indices}, and a <em>list</em>, where they are evenly spaced. A slice is cut into
 * lines, and {@link IndexedLoops} move one line for a batch of indices. Positions and steps count
 * real parts, so a complex element is a line of two.
 */
public final class IndexedCopy implements Parallel.Range {
  /** From this length on, a line is moved at once, and not one column of a batch at a time. */
  static final int LONG_LINE = 16;

  /** From this mean length on, a mask's runs repay finding their ends. */
  private static final int LONG_RUN = 32;

  /** The size of a batch of runs, which needs no buffer. */
  private static final int PARTS_IN_RUNS = 1 << 14;

  /** With fewer indices, a loop over them is too short to be the innermost. */
  private static final int FEW_INDICES = 8;

  /**
   * One side of the copy.
   *
   * @param slice the layout of the list's first slice, or of the array's at an offset of 0
   */
  public record Side(HostBytes memory, Layout slice) {}

  final HostBytes array;
  final HostBytes list;
  final DType part;
  final int parts;
  final Indices indices;

  /** How far apart the slices lie in the list. */
  final long spacing;

  // A line.
  final long length;
  final long arrayStep;
  final long listStep;

  boolean gathers;

  /** What a scatter does with an element and its value, or null if it overwrites the element. */
  @Nullable Op operation;

  private final long arrayOffset;
  private final long listOffset;

  /** The loops over a slice, or null if it is one element. The outermost are over its lines. */
  private final @Nullable LoopNest nest;

  private final int lineLoops;

  /** 2 if the real and the imaginary parts are lines of their own, and otherwise 1. */
  private final int layers;

  private final long lines;

  /** The mask, if the lines of neighbouring true flags lie end to end and are best moved as one. */
  private final @Nullable MaskBits runs;

  private final int batchLength;
  private final long batches;

  /** How many batches in a row must go to one thread. */
  private long grain = 1;

  /**
   * Neither the list nor a slice is empty.
   *
   * @param spacing how many elements apart the slices lie in the list
   * @param hasInnerAxes whether a slice has elements along axes that follow the indexed ones
   */
  public IndexedCopy(
      DType type, Side array, Indices indices, Side list, long spacing, boolean hasInnerAxes) {
    this.array = array.memory;
    this.list = list.memory;
    this.part = Kind.part(type);
    this.parts = Kind.parts(type);
    this.indices = indices;
    this.spacing = spacing * parts;
    long elements = 1;
    long arrayStride = 1;
    long listStride = 1;
    if (array.slice.size() == 1) {
      nest = null;
      lineLoops = 0;
      arrayOffset = array.slice.offset();
      listOffset = list.slice.offset();
    } else {
      nest = LoopNest.of(array.slice, list.slice);
      lineLoops = hasInnerAxes || indices.count < FEW_INDICES ? nest.rank() - 1 : nest.rank();
      arrayOffset = nest.offset(0);
      listOffset = nest.offset(1);
      if (lineLoops < nest.rank()) {
        elements = nest.extent(lineLoops);
        arrayStride = nest.stride(0, lineLoops);
        listStride = nest.stride(1, lineLoops);
      }
    }
    layers = arrayStride == 1 && listStride == 1 ? 1 : parts;
    length = layers == 1 ? elements * parts : elements;
    arrayStep = arrayStride * layers;
    listStep = listStride * layers;
    lines = nest == null ? 1 : array.slice.size() / elements * layers;
    runs = indices instanceof MaskIndices mask && hasLongRuns(mask) ? mask.bits : null;
    long room = runs != null ? PARTS_IN_RUNS : 2 * Batch.LENGTH;
    batchLength = runs == null && length == 1 ? Batch.LENGTH : (int) Math.max(room / length, 1);
    batches = indices.count <= batchLength ? 1 : (indices.count - 1) / batchLength + 1;
  }

  private boolean hasLongRuns(MaskIndices mask) {
    boolean isEndToEnd =
        arrayStep == 1 && listStep == 1 && spacing == length && mask.stride * parts == length;
    return isEndToEnd && mask.meanRun() * length >= LONG_RUN;
  }

  /** Whether {@link #scatter} has an operation for a type. */
  public static boolean supports(Op operation, DType type) {
    return switch (Kind.of(type)) {
      case BOOL -> false;
      case SIGNED, UNSIGNED -> operation != Op.DIVIDE;
      case FLOAT -> type != DType.FLOAT16;
      case COMPLEX -> operation == Op.ADD || operation == Op.SUBTRACT;
    };
  }

  /** Fills the list from the array. */
  public void gather() {
    gathers = true;
    runAll();
  }

  /**
   * Updates the array from the list, in the order of the indices.
   *
   * @param update one of the four arithmetic operations, MINIMUM or MAXIMUM; or null to overwrite
   * @param distinct whether the indices are known to differ, so that threads may share them
   */
  public void scatter(@Nullable Op update, boolean distinct) {
    operation = update;
    grain = distinct ? 1 : batches;
    runAll();
  }

  private void runAll() {
    long work = indices.count * lines * (length + Indices.WORK_PER_INDEX - 1);
    Parallel.forRanges(grain == 1 ? lines * batches : lines, work, this);
  }

  @Override
  public void run(long from, long to) {
    try (Batch batch = Batch.open()) {
      run(from, to, batch);
    }
  }

  private void run(long from, long to, Batch batch) {
    IndexedLoops loops = IndexedLoops.of(this, batch);
    long line = from == 0 ? 0 : from * grain / batches;
    long number = from * grain - line * batches;
    long loaded = -1;
    for (long left = (to - from) * grain; left > 0; line++, number = 0) {
      long inArray = start(0, arrayOffset, line);
      long inList = start(1, listOffset, line);
      for (; number < batches && left > 0; number++, left--) {
        long first = number * batchLength;
        int count = (int) Math.min(batchLength, indices.count - first);
        if (runs != null) {
          moveRuns(loops, runs, first, count, inArray, inList);
          continue;
        }
        if (number != loaded) {
          indices.read(first, count, batch);
          loaded = number;
        }
        loops.move(batch.indices, count, inArray, inList + first * spacing);
      }
    }
  }

  private void moveRuns(
      IndexedLoops loops, MaskBits mask, long first, int count, long inArray, long inList) {
    long start = mask.select(first);
    for (long rank = first; ; ) {
      long end = mask.next(false, start, start + first + count - rank);
      loops.moveLine(inArray + start * length, inList + rank * length, (end - start) * length);
      rank += end - start;
      if (rank == first + count) {
        return;
      }
      start = mask.next(true, end, Long.MAX_VALUE);
    }
  }

  private long start(int side, long offset, long line) {
    int layer = (int) line & (layers - 1);
    long moved =
        nest == null || lineLoops == 0
            ? 0
            : Lines.offset(nest, side, lineLoops, line >> (layers - 1));
    return (offset + moved) * parts + layer;
  }
}
