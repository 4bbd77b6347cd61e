package org.ndcl.internal.format.csv;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.memory.ByteChunkHandler;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.host.HostData;
import org.ndcl.internal.text.Quoted;

/**
 * Loads a table in two passes, holding one row at a time. The first settles the shape and the
 * decimal mark, and the second parses cells straight into the array.
 */
public final class CsvLoader {
  private final SeekableByteChannel file;
  private final CsvSettings settings;
  private final DType dtype;
  private final char delimiter;
  private final @Nullable CsvRow header;
  private final DecimalMarks marks;
  private final CsvComments comments;

  /** Empty while every column is wanted and their number is not yet known. */
  private int[] columns;

  private @Nullable CsvRow firstRow;
  private long rowCount;

  /** The columns up to the last that has a name or a value: rows may end in a delimiter. */
  private int width;

  private CsvLoader(SeekableByteChannel file, CsvSettings settings, DType dtype)
      throws IOException {
    this.file = file;
    this.settings = settings;
    this.dtype = dtype;
    CsvDialectSniffer sample = CsvDialectSniffer.of(file, settings);
    delimiter = sample.delimiter;
    header = CsvHeader.find(sample, settings);
    comments = new CsvComments(sample, header, settings);
    marks = new DecimalMarks(settings, delimiter);
    if (settings.names.isEmpty()) {
      columns = settings.positions.stream().mapToInt(Integer::intValue).toArray();
    } else if (header != null) {
      columns = CsvColumns.positions(header, settings.names);
    } else {
      throw new IOException("it is empty, and so has no header; copy or save it again");
    }
  }

  public static NdArray load(SeekableByteChannel file, CsvSettings settings, Options options)
      throws IOException {
    CsvLoader loader = new CsvLoader(file, settings, options.dtype(DType.FLOAT64));
    loader.survey();
    return ArrayAccess.get().wrap(loader.parse(options), NdArray.class);
  }

  /** The way out if a row's delimiters may be marks within a single number, or else nothing. */
  static String splitNumbersHint(char delimiter, CsvRow row) {
    String joined = row.joined(delimiter);
    if (row.size() < 2 || !NumberSyntax.anyReads(joined)) {
      return "";
    }
    return "; if "
        + Quoted.text(joined)
        + " is one number, use "
        + (delimiter == ',' ? "decimal(',') or thousands(',')" : "thousands(' ')");
  }

  private void survey() throws IOException {
    // "Mass, kg" is one name with a unit.
    boolean mayBeOneColumn =
        (header == null || (header.padded() && header.size() == 2 && settings.names.isEmpty()))
            && settings.delimiter == null
            && settings.notation() == null
            && CsvCells.hasNaN(dtype)
            && IntStream.of(columns).allMatch(column -> column == 0);
    width = header == null ? 0 : header.filled();
    CsvRows rows = new CsvRows(file, settings, delimiter).checkingComments(comments);
    for (CsvRow row = nextData(rows); row != null; row = nextData(rows)) {
      if (firstRow == null) {
        firstRow = row;
      }
      requireAligned(row, firstRow);
      rowCount++;
      width = Math.max(width, Math.max(1, row.filled()));
      mayBeOneColumn = mayBeOneColumn && mayBeOneNumber(row);
      observeMarks(row);
    }
    if (mayBeOneColumn && firstRow != null) {
      throw new IOException(
          (firstRow.describe(delimiter) + " may be two numbers or one, as may every other line")
              + "; for two, use Csv.Format's delimiter(',') or an integer dtype,"
              + " and for one, decimal(',') or thousands(',')");
    }
    settleColumns();
  }

  private boolean mayBeOneNumber(CsvRow row) {
    return delimiter == ','
        && row.size() == 2
        && row.quotedCells() == 0
        && !row.padded()
        && NumberSyntax.anyReads(row.joined(delimiter));
  }

  private void observeMarks(CsvRow row) {
    int count = columns.length == 0 ? row.size() : columns.length;
    for (int i = 0; i < count && !marks.isSettled(); i++) {
      int column = columns.length == 0 ? i : columns[i];
      if (!settings.isMissing(row.cell(column))) {
        marks.observe(row.cell(column), row.line(), column);
      }
    }
  }

  private void settleColumns() throws IOException {
    if (columns.length == 0) {
      columns = IntStream.range(0, width).toArray();
    }
    int last = IntStream.of(columns).max().orElse(-1);
    if (firstRow != null && last >= firstRow.size()) {
      throw new IOException(
          (firstRow.describe(delimiter) + " has " + firstRow.size() + " cells, and so no position ")
              + (last + "; count from 0 in columns(...), or set delimiter(...)"));
    }
  }

  private void requireAligned(CsvRow row, CsvRow first) throws IOException {
    if (header != null && (row.filled() > header.size() || row.size() < header.filled())) {
      throw misaligned(row, header);
    }
    if (row.size() != first.size()) {
      throw misaligned(row, first);
    }
  }

  private IOException misaligned(CsvRow row, CsvRow model) {
    String hint = splitNumbersHint(delimiter, row.size() > model.size() ? row : model);
    return new IOException(
        (row.describe(delimiter) + " has " + row.size() + (row.size() == 1 ? " cell" : " cells"))
            + (", but " + model.describe(delimiter) + " has " + model.size())
            + "; mend the line or make it a comment, or use Csv.Format's delimiter(...) or skipRows(...)"
            + hint);
  }

  private @Nullable CsvRow nextData(CsvRows rows) throws IOException {
    CsvRow row = rows.next();
    while (row != null && header != null && row.line() <= header.line()) {
      row = rows.next();
    }
    return row;
  }

  private Tensor parse(Options options) throws IOException {
    Elements elements = new Elements(marks.conclude());
    return HostData.ingest(dtype, Shape.of(rowCount, columns.length), Order.C, options, elements);
  }

  /** The second pass. A chunk may end anywhere in a row. */
  private final class Elements implements ByteChunkHandler<IOException> {
    private final CsvRows rows = new CsvRows(file, settings, delimiter);
    private final NumberSyntax notation;
    private final CsvCells cells;
    private @Nullable CsvRow row;
    private int next;

    Elements(NumberSyntax notation) throws IOException {
      this.notation = notation;
      this.cells = new CsvCells(dtype, notation);
    }

    @Override
    public void accept(ByteBuffer chunk) throws IOException {
      while (chunk.hasRemaining()) {
        if (row == null || next == columns.length) {
          row = nextData(rows);
          next = 0;
        }
        if (row == null || firstRow == null || row.size() != firstRow.size()) {
          throw new IOException(
              "it changed while it was read; load it once nothing is writing to it");
        }
        int column = columns[next++];
        String cell = row.cell(column);
        if (!cells.put(settings.isMissing(cell) ? "nan" : cell, chunk)) {
          throw refusal(row, column);
        }
      }
    }

    private IOException refusal(CsvRow row, int column) {
      String name = header == null ? "" : header.cell(column);
      String place =
          ("line " + row.line() + ", column " + (column + 1))
              + (name.isEmpty() ? "" : " (" + Quoted.text(name) + ")");
      String fault = CsvErrorHints.forCell(row.cell(column), dtype, notation, settings);
      boolean mayPrecedeData =
          row.equals(firstRow)
              && !(header == null ? CsvCells.isValue(row.cell(column)) : row.hasNumber());
      return new IOException(
          place
              + ": "
              + fault
              + (mayPrecedeData ? CsvErrorHints.forFirstRow(row, header != null) : ""));
    }
  }
}
