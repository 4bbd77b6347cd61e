package org.ndcl.internal.text;

/** Text from a file or a caller, as a message shows it. */
public final class Quoted {
  private static final int LONGEST = 80;

  private Quoted() {}

  /** Returns the text in quotes, on one line and short. */
  public static String text(String text) {
    String start = text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text;
    return '"' + start.replace("\t", "\\t").replaceAll("[\\p{Cc}\\p{Cf}]", "\uFFFD") + '"';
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
}
