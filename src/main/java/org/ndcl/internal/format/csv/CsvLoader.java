package org.ndcl.internal.format.csv;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.format.Input;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.memory.ByteChunkHandler;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.host.HostData;

/**
 * Loads a table by reading it twice, one row at a time. The first reading finds the shape and the
 * decimal mark, and the second parses cells straight into the array.
 */
public final class CsvLoader {
  private final Input file;
  private final CsvSettings settings;
  private final DType dtype;
  private final CsvLayout layout;
  private final DecimalMarks marks;

  /** The positions to load. Empty while every column is wanted and their number is not known. */
  private int[] columns;

  private long rowCount;
  private int rowSize;

  private CsvLoader(Input file, CsvSettings settings, DType dtype) throws IOException {
    this.file = file;
    this.settings = settings;
    this.dtype = dtype;
    layout = CsvLayout.of(file, settings, dtype);
    // A stream that never ends meets its limit sooner if it is not parsed on the way.
    file.size();
    marks = new DecimalMarks(settings, layout.delimiter());
    CsvRow header = layout.header();
    if (settings.names.isEmpty()) {
      columns = settings.positions.stream().mapToInt(Integer::intValue).toArray();
    } else if (header != null) {
      columns = CsvColumns.positions(header, settings.names);
    } else {
      throw new IOException("it is empty, and so has no header; copy or save it again");
    }
  }

  public static NdArray load(Input file, CsvSettings settings, Options options) throws IOException {
    try {
      CsvLoader loader = new CsvLoader(file, settings, options.dtype(DType.FLOAT64));
      loader.survey();
      return ArrayAccess.get().wrap(loader.parse(options), NdArray.class);
    } catch (IOException refusal) {
      throw CsvErrorHints.withCharsetHint(refusal, settings.charset);
    }
  }

  private void survey() throws IOException {
    CsvRow header = layout.header();
    // Rows may end in a delimiter, so a last column counts only if it has a name or a value.
    int width = header == null ? 0 : header.filled();
    BitSet chosen = new BitSet();
    CsvDataRows rows = new CsvDataRows(file, layout);
    for (CsvRow row = rows.next(); row != null; row = rows.next()) {
      if (rowCount++ == 0) {
        rowSize = row.size();
        requireColumns(row);
        IntStream.of(columns).forEach(chosen::set);
      }
      width = Math.max(width, Math.max(1, row.filled()));
      for (int at = 0; at < rowSize && !marks.isSettled(); at++) {
        if (!settings.isMissing(row.cell(at))) {
          marks.observe(row.cell(at), row.line(), at, chosen.isEmpty() || chosen.get(at));
        }
      }
    }
    if (columns.length == 0) {
      columns = IntStream.range(0, width).toArray();
    }
  }

  private void requireColumns(CsvRow row) throws IOException {
    int last = IntStream.of(columns).max().orElse(-1);
    if (last >= row.size()) {
      throw new IOException(CsvErrorHints.forPosition(row, last, layout.delimiter()));
    }
  }

  private Tensor parse(Options options) throws IOException {
    Elements elements = new Elements(marks.conclude());
    return HostData.ingest(dtype, Shape.of(rowCount, columns.length), Order.C, options, elements);
  }

  /** Fills the array's chunks from the second reading. A chunk may end anywhere in a row. */
  private final class Elements implements ByteChunkHandler<IOException> {
    private final CsvDataRows rows = new CsvDataRows(file, layout);
    private final NumberSyntax syntax;
    private final CsvCells cells;
    private @Nullable CsvRow row;
    private int next;

    Elements(NumberSyntax syntax) throws IOException {
      this.syntax = syntax;
      this.cells = new CsvCells(dtype, syntax);
    }

    @Override
    public void accept(ByteBuffer chunk) throws IOException {
      while (chunk.hasRemaining()) {
        if (row == null || next == columns.length) {
          row = rows.next();
          next = 0;
        }
        if (row == null || row.size() != rowSize) {
          throw new IOException(
              "it changed while it was read; load it once nothing is writing to it");
        }
        int column = columns[next++];
        String cell = row.cell(column);
        if (!cells.put(settings.isMissing(cell) ? "nan" : cell, chunk)) {
          throw new IOException(new CsvCellHints(layout, columns, dtype, syntax).at(row, column));
        }
      }
    }
  }
}
