package org.ndcl.internal.format.plot;

import java.awt.Font;
import java.awt.font.TextLayout;

/** The fonts of a figure, and the fitting of users' text to them. */
final class Typeface {
  static final Font TICKS = new Font(Font.SANS_SERIF, Font.PLAIN, 12);
  static final Font LABELS = new Font(Font.SANS_SERIF, Font.PLAIN, 14);
  static final Font TITLE = new Font(Font.SANS_SERIF, Font.PLAIN, 17);

  private static final int MAX_LENGTH = 1000;

  private Typeface() {}

  /** Loads the fonts. Without any, the JDK fails in a way of its own for each version and call. */
  static void require(String function) {
    try {
      new TextLayout("0", TICKS, Canvas.TEXT).getOutline(null);
    } catch (RuntimeException | LinkageError | InternalError cause) {
      throw new UnsupportedOperationException(
          function
              + ": this Java runtime cannot draw text; install fontconfig, FreeType, HarfBuzz and"
              + " a font, on Debian with: apt-get install fontconfig libharfbuzz0b"
              + " fonts-dejavu-core",
          cause);
    }
  }

  /** The text on one line, and cut short with dots if it is wider than the room. */
  static String fit(String text, Font font, double room) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < Math.min(text.length(), MAX_LENGTH); i++) {
      line.append(Character.isISOControl(text.charAt(i)) ? ' ' : text.charAt(i));
    }
    String whole = line.toString().strip();
    String fitted = whole;
    for (int kept = whole.codePointCount(0, whole.length()); kept > 0; ) {
      double width = new TextLayout(fitted, font, Canvas.TEXT).getAdvance();
      if (width <= room) {
        break;
      }
      kept = (int) Math.max(0, Math.min(kept - 1, kept * room / width));
      fitted = whole.substring(0, whole.offsetByCodePoints(0, kept)).concat("...");
    }
    return fitted;
  }
}
