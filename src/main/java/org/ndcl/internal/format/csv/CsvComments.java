package org.ndcl.internal.format.csv;

import java.util.regex.Pattern;

/**
 * Tells a comment from a row whose first cell starts with the comment mark, as an order number, a
 * colour or a spreadsheet's error does.
 */
final class CsvComments {
  /** What a spreadsheet shows for a failed formula or a narrow column. */
  private static final Pattern FAILED_FORMULA =
      Pattern.compile(
          "#(#{2,}|\\p{Lu}/\\p{Lu}|NV|n/a|N/A \\p{Lu}.*|\u041D/\u0414|[\u00A1\u00BF]?\\p{Lu}[\\p{Lu}/0_]+[!?])");

  private static final Pattern STARTS_AS_NUMBER = Pattern.compile("#(?:[-+\u2212.,(]*+\\d| \\d+$)");
  private static final Pattern RULER = Pattern.compile("#{2,}\\s*");
  private static final Pattern WORD = Pattern.compile("#\\p{L}\\S*");

  private static final Pattern PROSE = Pattern.compile("#++( (?!of ).*)?", Pattern.DOTALL);

  private CsvComments() {}

  /** Whether a line among texts reads as a comment. #ff0000 and the name "# of items" do not. */
  static boolean isProse(String line) {
    return PROSE.matcher(line).matches();
  }

  /** Whether a text that starts with the mark stands for a number, as {@code #DIV/0!} does. */
  static boolean isCell(String text, CsvSettings settings) {
    return settings.isMissing(text) || FAILED_FORMULA.matcher(text).matches();
  }

  /** Whether a line that starts with the mark is certainly a row. */
  static boolean startsWithCell(String line, CsvSettings settings, char delimiter) {
    if (settings.markMayBeText() && !isProse(line)) {
      return true;
    }
    int end = (delimiter == ' ' ? line.replace('\t', ' ') : line).indexOf(delimiter);
    String first = (end < 0 ? line : line.substring(0, end)).strip();
    boolean mayBeRuler = first.startsWith("##") && (end < 0 || delimiter == ' ');
    return mayBeRuler ? settings.isMissing(first) : isCell(first, settings);
  }

  /**
   * Whether a comment's cells could be a row. Above a table, a lone word is its header, and a ruler
   * beside other comments is part of a banner. Among rows that start with text, any text could.
   */
  static boolean mayBeRow(CsvRow line, CsvLayout layout, boolean isAboveTable) {
    String first = line.cell(0);
    if (RULER.matcher(first).matches() && line.size() == 1) {
      return !isAboveTable
          || layout.sample().comments().stream()
              .allMatch(row -> RULER.matcher(row.cell(0)).matches());
    }
    return STARTS_AS_NUMBER.matcher(first).lookingAt()
        || line.hasNumber()
        || line.cells().stream().skip(1).anyMatch(CsvComments::isAbsentNumber)
        || (!isAboveTable && line.filled() == 1 && WORD.matcher(first).matches())
        || (!isAboveTable && layout.data().stream().anyMatch(row -> layout.isText(row.cell(0))));
  }

  private static boolean isAbsentNumber(String cell) {
    return CsvSettings.USUAL_MISSING.contains(cell) || cell.startsWith("#");
  }
}
