package org.ndcl.internal.text;

/** Widens text with spaces or zeros. Text that is wide enough comes back as it is. */
final class Pad {
  private Pad() {}

  static String left(String text, int width) {
    return filler(" ", text, width) + text;
  }

  static String right(String text, int width) {
    return text + filler(" ", text, width);
  }

  static String leadingZeros(String text, int width) {
    return filler("0", text, width) + text;
  }

  static String trailingZeros(String text, int width) {
    return text + filler("0", text, width);
  }

  private static String filler(String character, String text, int width) {
    return character.repeat(Math.max(0, width - text.length()));
  }
}
