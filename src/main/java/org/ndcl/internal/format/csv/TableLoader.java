package org.ndcl.internal.format.csv;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.format.HeapBudget;
import org.ndcl.internal.format.Input;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.text.Quoted;

/** Reads a file once, and keeps the text of its cells by column. */
public final class TableLoader {
  private static final int MAP_ENTRY_BYTES = 80;

  private final CsvLayout layout;

  /** The positions that are kept, each once, and their cells. */
  private int[] positions = new int[0];

  private TextColumn[] columns = new TextColumn[0];

  /** The line of each row that does not start right below the one before it. */
  private final NavigableMap<Integer, Long> lines = new TreeMap<>();

  private long lastLine = -1;
  private int rowCount;
  private long heapBytes;

  private TableLoader(CsvLayout layout) {
    this.layout = layout;
  }

  public static CsvTable load(Input file, CsvSettings format, Options options) throws IOException {
    CsvSettings settings = format.copy();
    settings.keepsText = true;
    try {
      return new TableLoader(CsvLayout.of(file, settings, options.dtype(DType.FLOAT64)))
          .read(file, options);
    } catch (IOException refusal) {
      throw CsvErrorHints.withLikelyCause(refusal, settings);
    }
  }

  private CsvTable read(Input file, Options options) throws IOException {
    requireOneHeader();
    requireNoHeaderAbove();
    CsvSurvey survey = CsvSurvey.of(file, layout, this::keep);
    Map<Integer, TextColumn> kept = new HashMap<>();
    for (int i = 0; i < positions.length; i++) {
      kept.put(positions[i], columns[i]);
    }
    Map<String, TextColumn> byName = new LinkedHashMap<>();
    List<String> names = names(survey.columns());
    for (int i = 0; i < names.size(); i++) {
      byName.put(names.get(i), kept.getOrDefault(survey.columns()[i], new TextColumn()));
    }
    return new CsvTable(byName, lines, layout, survey, options);
  }

  /** A row of units or of further names would pass for data in the columns of text. */
  private void requireOneHeader() throws IOException {
    List<CsvRow> data = layout.data();
    if (layout.header() == null
        || layout.settings().header != null
        || data.size() < 2
        || data.get(0).hasNumber()) {
      return;
    }
    CsvRow first = data.get(0);
    long wordsAboveNumbers =
        IntStream.range(0, first.size())
            .filter(at -> layout.isText(first.cell(at)) && CsvCells.isValue(data.get(1).cell(at)))
            .filter(at -> layout.cellsOf(at).skip(1).allMatch(CsvCells::isValue))
            .count();
    // One alone is more likely a stray word, which reading its column reports.
    if (wordsAboveNumbers > 1) {
      throw new IOException(CsvErrorHints.forSecondHeader(first, layout.delimiter()));
    }
  }

  /**
   * Only numbers below a row of words show that it is the header. Without them it may be data, and
   * the line right above it the header. Spaces find numbers within one column too, as in Route 66.
   */
  private void requireNoHeaderAbove() throws IOException {
    CsvRow header = layout.header();
    CsvSettings settings = layout.settings();
    if (header == null || settings.header != null || !settings.names.isEmpty()) {
      return;
    }
    boolean hasNumbers = layout.data().stream().anyMatch(CsvRow::hasNumber);
    boolean mayBeOneColumn =
        settings.delimiter == null
            && layout.delimiter() == ' '
            && layout.data().stream().flatMap(row -> row.cells().stream()).anyMatch(layout::isText);
    for (CsvRow title : layout.sample().rows()) {
      if (title.line() + 1 == header.line() && (!hasNumbers || mayBeOneColumn)) {
        throw new IOException(
            CsvErrorHints.forHeaderOrLineAbove(title, header, layout.delimiter()));
      }
    }
    if (!hasNumbers && !settings.commentIsStated && headerInComment() != null) {
      CsvRow comment = layout.sample().comments().get(0);
      throw new IOException(
          CsvErrorHints.forHeaderOrLineAbove(comment, header, layout.delimiter()));
    }
  }

  private void keep(CsvRow row) throws IOException {
    if (rowCount == 0) {
      int[] chosen = layout.chosenColumns();
      positions =
          (chosen.length > 0 ? IntStream.of(chosen).distinct() : IntStream.range(0, row.size()))
              .toArray();
      columns = IntStream.of(positions).mapToObj(at -> new TextColumn()).toArray(TextColumn[]::new);
      heapBytes = (long) columns.length * TextColumn.EMPTY_BYTES;
    }
    if (row.line() != lastLine + 1) {
      lines.put(rowCount, row.line());
      heapBytes += MAP_ENTRY_BYTES;
    }
    lastLine = row.line();
    for (int i = 0; i < positions.length; i++) {
      requireDecoded(row, positions[i]);
      heapBytes += columns[i].append(row.cells(), positions[i]);
    }
    if (heapBytes > HeapBudget.TABLE_TEXT.bytes()) {
      throw new IOException(
          HeapBudget.TABLE_TEXT.refusal("the cells up to line " + row.line())
              + ", choose fewer with Csv.Format's columns(...), or use Csv.load");
    }
    if (++rowCount == Integer.MAX_VALUE) {
      throw new IOException("it has more rows than a List can hold; use Csv.load");
    }
  }

  /** In a number, a wrong charset shows as an error. In a text it would pass unnoticed. */
  private void requireDecoded(CsvRow row, int column) throws IOException {
    if (!row.cells().isAscii()
        && !layout.settings().charsetIsStated
        && row.cell(column).indexOf('\uFFFD') >= 0) {
      throw new IOException(
          ("line " + row.line() + ", column " + (column + 1) + ": " + Quoted.text(row.cell(column)))
              + " has a character that could not be decoded, which a stated charset would keep");
    }
  }

  /** Names columns as pandas does: by position if there is no header, and never twice the same. */
  private List<String> names(int[] loaded) throws IOException {
    CsvRow header = layout.header() != null ? layout.header() : headerInComment();
    List<String> written = new ArrayList<>();
    for (int column : loaded) {
      String name = header == null ? Integer.toString(column) : header.cell(column);
      if (header != null && !name.isEmpty()) {
        requireDecoded(header, column);
      }
      written.add(name.isEmpty() ? "Unnamed: " + column : name);
    }
    Set<String> taken = new HashSet<>(written);
    Map<String, Integer> repeats = new HashMap<>();
    List<String> names = new ArrayList<>();
    for (String name : written) {
      String unique = name;
      if (repeats.putIfAbsent(name, 0) != null) {
        do {
          unique = name + "." + repeats.merge(name, 1, Integer::sum);
        } while (!taken.add(unique));
      }
      names.add(unique);
    }
    return names;
  }

  /** The names that {@code numpy.savetxt} writes in a comment. */
  private @Nullable CsvRow headerInComment() {
    List<CsvRow> above = layout.sample().comments();
    if (above.isEmpty() || Boolean.FALSE.equals(layout.settings().header)) {
      return null;
    }
    CsvRow row = CsvRows.splitComment(above.get(0), 1, layout.settings(), layout.delimiter());
    boolean fits = row != null && row.filled() == layout.rowSize() && !row.hasNumber();
    return fits && !layout.isMarker(above.get(0).cell(0)) ? row : null;
  }
}
