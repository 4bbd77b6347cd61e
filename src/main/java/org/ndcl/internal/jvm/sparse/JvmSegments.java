package org.ndcl.internal.jvm.sparse;

import static org.ndcl.internal.backend.SegmentPlan.PIECE;

import org.ndcl.internal.backend.SegmentPlan;
import org.ndcl.internal.ir.Integers;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.util.Parallel;

/**
 * Runs a {@link SegmentPlan} in Java. An instance takes one thread through some chunks, and finds
 * their pieces; its subclass for the type of the values sums those. Offsets and widths count real
 * numbers, of which a complex element has two.
 */
public abstract class JvmSegments {
  /** The most parts of a row that are summed at a time. */
  private static final int STRIP_WIDTH = 32;

  final SegmentPlan plan;
  final HostBytes output;
  final HostBytes partials;
  final int parts;
  final int indexSize;
  final long rowWidth;
  final int stripWidth;

  /**
   * The first entry of each piece of the chunk, and then the end of the last. Piece 0 continues an
   * earlier segment, or is empty.
   */
  final int[] cuts;

  private final HostBytes bounds;

  JvmSegments(SegmentPlan plan, HostBytes partials) {
    this.plan = plan;
    this.output = plan.output().block().awaitBytes();
    this.partials = partials;
    this.bounds = plan.bounds().block().awaitBytes();
    this.parts = Kind.parts(plan.output().type());
    this.indexSize = plan.bounds().type().itemSize();
    this.rowWidth = plan.columns() * parts;
    this.stripWidth = (int) Math.min(rowWidth, STRIP_WIDTH);
    this.cuts = new int[(int) Math.min(plan.segments(), PIECE) + 2];
  }

  public static void run(SegmentPlan plan) {
    long chunks = plan.chunks(PIECE);
    long strips = Integers.ceilDiv(plan.columns() * Kind.parts(plan.output().type()), STRIP_WIDTH);
    long work = (plan.segments() + plan.entries()) * plan.columns();
    boolean[] isContinuation = new boolean[Math.toIntExact(chunks)];
    try (Memory scratch = JvmBackend.scratch(plan.output().type(), chunks * plan.columns())) {
      HostBytes partials = scratch.block().awaitBytes();
      Parallel.forRanges(
          chunks * strips,
          work,
          (from, to) -> of(plan, partials).sumChunks(from, to, strips, isContinuation));
      JvmSegments adder = null;
      for (int chunk = 1; chunk < chunks; chunk++) {
        if (isContinuation[chunk]) {
          adder = adder != null ? adder : of(plan, partials);
          adder.addPartial(chunk, adder.segmentsBefore(chunk, 0, plan.segments()) - 1);
        }
      }
    }
  }

  private static JvmSegments of(SegmentPlan plan, HostBytes partials) {
    return switch (Kind.part(plan.output().type())) {
      case FLOAT64 -> new DoubleSegments(plan, partials);
      case FLOAT32 -> new FloatSegments(plan, partials);
      default -> new LongSegments(plan, partials);
    };
  }

  /**
   * Makes some entries ready for {@link #sumStrip}, and returns the number that cuts count from.
   */
  abstract long load(long first, int count);

  /** Sums the chunk's pieces for some columns. Piece 1 is the start of {@code segment}. */
  abstract void sumStrip(long chunk, long segment, int pieces, long column, int width);

  /** Adds the sums of a chunk's first piece to those of the segment that it continues. */
  abstract void addPartial(long chunk, long segment);

  /** Sums a range of the strips of all chunks. */
  private void sumChunks(long from, long to, long strips, boolean[] isContinuation) {
    long segment = segmentsBefore(from / strips, 0, plan.segments());
    for (long chunk = from / strips; chunk * strips < to; chunk++) {
      long end = segmentsBefore(chunk + 1, segment, Math.min(segment + PIECE, plan.segments()));
      int pieces = (int) (end - segment) + 1;
      cut(chunk, segment, pieces);
      isContinuation[(int) chunk] = cuts[0] < cuts[1];
      long lastStrip = Math.min(strips, to - chunk * strips);
      for (long strip = Math.max(0, from - chunk * strips); strip < lastStrip; strip++) {
        long column = strip * STRIP_WIDTH;
        sumStrip(chunk, segment, pieces, column, (int) Math.min(STRIP_WIDTH, rowWidth - column));
      }
      segment = end;
    }
  }

  private void cut(long chunk, long segment, int pieces) {
    long first = 0;
    if (segment > 0) {
      long begin = bound(segment - 1);
      first = Math.min(begin + (chunk - (segment - 1 + begin) / PIECE) * PIECE, bound(segment));
    }
    long last = segment + pieces - 2;
    long end = Math.min(Math.max(first, bound(last)) + PIECE, bound(last + 1));
    int origin = (int) load(first, (int) (end - first));
    // The low halves of INT64 bounds are enough for their small differences.
    bounds.read(segment * indexSize, indexSize, cuts, 1, pieces - 1);
    cuts[0] = (int) first;
    cuts[pieces] = (int) end;
    for (int i = 0; origin != 0 && i <= pieces; i++) {
      cuts[i] -= origin;
    }
  }

  /**
   * The number of segments that start before a chunk, which is from {@code low} to {@code high}.
   */
  private long segmentsBefore(long chunk, long low, long high) {
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (middle + bound(middle) < chunk * PIECE) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private long bound(long segment) {
    return bounds.bitsAt(segment * indexSize, indexSize);
  }
}
