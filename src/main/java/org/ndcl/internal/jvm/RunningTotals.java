package org.ndcl.internal.jvm;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.ScanPlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.jvm.interpreter.Register;

/** The arithmetic of a scan, in place, on rows that lie one after another in a register. */
final class RunningTotals {
  private final boolean multiplies;
  private final boolean isComplex;
  private final Register totals;
  private final Register lastRow;

  RunningTotals(ScanPlan plan, int lanes, int width) {
    DType result = plan.output().type();
    // Booleans are counted: a count is zero just when "or" gives false.
    DType type =
        switch (Kind.part(result)) {
          case FLOAT16, FLOAT32 -> DType.FLOAT32;
          case FLOAT64 -> DType.FLOAT64;
          case UINT64 -> result;
          default -> DType.INT64;
        };
    this.multiplies = plan.operation() == ScanPlan.Operation.PRODUCT;
    this.isComplex = Kind.isComplex(result);
    this.totals = Register.of(type, lanes);
    this.lastRow = Register.of(type, width);
  }

  Register totals() {
    return totals;
  }

  /** Saves the row that starts at a lane as the carry, before the register is filled again. */
  void saveCarry(int lane, int width) {
    lastRow.copyFrom(totals, lane, width);
  }

  /** Combines the carry into the first row. */
  void applyCarry(int width) {
    combine(lastRow, 0, 0, width);
  }

  /** Combines into each row, from the second on, the total of the row before it. */
  void accumulate(int from, int to, int width) {
    if (width > 1) {
      combine(totals, width, from + width, to);
      return;
    }
    // A single total stays in one of the processor's registers, which halves the time.
    switch (totals.type) {
      case FLOAT32 -> accumulate(totals.floats, from, to);
      case FLOAT64 -> accumulate(totals.doubles, from, to);
      default -> accumulate(totals.longs, from, to);
    }
  }

  private void accumulate(float[] lanes, int from, int to) {
    float total = lanes[from];
    for (int i = from + 1; i < to; i++) {
      total = multiplies ? total * lanes[i] : total + lanes[i];
      lanes[i] = total;
    }
  }

  private void accumulate(double[] lanes, int from, int to) {
    double total = lanes[from];
    for (int i = from + 1; i < to; i++) {
      total = multiplies ? total * lanes[i] : total + lanes[i];
      lanes[i] = total;
    }
  }

  private void accumulate(long[] lanes, int from, int to) {
    long total = lanes[from];
    for (int i = from + 1; i < to; i++) {
      total = multiplies ? total * lanes[i] : total + lanes[i];
      lanes[i] = total;
    }
  }

  /** Combines into each lane {@code i} the lane {@code i - lag} of {@code earlier}. */
  private void combine(Register earlier, int lag, int from, int to) {
    switch (totals.type) {
      case FLOAT32 -> combine(earlier.floats, lag, totals.floats, from, to);
      case FLOAT64 -> combine(earlier.doubles, lag, totals.doubles, from, to);
      default -> combine(earlier.longs, lag, totals.longs, from, to);
    }
  }

  private void combine(float[] earlier, int lag, float[] lanes, int from, int to) {
    if (isComplex) {
      for (int i = from; i < to; i += 2) {
        float real = earlier[i - lag] * lanes[i] - earlier[i - lag + 1] * lanes[i + 1];
        lanes[i + 1] = earlier[i - lag] * lanes[i + 1] + earlier[i - lag + 1] * lanes[i];
        lanes[i] = real;
      }
    } else {
      for (int i = from; i < to; i++) {
        lanes[i] = multiplies ? earlier[i - lag] * lanes[i] : earlier[i - lag] + lanes[i];
      }
    }
  }

  private void combine(double[] earlier, int lag, double[] lanes, int from, int to) {
    if (isComplex) {
      for (int i = from; i < to; i += 2) {
        double real = earlier[i - lag] * lanes[i] - earlier[i - lag + 1] * lanes[i + 1];
        lanes[i + 1] = earlier[i - lag] * lanes[i + 1] + earlier[i - lag + 1] * lanes[i];
        lanes[i] = real;
      }
    } else {
      for (int i = from; i < to; i++) {
        lanes[i] = multiplies ? earlier[i - lag] * lanes[i] : earlier[i - lag] + lanes[i];
      }
    }
  }

  private void combine(long[] earlier, int lag, long[] lanes, int from, int to) {
    for (int i = from; i < to; i++) {
      lanes[i] = multiplies ? earlier[i - lag] * lanes[i] : earlier[i - lag] + lanes[i];
    }
  }
}
