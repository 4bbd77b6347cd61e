package org.ndcl.spark;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.api.java.JavaRDD;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Index;
import org.ndcl.core.PadMode;

/** Surrounds each block with the rows before and after it, as they are in the padded array. */
final class Halo implements Serializable {
  private static final long serialVersionUID = 1;

  private final Split split;
  private final int width;
  private final PadMode mode;

  private Halo(Split split, int width, PadMode mode) {
    this.split = split;
    this.width = width;
    this.mode = mode;
  }

  /** An array whose blocks are those of {@code x}, each {@code width} rows longer at both ends. */
  static Node around(Node x, int width, PadMode mode) {
    Objects.requireNonNull(mode, "mode");
    if (width < 0) {
      throw new IllegalArgumentException(
          "mapWithHalo: the width is " + width + "; it must be 0 or more");
    }
    Split split = x.split();
    if (width == 0 || split.rows() == 0) {
      return x;
    }
    long[] blockRows = Arrays.stream(split.blockRows()).map(rows -> rows + 2L * width).toArray();
    Split wide = Split.of("mapWithHalo", split.dtype(), split.shape(), blockRows);
    Halo halo = new Halo(split, width, mode);
    JavaRDD<byte[]> edges = Exchange.deliver(x, split.blocks(), halo::wantedBy);
    return new Node(x.spark(), wide, new Node.Plan(halo::surround, List.of(x), edges));
  }

  private List<Exchange.Run> wantedBy(int block) {
    List<Exchange.Run> runs = new ArrayList<>();
    addRuns(split.start(block) - width, split.start(block), runs);
    addRuns(split.stop(block), split.stop(block) + width, runs);
    return runs;
  }

  private void addRuns(long start, long stop, List<Exchange.Run> runs) {
    long row = start;
    while (row < stop) {
      if (row >= 0 && row < split.rows()) {
        long end = Math.min(stop, split.rows());
        runs.add(new Exchange.Run(row, end));
        row = end;
      } else {
        if (mode != PadMode.CONSTANT) {
          long source = sourceOf(row);
          runs.add(new Exchange.Run(source, source + 1));
        }
        row++;
      }
    }
  }

  /** The row of the array that the padding repeats at a place outside it. */
  private long sourceOf(long row) {
    long rows = split.rows();
    return switch (mode) {
      case EDGE -> row < 0 ? 0 : rows - 1;
      case WRAP -> Math.floorMod(row, rows);
      case REFLECT -> mirrored(row, Math.max(1, 2 * rows - 2), 0);
      case SYMMETRIC -> mirrored(row, 2 * rows, 1);
      case CONSTANT -> throw new AssertionError("zeros come from no row");
    };
  }

  private static long mirrored(long row, long period, int repeated) {
    long phase = Math.floorMod(row, period);
    return Math.min(phase, period - repeated - phase);
  }

  private NdArray surround(int block, List<NdArray> inputs, List<byte[]> delivered) {
    List<byte[]> pieces = new ArrayList<>(delivered);
    if (mode == PadMode.CONSTANT) {
      pieces.add(0, zeros(width - split.start(block)));
      pieces.add(zeros(split.stop(block) + width - split.rows()));
    }
    NdArray edges =
        RawBytes.read(RawBytes.join(pieces), split.dtype(), split.shape().with(0, 2L * width));
    return Nd.concat(edges.get(Index.to(width)), inputs.get(0), edges.get(Index.from(width)));
  }

  private byte[] zeros(long rows) {
    return new byte[Math.toIntExact(Math.max(0, rows) * split.rowBytes())];
  }
}
