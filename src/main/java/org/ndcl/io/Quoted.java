package org.ndcl.io;

/** Text from a file or a caller, as a message shows it. */
final class Quoted {
  private static final int LONGEST = 80;

  private Quoted() {}

  /** Returns the text in quotes, on one line and short. */
  static String text(String text) {
    String start = text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text;
    return '"' + start.replace("\t", "\\t").replaceAll("[\\p{Cc}\\p{Cf}]", "\uFFFD") + '"';
  }

  /** Returns the character as Java source spells it. */
  static String mark(char mark) {
    return switch (mark) {
      case '\t' -> "'\\t'";
      case '\'' -> "'\\''";
      default -> Character.isISOControl(mark) ? "(char) " + (int) mark : "'" + mark + "'";
    };
  }
}
