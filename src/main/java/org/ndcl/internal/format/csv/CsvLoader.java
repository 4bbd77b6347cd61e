package org.ndcl.internal.format.csv;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.format.Input;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.host.HostData;

/**
 * Loads a matrix by reading it twice, one row at a time. The first reading finds the shape and the
 * decimal mark, and the second parses cells straight into the array.
 */
public final class CsvLoader {
  private final CsvLayout layout;
  private final CsvSurvey survey;
  private final DType dtype;
  private final CsvDataRows rows;
  private final CsvCells cells;
  private @Nullable CsvRow row;
  private int next;

  private CsvLoader(Input file, CsvSettings settings, DType dtype) throws IOException {
    this.dtype = dtype;
    layout = CsvLayout.of(file, settings, dtype);
    survey = CsvSurvey.of(file, layout, unused -> {});
    rows = new CsvDataRows(file, layout);
    cells = new CsvCells(dtype, survey.syntax(), settings);
  }

  public static NdArray load(Input file, CsvSettings settings, Options options) throws IOException {
    try {
      CsvLoader loader = new CsvLoader(file, settings, options.dtype(DType.FLOAT64));
      Shape shape = Shape.of(loader.survey.rowCount(), loader.survey.columns().length);
      Tensor tensor = HostData.ingest(loader.dtype, shape, Order.C, options, loader::fill);
      return ArrayAccess.get().wrap(tensor, NdArray.class);
    } catch (IOException refusal) {
      throw CsvErrorHints.withLikelyCause(refusal, settings);
    }
  }

  /** Fills a chunk of the array from the second reading. It may end anywhere in a row. */
  private void fill(ByteBuffer chunk) throws IOException {
    int[] columns = survey.columns();
    while (chunk.hasRemaining()) {
      if (row == null || next == columns.length) {
        row = rows.next();
        next = 0;
      }
      if (row == null || row.size() != survey.rowSize()) {
        throw new IOException(
            "it changed while it was read; load it once nothing is writing to it");
      }
      int column = columns[next++];
      if (!cells.put(row.cells(), column, chunk)) {
        throw new IOException(
            new CsvCellHints(layout, columns, dtype, survey.syntax()).at(row, column));
      }
    }
  }
}
