package org.ndcl.internal.format.csv;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.ndcl.internal.ops.host.HeapLimit;
import org.ndcl.internal.util.Parallel;

/** The distinct texts of a column in sorted order, and each row's index among them. */
final class ColumnLabels {
  /** What a label takes on the heap while labels are collected and sorted, with room to work. */
  private static final int LABEL_BYTES = 256;

  /**
   * A distinct text.
   *
   * @param id its number in the order of discovery, which varies with the threads
   * @param value its value, or NaN if it is no number
   */
  private record Label(String text, int id, double value) {}

  private final NumberSyntax syntax;
  private final Map<String, Label> seen = new ConcurrentHashMap<>();
  private final AtomicInteger nextId = new AtomicInteger();
  private final List<Label> labels;
  private final int[] idOfRow;
  private final int[] codeOfId;
  private int nextRow;

  ColumnLabels(TextColumn column, NumberSyntax syntax, CsvSettings settings) {
    this.syntax = syntax;
    int[] ids = new int[column.size()];
    Parallel.forRanges(
        ids.length,
        ids.length * TextColumn.CELL_COST,
        (from, to) -> {
          for (int row = (int) from; row < to; row++) {
            String text = column.get(row);
            Label label = seen.get(text);
            ids[row] = (label != null ? label : seen.computeIfAbsent(text, this::newLabel)).id;
          }
        });
    idOfRow = ids;
    labels = new ArrayList<>(seen.values());
    boolean areNumbers =
        labels.stream()
            .allMatch(label -> !Double.isNaN(label.value) || settings.isMissing(label.text));
    Comparator<Label> byText = Comparator.comparing(Label::text);
    labels.sort(
        areNumbers ? Comparator.comparingDouble(Label::value).thenComparing(byText) : byText);
    codeOfId = new int[labels.size()];
    for (int code = 0; code < codeOfId.length; code++) {
      codeOfId[labels.get(code).id] = code;
    }
  }

  private Label newLabel(String text) {
    int id = nextId.getAndIncrement();
    HeapLimit.requireRoom(CsvTable.CATEGORIES, (double) LABEL_BYTES * id, "use text(name)");
    String number = syntax.toJava(text);
    return new Label(text, id, number == null ? Double.NaN : Double.parseDouble(number));
  }

  List<String> sorted() {
    return labels.stream().map(Label::text).toList();
  }

  /** Puts the codes of the next rows into a chunk of INT64. */
  void fill(ByteBuffer chunk) {
    while (chunk.hasRemaining()) {
      chunk.putLong(codeOfId[idOfRow[nextRow++]]);
    }
  }
}
