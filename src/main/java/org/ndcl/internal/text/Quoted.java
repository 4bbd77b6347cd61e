package org.ndcl.internal.text;

/** Quotes and shortens text from a file or a caller, for an error message. */
public final class Quoted {
  private static final int MAX_TEXT_LENGTH = 80;
  private static final int MAX_SOURCE_LENGTH = 200;

  private Quoted() {}

  /** Returns the text in quotes, on one line and short. */
  public static String text(String text) {
    return '"'
        + cut(text, MAX_TEXT_LENGTH).replace("\t", "\\t").replaceAll("[\\p{Cc}\\p{Cf}]", "\uFFFD")
        + '"';
  }

  /** Returns the start of a header or of metadata, on one line. It has quotes of its own. */
  public static String source(String source) {
    return cut(source, MAX_SOURCE_LENGTH).replaceAll("\\p{Cntrl}", " ");
  }

  /** Refuses an argument that is too long to be worth parsing. */
  public static void requireLength(String function, String text, int longest) {
    if (text.length() > longest) {
      throw new IllegalArgumentException(
          (function + ": " + text(text) + " has " + text.length() + " characters")
              + (", more than the limit of " + longest + "; shorten it"));
    }
  }

  /** Returns the character as Java source spells it. */
  public static String mark(char mark) {
    return switch (mark) {
      case '\t' -> "'\\t'";
      case '\'' -> "'\\''";
      default -> Character.isISOControl(mark) ? "(char) " + (int) mark : "'" + mark + "'";
    };
  }

  private static String cut(String text, int longest) {
    return text.length() > longest ? text.substring(0, longest) + "..." : text;
  }
}
