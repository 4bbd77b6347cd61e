package org.ndcl.internal.backend;

import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.FftPass.Form;
import org.ndcl.internal.backend.FftPass.Port;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.memory.MemoryPool;

/** Turns Fourier transforms of any length into the passes that a device can run. */
public final class FftSchedule {
  /** The part of a transform that each device implements. */
  public interface Engine {
    MemoryPool pool();

    default Memory allocate(DType type, long elements) {
      return pool().allocate(elements * type.itemSize(), UsmType.DEVICE);
    }

    /**
     * The largest radix of one pass, from 64 to 16,384. It may depend on the transform's length,
     * and on whether the points of a line are neighbours in memory.
     */
    int largestRadix(DType precision, long length, boolean neighbours);

    void run(FftPass pass);
  }

  /** Transforms that need scratch memory go in batches of about this many points. */
  private static final long BATCH_POINTS = 1 << 22;

  private final Engine engine;
  private final DType type;
  private final FftTables tables;

  private FftSchedule(Engine engine, DType type) {
    this.engine = engine;
    this.type = type;
    this.tables = new FftTables(engine, type);
  }

  public static void run(FftPlan plan, Engine engine) {
    boolean realInput = !Kind.isComplex(plan.input().type());
    boolean realOutput = !Kind.isComplex(plan.output().type());
    FftSchedule schedule =
        new FftSchedule(engine, (realInput ? plan.output() : plan.input()).type());
    long length = plan.length();
    Shape shape = plan.output().layout().shape();
    boolean smooth = FftLengths.isSmooth(length);
    long padded = smooth ? length : FftLengths.nextFast(2 * length - 1);
    boolean direct = smooth && schedule.fitsOnePass(length, shape);
    long batch = direct ? shape.get(0) : Math.max(BATCH_POINTS / padded / shape.get(2), 1);
    for (long first = 0; first < shape.get(0); first += batch) {
      Port input =
          new Port(rows(plan.input(), first, batch), form(realInput, realOutput), length, null);
      Port output =
          new Port(rows(plan.output(), first, batch), form(realOutput, realInput), length, null);
      if (smooth) {
        schedule.transform(input, output, length, plan.inverse(), plan.scale());
      } else {
        schedule.convolve(input, output, padded, plan);
      }
    }
  }

  private static Form form(boolean real, boolean otherIsReal) {
    return real ? Form.REAL : otherIsReal ? Form.HERMITIAN : Form.COMPLEX;
  }

  private static Operand rows(Operand whole, long first, long most) {
    Layout layout = whole.layout();
    if (most >= layout.shape().get(0)) {
      return whole;
    }
    Shape shape = layout.shape().with(0, Math.min(most, layout.shape().get(0) - first));
    long offset = layout.offset() + first * layout.stride(0);
    return new Operand(whole.block(), whole.type(), new Layout(shape, layout.strides(), offset));
  }

  /**
   * Bluestein's algorithm. Since {@code 2jk = j^2 + k^2 - (k - j)^2}, a transform is a convolution
   * between two multiplications by a chirp, and a convolution may be padded to a smooth length.
   */
  private void convolve(Port input, Port output, long padded, FftPlan plan) {
    Shape shape = output.operand().layout().shape().with(1, padded);
    try (Memory spectrum = allocate(shape);
        Memory chirp = tables.chirp(plan.length(), padded);
        Memory filter =
            tables.filter(plan.length(), padded, block -> spectrum(chirp.block(), block, padded))) {
      Port middle = dense(spectrum.block(), shape);
      transform(input.weightedBy(chirp.block()), middle, padded, plan.inverse(), 1);
      transform(
          middle.weightedBy(filter.block()),
          output.weightedBy(chirp.block()),
          padded,
          !plan.inverse(),
          plan.scale());
    }
  }

  private void spectrum(Block source, Block target, long length) {
    Shape shape = Shape.of(1, length, 1);
    transform(dense(source, shape), dense(target, shape), length, false, 1.0 / (double) length);
  }

  private void transform(Port input, Port output, long length, boolean inverse, double scale) {
    if (!fitsOnePass(length, output.operand().layout().shape())) {
      transformInPasses(input, output, length, inverse, scale);
      return;
    }
    try (Memory roots = tables.roots((int) length)) {
      Block table = roots.block();
      engine.run(new FftPass(input, output, length, (int) length, 1, inverse, scale, table, table));
    }
  }

  private void transformInPasses(
      Port input, Port output, long length, boolean inverse, double scale) {
    Shape shape = output.operand().layout().shape().with(1, length);
    int[] radices = FftLengths.radices(length, engine.largestRadix(Kind.part(type), length, false));
    int last = radices.length - 1;
    try (Memory twiddles = tables.twiddles(length);
        Memory even = allocate(shape);
        Memory odd = last > 1 ? allocate(shape) : null) {
      Port from = input;
      long span = 1;
      for (int i = 0; i <= last; i++) {
        Memory scratch = i == last ? null : i % 2 == 0 ? even : odd;
        Port to = scratch == null ? output : dense(scratch.block(), shape);
        try (Memory roots = tables.roots(radices[i])) {
          double factor = i == last ? scale : 1;
          engine.run(
              new FftPass(
                  from,
                  to,
                  length,
                  radices[i],
                  span,
                  inverse,
                  factor,
                  roots.block(),
                  twiddles.block()));
        }
        from = to;
        span *= radices[i];
      }
    }
  }

  private boolean fitsOnePass(long length, Shape shape) {
    return length <= engine.largestRadix(Kind.part(type), length, shape.get(2) == 1);
  }

  private Memory allocate(Shape shape) {
    return engine.allocate(type, shape.size());
  }

  private Port dense(Block block, Shape shape) {
    return Port.plain(new Operand(block, type, Layout.contiguous(shape, Order.C)));
  }
}
