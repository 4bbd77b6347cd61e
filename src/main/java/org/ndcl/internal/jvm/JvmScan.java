package org.ndcl.internal.jvm;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.backend.ScanOrder;
import org.ndcl.internal.backend.ScanPlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.jvm.interpreter.Conversions;
import org.ndcl.internal.jvm.interpreter.Register;
import org.ndcl.internal.jvm.interpreter.Scratch;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/**
 * The scan primitive in Java, in the {@link ScanOrder}. A row is the elements that differ only in
 * the last index. Narrow rows are loaded many at a time, and wide ones in strips of columns.
 * Positions count real numbers, two for a complex element.
 *
 * <p>Threads divide the tasks, which are numbered by strip, then by outer index, and then by
 * segment. Where lines have several segments, a first pass finds the total of each.
 */
final class JvmScan {
  /** The width of a strip. No strip ends inside a complex number, and no load inside a group. */
  private static final int LANES = Scratch.LANES;

  private final ScanPlan plan;
  private final ScanOrder order;
  private final Scratch scratch;
  private final long segments;
  private final HostBytes input;
  private final HostBytes output;
  private final long rowWidth;
  private final int rowsAtOnce;
  private final Register elements;
  private final Register totals;
  private final Register results;
  private final RunningTotals running;

  private JvmScan(ScanPlan plan, ScanOrder order, Scratch scratch) {
    this.plan = plan;
    this.order = order;
    this.scratch = scratch;
    this.segments = ceilDiv(plan.length(), order.segment());
    this.input = plan.input().block().awaitBytes();
    this.output = plan.output().block().awaitBytes();
    this.rowWidth = rowWidth(plan);
    this.rowsAtOnce = (int) Math.max(LANES / rowWidth, 1);
    this.running = new RunningTotals(plan, order.group(), scratch);
    this.totals = running.totals();
    this.elements = registerFor(plan.input(), scratch);
    this.results = registerFor(plan.output(), scratch);
  }

  static void run(ScanPlan plan) {
    ScanOrder order = ScanOrder.of(plan);
    long segments = ceilDiv(plan.length(), order.segment());
    long tasks = ceilDiv(rowWidth(plan), LANES) * plan.outer() * segments;
    Register[] segmentTotals = new Register[segments > 1 ? (int) tasks : 0];
    long size = plan.input().layout().size();
    if (segments > 1) {
      Parallel.forRanges(
          tasks,
          size,
          (from, to) -> {
            try (Scratch scratch = Scratch.open()) {
              new JvmScan(plan, order, scratch).findTotals(from, to, segmentTotals);
            }
          });
    }
    Parallel.forRanges(
        tasks,
        size,
        (from, to) -> {
          try (Scratch scratch = Scratch.open()) {
            new JvmScan(plan, order, scratch).scan(from, to, segmentTotals);
          }
        });
  }

  private static long rowWidth(ScanPlan plan) {
    return plan.inner() * Kind.parts(plan.output().type());
  }

  private Register registerFor(Operand operand, Scratch scratch) {
    DType type = Kind.part(operand.type());
    return type == totals.type ? totals : scratch.take(type, LANES);
  }

  /** Leaves out each line's last segment, whose total nothing reads. */
  private void findTotals(long from, long to, Register[] segmentTotals) {
    for (long task = from; task < to; task++) {
      if (task % segments < segments - 1) {
        long column = firstColumn(task);
        long first = firstRow(task);
        long end = first + order.segment();
        for (long row = first; row < end; row += rowsAtOnce) {
          int rows = (int) Math.min(rowsAtOnce, end - row);
          load(row, rows, column);
          running.skip(rows, width(column), row > first);
        }
        segmentTotals[(int) task] = running.copyOfLastRow(width(column));
      }
    }
  }

  private void scan(long from, long to, Register[] segmentTotals) {
    long linesAtOnce = rowsAtOnce / plan.length();
    for (long task = from; task < to; ) {
      if (linesAtOnce > 1) {
        int lines = (int) Math.min(linesAtOnce, to - task);
        scanShortLines(task, lines);
        task += lines;
      } else {
        scanSegment(task++, segmentTotals);
      }
    }
  }

  /** For lines of which several fit a register, and which so have one strip and one segment. */
  private void scanShortLines(long firstOuter, int count) {
    int length = (int) plan.length();
    int width = (int) rowWidth;
    load(firstOuter * length, count * length, 0);
    for (int i = 0; i < count; i++) {
      running.start(i * length * width, (i + 1) * length * width, width);
    }
    store(firstOuter * length, count * length, 0, width);
  }

  private void scanSegment(long task, Register[] segmentTotals) {
    long column = firstColumn(task);
    int width = width(column);
    int segment = (int) (task % segments);
    long first = firstRow(task);
    long end = first + Math.min(order.segment(), plan.length() - segment * order.segment());
    if (segment > 0) {
      running.setCarry(segmentTotals, (int) task - segment, (int) task, rowsAtOnce, width);
    }
    for (long row = first; row < end; row += rowsAtOnce) {
      int rows = (int) Math.min(rowsAtOnce, end - row);
      load(row, rows, column);
      running.accumulate(rows, width, row > first);
      if (segment > 0) {
        running.applyCarry(rows * width);
      }
      store(row, rows, column, width);
    }
  }

  private long firstColumn(long task) {
    return task / segments / plan.outer() * LANES;
  }

  private long firstRow(long task) {
    return task / segments % plan.outer() * plan.length() + task % segments * order.segment();
  }

  private int width(long column) {
    return (int) Math.min(rowWidth - column, LANES);
  }

  private void load(long firstRow, int rows, long column) {
    int count = rows * width(column);
    move(elements, input, position(plan.input(), firstRow) + column, 0, count, true);
    convert(elements, totals, count);
  }

  private void store(long firstRow, int rows, long column, int width) {
    convert(totals, results, rows * width);
    long length = plan.length();
    boolean hasGaps = plan.output().layout().stride(0) != length * plan.inner();
    for (int done = 0; done < rows; ) {
      long row = firstRow + done;
      int count = hasGaps ? (int) Math.min(length - row % length, rows - done) : rows;
      long position = position(plan.output(), row) + column;
      move(results, output, position, done * width, count * width, false);
      done += count;
    }
  }

  /** The position of a row's start. Rows are numbered across all values of the outer index. */
  private long position(Operand operand, long row) {
    long slice = operand.layout().offset() + row / plan.length() * operand.layout().stride(0);
    return slice * Kind.parts(operand.type()) + row % plan.length() * rowWidth;
  }

  private static void move(
      Register register, HostBytes bytes, long position, int lane, int count, boolean loading) {
    int size = register.type.itemSize();
    register.move(bytes, position * size, size, lane, count, loading);
  }

  private void convert(Register from, Register to, int count) {
    if (from.type != to.type) {
      Conversions.convert(from, to, count, scratch);
    }
  }
}
