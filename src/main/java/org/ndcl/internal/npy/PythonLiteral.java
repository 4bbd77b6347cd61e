package org.ndcl.internal.npy;

/**
 * A constant written in Python.
 *
 * @param value a {@code String}, {@code Boolean} or {@code BigInteger}; a {@code List} of values
 *     for a tuple or a list; or a {@code Map} from values to literals for a dictionary
 * @param source the text that it was read from
 */
record PythonLiteral(Object value, String source) {
  private static final int LONGEST_QUOTATION = 200;

  /** Returns the source, on one line and short enough for a message. */
  @Override
  public String toString() {
    String line = source.replaceAll("\\p{Cntrl}", " ");
    return line.length() > LONGEST_QUOTATION ? line.substring(0, LONGEST_QUOTATION) + "..." : line;
  }
}
