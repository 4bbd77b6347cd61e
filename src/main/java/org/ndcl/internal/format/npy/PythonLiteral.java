package org.ndcl.internal.format.npy;

import org.ndcl.internal.text.Quoted;

/**
 * A constant written in Python.
 *
 * @param value a {@code String}, {@code Boolean} or {@code BigInteger}; a {@code List} of values
 *     for a tuple or a list; or a {@code Map} from values to literals for a dictionary
 * @param source the text that it was read from
 */
record PythonLiteral(Object value, String source) {
  /** Returns the source, on one line and short enough for a message. */
  @Override
  public String toString() {
    return Quoted.source(source);
  }
}
