package org.ndcl.internal.format.csv;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.memory.ByteChunkHandler;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.host.HostData;
import org.ndcl.internal.text.Quoted;

/**
 * The cells of a table as text. A column becomes an array only when it is asked for, so no reading
 * of a cell excludes another: 007 is the number 7 and the text "007".
 */
public final class CsvTable {
  private static final String GET = "Csv.Table.get";
  static final String CATEGORIES = "Csv.Table.categories";

  private final List<String> names;
  private final List<TextColumn> columns;
  private final CsvColumns index;
  private final NavigableMap<Integer, Long> lines;
  private final CsvLayout layout;
  private final CsvSurvey survey;
  private final Backend device;
  private final UsmType usmType;
  private final @Nullable DType defaultDType;

  CsvTable(
      Map<String, TextColumn> columns,
      NavigableMap<Integer, Long> lines,
      CsvLayout layout,
      CsvSurvey survey,
      Options options) {
    this.names = List.copyOf(columns.keySet());
    this.columns = List.copyOf(columns.values());
    this.index = new CsvColumns(names);
    this.lines = lines;
    this.layout = layout;
    this.survey = survey;
    // One device for all columns and codes, which are used together.
    device = options.deviceOrDefault(options.dtype(DType.FLOAT64));
    usmType = options.usmType(UsmType.DEVICE);
    defaultDType = options.has(Options.Key.DTYPE) ? options.dtype(DType.FLOAT64) : null;
  }

  public List<String> names() {
    return names;
  }

  public List<String> text(String name) {
    return Collections.unmodifiableList(columns.get(find("Csv.Table.text", name)));
  }

  /** With no dtype, the load's option decides, or else the cells do. */
  public NdArray get(String name, @Nullable DType asked) {
    int at = find(GET, name);
    ColumnParser parser = new ColumnParser(columns.get(at), survey.syntax(), layout.settings());
    try {
      DType dtype = asked != null ? asked : defaultDType != null ? defaultDType : parser.infer();
      return array(GET, dtype, chunk -> parser.fill(dtype, chunk));
    } catch (ColumnParser.BadCell bad) {
      String cell = columns.get(at).get(bad.row);
      DType dtype = bad.dtype;
      String fault =
          dtype == null
              ? " has more digits than FLOAT64 holds, and no integer type holds all of its column"
                  + "; read it with text(name), or round it with get(name, FLOAT64)"
              : new CsvCellHints(layout, survey.columns(), dtype, survey.syntax())
                  .inTable(cell, survey.columns()[at]);
      fault += cell.startsWith("#") ? "" : CsvErrorHints.forMark(cell, layout.settings());
      throw new IllegalArgumentException(
          (GET + ": line " + lineOf(bad.row) + ", column " + Quoted.text(names.get(at)) + ": ")
              + (Quoted.text(cell) + fault));
    }
  }

  /** Gives the codes and the sorted labels to {@code result}. */
  public <T> T categories(String name, BiFunction<NdArray, List<String>, T> result) {
    ColumnLabels labels =
        new ColumnLabels(columns.get(find(CATEGORIES, name)), survey.syntax(), layout.settings());
    return result.apply(array(CATEGORIES, DType.INT64, labels::fill), labels.sorted());
  }

  private NdArray array(String function, DType dtype, ByteChunkHandler<RuntimeException> filler) {
    Options options = new Options(function).add(device).add(usmType);
    Shape shape = Shape.of(survey.rowCount());
    return ArrayAccess.get()
        .wrap(HostData.ingest(dtype, shape, Order.C, options, filler), NdArray.class);
  }

  private int find(String function, String name) {
    int at = index.position(name);
    if (at < 0) {
      throw new IllegalArgumentException(
          (function + ": the table has " + index.describeMiss(name)) + "; use one of names()");
    }
    return at;
  }

  private long lineOf(int row) {
    Map.Entry<Integer, Long> start = Objects.requireNonNull(lines.floorEntry(row));
    return start.getValue() + row - start.getKey();
  }

  @Override
  public String toString() {
    return "Table of " + survey.rowCount() + " rows: " + index.shownNames();
  }
}
