package org.ndcl.internal.jvm;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import java.util.Arrays;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.Cascade;
import org.ndcl.internal.backend.FilterPlan;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Fma;
import org.ndcl.internal.util.Parallel;

/** Runs a {@link Cascade} as {@code filter_cpu.cl} does. One object serves one thread. */
final class JvmFilter {
  /** The samples of a line that pass through all sections while they are in the L1 cache. */
  private static final int TILE = 512;

  /** The most adjacent lines that advance together, so that a cache line is fetched only once. */
  private static final int MAX_STRIP = 16;

  private final FilterPlan plan;
  private final Cascade cascade;
  private final HostBytes input;
  private final HostBytes output;
  private final double[] tile;
  private final float[] singles;
  private final double[][] states;
  private final double[] steady;

  private JvmFilter(FilterPlan plan, HostBytes input, HostBytes output, int strip) {
    this.plan = plan;
    this.cascade = plan.cascade();
    this.input = input;
    this.output = output;
    this.tile = new double[(int) Math.min(TILE, plan.length())];
    this.singles = new float[plan.input().type() == DType.FLOAT32 ? tile.length : 0];
    this.states = new double[strip][cascade.delays()];
    this.steady = cascade.steadyState();
  }

  static void run(FilterPlan plan) {
    HostBytes input = plan.input().block().awaitBytes();
    HostBytes output = plan.output().block().awaitBytes();
    long stripsWanted = ceilDiv(Parallel.THREADS, plan.outer());
    int strip = (int) Math.min(ceilDiv(plan.inner(), stripsWanted), MAX_STRIP);
    long strips = ceilDiv(plan.inner(), strip);
    Parallel.forRanges(
        plan.outer() * strips,
        plan.input().layout().size() * plan.cascade().delays(),
        (from, to) -> {
          JvmFilter filter = new JvmFilter(plan, input, output, strip);
          for (long i = from; i < to; i++) {
            filter.filterStrip(i / strips, i % strips * strip);
          }
        });
  }

  private void filterStrip(long outer, long firstLine) {
    int lines = (int) Math.min(states.length, plan.inner() - firstLine);
    for (long start = 0; start < plan.length(); start += TILE) {
      int count = (int) Math.min(TILE, plan.length() - start);
      for (int line = 0; line < lines; line++) {
        read(byteAt(plan.input(), outer, start, firstLine + line), count);
        if (start == 0) {
          double first = tile[0];
          Arrays.setAll(states[line], k -> plan.startsSteady() ? steady[k] * first : 0);
        }
        filterTile(states[line], count);
        write(byteAt(plan.output(), outer, start, firstLine + line), count);
      }
    }
  }

  private void filterTile(double[] state, int count) {
    int section = 0;
    if (cascade.order() == 2) {
      for (; section + 2 <= cascade.sections(); section += 2) {
        twoBiquads(section, state, count);
      }
    }
    for (; section < cascade.sections(); section++) {
      if (cascade.order() == 2) {
        biquad(section, state, count);
      } else {
        anyOrder(section, state, count);
      }
    }
  }

  /** Each sample waits for the one before, and a second section runs during that wait. */
  private void twoBiquads(int section, double[] state, int count) {
    double[] x = tile;
    double[] v = cascade.weights(section);
    double[] w = cascade.weights(section + 1);
    double v0 = state[2 * section];
    double v1 = state[2 * section + 1];
    double w0 = state[2 * section + 2];
    double w1 = state[2 * section + 3];
    for (int i = 0; i < count; i++) {
      double between = Fma.of(v[0], x[i], v0);
      v0 = Fma.of(v[3], between, Fma.of(v[1], x[i], v1));
      v1 = Fma.of(v[4], between, v[2] * x[i]);
      double y = Fma.of(w[0], between, w0);
      w0 = Fma.of(w[3], y, Fma.of(w[1], between, w1));
      w1 = Fma.of(w[4], y, w[2] * between);
      x[i] = y;
    }
    state[2 * section] = v0;
    state[2 * section + 1] = v1;
    state[2 * section + 2] = w0;
    state[2 * section + 3] = w1;
  }

  private void biquad(int section, double[] state, int count) {
    double[] x = tile;
    double[] w = cascade.weights(section);
    double w0 = state[2 * section];
    double w1 = state[2 * section + 1];
    for (int i = 0; i < count; i++) {
      double y = Fma.of(w[0], x[i], w0);
      w0 = Fma.of(w[3], y, Fma.of(w[1], x[i], w1));
      w1 = Fma.of(w[4], y, w[2] * x[i]);
      x[i] = y;
    }
    state[2 * section] = w0;
    state[2 * section + 1] = w1;
  }

  private void anyOrder(int section, double[] state, int count) {
    double[] w = cascade.weights(section);
    int order = cascade.order();
    int first = section * order;
    for (int i = 0; i < count; i++) {
      double x = tile[i];
      double y = Fma.of(w[0], x, state[first]);
      for (int k = 1; k < order; k++) {
        state[first + k - 1] = Fma.of(w[order + k], y, Fma.of(w[k], x, state[first + k]));
      }
      state[first + order - 1] = Fma.of(w[2 * order], y, w[order] * x);
      tile[i] = y;
    }
  }

  private void read(long offset, int count) {
    long step = stepOf(plan.input());
    if (singles.length == 0) {
      input.read(offset, step, tile, 0, count);
      return;
    }
    input.read(offset, step, singles, 0, count);
    for (int i = 0; i < count; i++) {
      tile[i] = singles[i];
    }
  }

  private void write(long offset, int count) {
    long step = stepOf(plan.output());
    if (singles.length == 0) {
      output.write(offset, step, tile, 0, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      singles[i] = (float) tile[i];
    }
    output.write(offset, step, singles, 0, count);
  }

  private static long stepOf(Operand operand) {
    return operand.layout().stride(1) * operand.type().itemSize();
  }

  private static long byteAt(Operand operand, long outer, long sample, long inner) {
    Layout layout = operand.layout();
    long line = layout.offset() + outer * layout.stride(0) + inner * layout.stride(2);
    return line * operand.type().itemSize() + sample * stepOf(operand);
  }
}
