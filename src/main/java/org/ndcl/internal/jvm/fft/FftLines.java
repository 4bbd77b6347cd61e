package org.ndcl.internal.jvm.fft;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.FftPass;
import org.ndcl.internal.backend.FftPass.Form;
import org.ndcl.internal.backend.FftPass.Port;
import org.ndcl.internal.backend.UnitRoots;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.HostBytes;

/** Moves the lines of an {@link FftPass} between memory and tiles. Threads may share it. */
final class FftLines {
  private final FftPass pass;
  private final boolean single;
  private final long stages;
  private final HostBytes input;
  private final HostBytes output;
  private final HostBytes roots;
  private final HostBytes twiddles;
  private final @Nullable HostBytes inputWeights;
  private final @Nullable HostBytes outputWeights;

  FftLines(FftPass pass) {
    this.pass = pass;
    single = pass.precision() == DType.FLOAT32;
    stages = FftPass.stages(pass.radix(), FftTile.MAX_STAGE_RADIX);
    input = pass.input().operand().block().awaitBytes();
    output = pass.output().operand().block().awaitBytes();
    roots = pass.roots().awaitBytes();
    twiddles = pass.twiddles().awaitBytes();
    inputWeights = bytesOf(pass.input().weights());
    outputWeights = bytesOf(pass.output().weights());
  }

  FftTile newTile(int width) {
    int radix = pass.radix();
    ByteBuffer table = roots.slice(0, 2L * radix * pass.precision().itemSize());
    return single ? new FloatFftTile(table, radix, width) : new DoubleFftTile(table, radix, width);
  }

  void transform(FftTile tile, long firstLine, int lines) {
    for (int slot = 0; slot < lines; slot++) {
      read(tile, slot, firstLine + slot);
    }
    tile.transform(stages);
    for (int slot = 0; slot < lines; slot++) {
      write(tile, slot, firstLine + slot);
    }
  }

  private void read(FftTile tile, int slot, long line) {
    long gap = pass.linesPerTransform();
    long place = placeOf(line);
    fetch(tile, slot, origin(pass.input(), line), place);
    if (inputWeights != null) {
      weigh(tile, slot, inputWeights, place, gap, 1);
    }
    if (pass.span() > 1) {
      twiddle(tile, slot, place % pass.span() * (gap / pass.span()));
    }
  }

  private void write(FftTile tile, int slot, long line) {
    long place = placeOf(line);
    long phase = place % pass.span();
    long first = (place - phase) * pass.radix() + phase;
    if (outputWeights != null) {
      weigh(tile, slot, outputWeights, first, pass.span(), -1);
    }
    store(tile, slot, origin(pass.output(), line), first);
  }

  private void fetch(FftTile tile, int slot, long origin, long first) {
    Port port = pass.input();
    long step = port.operand().layout().stride(1);
    long count = port.count();
    long gap = pass.linesPerTransform();
    int swap = pass.inverse() ? 1 : 0;
    for (int t = 0; t < pass.radix(); t++) {
      long index = first + t * gap;
      boolean mirrored = port.form() == Form.HERMITIAN && 2 * index > port.period();
      long stored = mirrored ? port.period() - index : index;
      double real = 0;
      double imag = 0;
      if (stored < count && (!mirrored || stored > 0)) {
        long at = origin + stored * step;
        real = get(input, port.form() == Form.REAL ? at : 2 * at);
        imag = isRealPoint(port, index) ? 0 : get(input, 2 * at + 1);
      }
      int part = tile.partOf(slot, t);
      tile.set(part + swap, real);
      tile.set(part + 1 - swap, mirrored ? -imag : imag);
    }
  }

  private void store(FftTile tile, int slot, long origin, long first) {
    Port port = pass.output();
    long step = port.operand().layout().stride(1);
    long count = port.count();
    double scale = pass.scale();
    int swap = pass.inverse() ? 1 : 0;
    long index = first;
    for (int k = 0; k < pass.radix() && index < count; k++, index += pass.span()) {
      int part = tile.partOf(slot, k);
      long at = origin + index * step;
      if (port.form() == Form.REAL) {
        put(at, tile.get(part + swap) * scale);
      } else {
        put(2 * at, tile.get(part + swap) * scale);
        put(2 * at + 1, isRealPoint(port, index) ? 0 : tile.get(part + 1 - swap) * scale);
      }
    }
  }

  /** Multiplies a line's points by their weights, which a sign of -1 conjugates. */
  private void weigh(FftTile tile, int slot, HostBytes weights, long first, long gap, int sign) {
    for (int t = 0; t < pass.radix(); t++) {
      long at = 2 * (first + t * gap);
      tile.multiply(tile.partOf(slot, t), get(weights, at), sign * get(weights, at + 1));
    }
  }

  private void twiddle(FftTile tile, int slot, long turn) {
    int fineBits = UnitRoots.fineBits(pass.length());
    long fineCount = 1L << fineBits;
    for (int t = 1; t < pass.radix(); t++) {
      long fine = 2 * ((turn * t) & (fineCount - 1));
      long coarse = 2 * (fineCount + ((turn * t) >> fineBits));
      double real = get(twiddles, coarse);
      double imag = get(twiddles, coarse + 1);
      double fineReal = get(twiddles, fine);
      double fineImag = get(twiddles, fine + 1);
      tile.multiply(
          tile.partOf(slot, t),
          real + (real * fineReal - imag * fineImag),
          imag + (real * fineImag + imag * fineReal));
    }
  }

  private long placeOf(long line) {
    return line / pass.inner() % pass.linesPerTransform();
  }

  /** The position of point 0 of a line's transform. */
  private long origin(Port port, long line) {
    Layout layout = port.operand().layout();
    long outer = line / (pass.inner() * pass.linesPerTransform());
    return layout.offset() + outer * layout.stride(0) + line % pass.inner() * layout.stride(2);
  }

  private static boolean isRealPoint(Port port, long index) {
    return port.form() == Form.REAL
        || (port.form() == Form.HERMITIAN && (index == 0 || 2 * index == port.period()));
  }

  private double get(HostBytes bytes, long part) {
    long offset = part * (single ? Float.BYTES : Double.BYTES);
    ByteBuffer window = bytes.window(offset);
    int index = HostBytes.index(offset);
    return single ? window.getFloat(index) : window.getDouble(index);
  }

  private void put(long part, double value) {
    long offset = part * (single ? Float.BYTES : Double.BYTES);
    if (single) {
      output.window(offset).putFloat(HostBytes.index(offset), (float) value);
    } else {
      output.window(offset).putDouble(HostBytes.index(offset), value);
    }
  }

  private static @Nullable HostBytes bytesOf(@Nullable Block block) {
    return block == null ? null : block.awaitBytes();
  }
}
