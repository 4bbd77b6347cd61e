package org.ndcl.internal.jvm;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.backend.ScanPlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.jvm.interpreter.Conversions;
import org.ndcl.internal.jvm.interpreter.Register;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/**
 * The scan primitive in Java. Each line along the scanned axis is accumulated in sequence, as in
 * NumPy, and threads divide the lines. A row is the elements that differ only in the last index.
 * Narrow rows are loaded many at a time, and wide ones in strips of columns. Positions count real
 * numbers, two for a complex element.
 */
final class JvmScan {
  /** The width of a strip. It is even, so that no strip ends inside a complex number. */
  private static final int LANES = 1024;

  private final ScanPlan plan;
  private final HostBytes input;
  private final HostBytes output;
  private final long rowWidth;
  private final int rowsAtOnce;
  private final Register elements;
  private final Register totals;
  private final Register results;
  private final RunningTotals running;

  private JvmScan(ScanPlan plan) {
    this.plan = plan;
    this.input = plan.input().block().awaitBytes();
    this.output = plan.output().block().awaitBytes();
    this.rowWidth = rowWidth(plan);
    int width = (int) Math.min(rowWidth, LANES);
    this.rowsAtOnce = (int) Math.min(LANES / width, plan.outer() * plan.length());
    this.running = new RunningTotals(plan, rowsAtOnce * width, width);
    this.totals = running.totals();
    this.elements = registerFor(plan.input(), rowsAtOnce * width);
    this.results = registerFor(plan.output(), rowsAtOnce * width);
  }

  static void run(ScanPlan plan) {
    long strips = (rowWidth(plan) - 1) / LANES + 1;
    Parallel.forRanges(
        strips * plan.outer(),
        plan.input().layout().size(),
        (from, to) -> new JvmScan(plan).scanRange(from, to));
  }

  private static long rowWidth(ScanPlan plan) {
    return plan.inner() * Kind.parts(plan.output().type());
  }

  private Register registerFor(Operand operand, int lanes) {
    DType type = Kind.part(operand.type());
    return type == totals.type ? totals : Register.of(type, lanes);
  }

  /** Scans a range of tasks, numbered by strip and then by outer index. */
  private void scanRange(long from, long to) {
    for (long next = from; next < to; ) {
      long first = next % plan.outer();
      long count = Math.min(plan.outer() - first, to - next);
      scanStrip(
          next / plan.outer() * LANES, first * plan.length(), (first + count) * plan.length());
      next += count;
    }
  }

  private void scanStrip(long column, long firstRow, long endRow) {
    int width = (int) Math.min(rowWidth - column, LANES);
    long length = plan.length();
    long index = 0;
    for (long row = firstRow; row < endRow; row += rowsAtOnce) {
      int rows = (int) Math.min(rowsAtOnce, endRow - row);
      move(elements, input, position(plan.input(), row) + column, 0, rows * width, true);
      convert(elements, totals, rows * width);
      if (index > 0) {
        running.applyCarry(width);
      }
      for (int done = 0; done < rows; ) {
        int count = (int) Math.min(length - index, rows - done);
        running.accumulate(done * width, (done + count) * width, width);
        done += count;
        index = index + count == length ? 0 : index + count;
      }
      running.saveCarry((rows - 1) * width, width);
      convert(totals, results, rows * width);
      store(row, rows, column, width);
    }
  }

  private void store(long firstRow, int rows, long column, int width) {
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

  private static void convert(Register from, Register to, int count) {
    if (from.type != to.type) {
      Conversions.convert(from, to, count);
    }
  }
}
