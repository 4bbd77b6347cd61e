package org.ndcl.internal.memory;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The cap that {@code -Dndcl.memoryLimit} puts on each device. */
final class MemoryLimit {
  static final String PROPERTY = "ndcl.memoryLimit";

  private static final String SUFFIXES = "kmgt";
  private static final Pattern SIZE = Pattern.compile("(\\d{1,18})([" + SUFFIXES + "]?)");

  private MemoryLimit() {}

  /** In bytes, and {@code Long.MAX_VALUE} if there is none. */
  static long read() {
    String text = System.getProperty(PROPERTY);
    return text == null ? Long.MAX_VALUE : parse(text);
  }

  static long parse(String text) {
    Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (size.matches()) {
      long number = Long.parseLong(size.group(1));
      int shift = size.group(2).isEmpty() ? 0 : 10 * (SUFFIXES.indexOf(size.group(2)) + 1);
      if (number > 0 && number <= Long.MAX_VALUE >> shift) {
        return number << shift;
      }
    }
    throw new IllegalArgumentException(
        "-D"
            + PROPERTY
            + "="
            + text
            + ": expected a positive size as -Xmx takes it, such as 512m or 4g");
  }
}
