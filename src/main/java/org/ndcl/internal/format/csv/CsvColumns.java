package org.ndcl.internal.format.csv;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.ndcl.internal.text.Quoted;

/** Finds columns by their names in a header, and makes names safe to write. */
final class CsvColumns {
  private static final Pattern FORMULA_START = Pattern.compile("\\s*[-+=@]|[\t\r]");
  private static final int ABSENT = -1;
  private static final int REPEATED = -2;
  private static final int MAX_NAMES_SHOWN = 30;

  private final List<String> header;
  private final Map<String, Integer> exact;
  private final Map<String, Integer> caseless;

  CsvColumns(List<String> header) {
    this.header = header;
    exact = index(header, name -> name);
    caseless = index(header, CsvColumns::lowerCase);
  }

  /** Puts an apostrophe before a name that a spreadsheet would run as a formula, even if quoted. */
  static String asText(String name) {
    return FORMULA_START.matcher(name).lookingAt() ? "'" + name : name;
  }

  static boolean hasAll(CsvRow header, List<String> names) {
    CsvColumns columns = new CsvColumns(header.cells());
    return names.stream().allMatch(name -> columns.position(name) != ABSENT);
  }

  static int[] positions(CsvRow header, List<String> names) throws IOException {
    CsvColumns columns = new CsvColumns(header.cells());
    int[] positions = names.stream().mapToInt(columns::position).toArray();
    for (int i = 0; i < positions.length; i++) {
      if (positions[i] < 0) {
        throw new IOException(
            ("line " + header.line() + " has " + columns.describeMiss(names.get(i)))
                + "; choose columns by position, or reach a lower header with skipRows(...)");
      }
    }
    return positions;
  }

  /** Says why a name has no position, for a message. */
  String describeMiss(String name) {
    return (position(name) == ABSENT ? "no" : "more than one")
        + (" column " + Quoted.text(name) + " among " + shownNames());
  }

  String shownNames() {
    return header.stream()
        .limit(MAX_NAMES_SHOWN)
        .map(Quoted::text)
        .collect(Collectors.joining(", ", "", header.size() > MAX_NAMES_SHOWN ? ", ..." : ""));
  }

  /** Negative if no column has the name, or several do. */
  int position(String name) {
    List<String> spellings = List.of(name.strip(), asText(name).strip());
    for (String spelling : spellings) {
      Integer position = exact.getOrDefault(spelling, caseless.get(lowerCase(spelling)));
      if (position != null) {
        return position;
      }
    }
    return ABSENT;
  }

  private static Map<String, Integer> index(List<String> header, UnaryOperator<String> key) {
    Map<String, Integer> positions = new HashMap<>();
    for (int column = 0; column < header.size(); column++) {
      positions.merge(key.apply(header.get(column)), column, (earlier, later) -> REPEATED);
    }
    return positions;
  }

  private static String lowerCase(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
