package org.ndcl.internal.format.csv;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.text.Quoted;

/**
 * A way of writing real numbers. It is stricter than Java, to which {@code 1d} and {@code 0x1p3}
 * are numbers.
 *
 * @param decimal the mark before the fraction
 * @param thousands the mark between groups of digits, or {@link #UNGROUPED}
 */
record NumberSyntax(char decimal, char thousands) {
  static final char UNGROUPED = '\0';

  /** Every syntax that a format can state, the plainest first. */
  static final List<NumberSyntax> ALL =
      List.of(
          new NumberSyntax('.', UNGROUPED),
          new NumberSyntax(',', UNGROUPED),
          new NumberSyntax('.', ','),
          new NumberSyntax(',', '.'),
          new NumberSyntax('.', ' '),
          new NumberSyntax(',', ' '),
          new NumberSyntax('.', '\''),
          new NumberSyntax(',', '\''));

  /** The exact decimal of any double is shorter, and the cost of a longer one is quadratic. */
  private static final int MAX_NUMBER_LENGTH = 2000;

  private static final char TYPOGRAPHIC_MINUS = '\u2212';
  private static final Pattern FRACTION_OR_GROUP =
      Pattern.compile("[-+\u2212]?[1-9]\\d{0,2}[.,]\\d{3}");

  /** Whether a cell's one mark may be a decimal mark or a thousands mark, as in 1,234. */
  static boolean isAmbiguous(String cell) {
    return FRACTION_OR_GROUP.matcher(cell).matches();
  }

  /** Returns the number as Java's parsers take it, or null if the cell is none. */
  @Nullable String toJava(String cell) {
    if (cell.isEmpty() || cell.length() > MAX_NUMBER_LENGTH) {
      return null;
    }
    String text = cell.replace(TYPOGRAPHIC_MINUS, '-');
    int start = afterSign(text, 0);
    int wholeEnd = afterWhole(text, start);
    int end = wholeEnd;
    int digits = wholeEnd - start;
    // "1," is a number beside a delimiter, where "1." is a number alone.
    if (has(text, end, decimal) && (decimal == '.' || afterDigits(text, end + 1) > end + 1)) {
      end = afterDigits(text, end + 1);
      digits += end - wholeEnd - 1;
    }
    if (digits == 0) {
      return nonFinite(text, start);
    }
    if (afterExponent(text, end) != text.length()) {
      return null;
    }
    return (thousands == UNGROUPED ? text : ungrouped(text)).replace(decimal, '.');
  }

  /** The calls on a format that state this syntax. */
  String settings() {
    String call = "decimal(" + Quoted.mark(decimal) + ")";
    return thousands == UNGROUPED ? call : call + ".thousands(" + Quoted.mark(thousands) + ")";
  }

  /** Groups have three digits. In India, all but the last have two. */
  private int afterWhole(String text, int start) {
    int end = afterDigits(text, start);
    if (end == start || end - start > 3 || text.charAt(start) == '0') {
      return end;
    }
    for (int at = end; at < text.length() && isThousandsMark(text.charAt(at)); ) {
      int groupEnd = afterDigits(text, at + 1);
      int length = groupEnd - at - 1;
      if (length == 3) {
        end = groupEnd;
      } else if (length != 2) {
        break;
      }
      at = groupEnd;
    }
    return end;
  }

  private boolean isThousandsMark(char mark) {
    return switch (thousands) {
      case UNGROUPED -> false;
      case ' ' -> Character.isSpaceChar(mark);
      case '\'' -> mark == '\'' || mark == '\u2019';
      default -> mark == thousands;
    };
  }

  private String ungrouped(String text) {
    StringBuilder digits = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); at++) {
      if (!isThousandsMark(text.charAt(at))) {
        digits.append(text.charAt(at));
      }
    }
    return digits.toString();
  }

  private static @Nullable String nonFinite(String text, int start) {
    return switch (text.substring(start).toLowerCase(Locale.ROOT)) {
      case "nan" -> "NaN";
      case "inf", "infinity" -> text.substring(0, start) + "Infinity";
      default -> null;
    };
  }

  private static int afterExponent(String text, int at) {
    if (!has(text, at, 'e') && !has(text, at, 'E')) {
      return at;
    }
    int start = afterSign(text, at + 1);
    int end = afterDigits(text, start);
    return end > start ? end : at;
  }

  private static int afterSign(String text, int at) {
    return has(text, at, '-') || has(text, at, '+') ? at + 1 : at;
  }

  private static int afterDigits(String text, int start) {
    int at = start;
    while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
      at++;
    }
    return at;
  }

  private static boolean has(String text, int at, char wanted) {
    return at < text.length() && text.charAt(at) == wanted;
  }
}
