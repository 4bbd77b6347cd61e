package org.ndcl.internal.format.npy;

import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the Python constants that occur in a {@code .npy} header, with Python 2's {@code 3L} and
 * {@code u'text'}. Escapes stay as written: only a record's field names have any.
 */
final class PythonLiteralParser {
  /** Bounds the recursion. Only records nest deeper than two levels. */
  private static final int MAX_DEPTH = 32;

  private static final Pattern SPACE = Pattern.compile("\\s*");
  private static final Pattern BOOLEAN = Pattern.compile("True|False");
  private static final Pattern INTEGER = Pattern.compile("([-+]?\\d+)[Ll]?");
  private static final Pattern OPENING_QUOTE = Pattern.compile("u?(['\"])");

  private final String text;
  private final Matcher token;
  private int position;

  private PythonLiteralParser(String text) {
    this.text = text;
    this.token = SPACE.matcher(text);
  }

  static PythonLiteral parse(String text) throws IOException {
    PythonLiteralParser parser = new PythonLiteralParser(text);
    PythonLiteral literal = parser.literal(0);
    parser.accept(SPACE);
    if (parser.position < text.length()) {
      throw parser.expected("nothing more");
    }
    return literal;
  }

  private PythonLiteral literal(int depth) throws IOException {
    if (depth > MAX_DEPTH) {
      throw NpyHeader.damaged("it nests more than " + MAX_DEPTH + " levels deep");
    }
    accept(SPACE);
    int start = position;
    Object value = value(depth);
    return new PythonLiteral(value, text.substring(start, position));
  }

  private Object value(int depth) throws IOException {
    if (accept('{')) {
      return dictionary(depth + 1);
    }
    if (accept('(')) {
      return sequence(')', depth + 1);
    }
    if (accept('[')) {
      return sequence(']', depth + 1);
    }
    if (accept(OPENING_QUOTE)) {
      return string(token.group(1).charAt(0));
    }
    if (accept(INTEGER)) {
      return new BigInteger(token.group(1));
    }
    if (accept(BOOLEAN)) {
      return token.group().equals("True");
    }
    throw expected("a value");
  }

  private Map<Object, PythonLiteral> dictionary(int depth) throws IOException {
    Map<Object, PythonLiteral> entries = new HashMap<>();
    while (hasItem('}', entries.isEmpty())) {
      Object key = literal(depth).value();
      if (!accept(':')) {
        throw expected("':'");
      }
      entries.put(key, literal(depth));
    }
    return entries;
  }

  private List<Object> sequence(char closer, int depth) throws IOException {
    List<Object> items = new ArrayList<>();
    while (hasItem(closer, items.isEmpty())) {
      items.add(literal(depth).value());
    }
    return items;
  }

  /** Consumes the comma before the next item and returns true, or the closing bracket and false. */
  private boolean hasItem(char closer, boolean first) throws IOException {
    boolean separated = first || accept(',');
    if (accept(closer)) {
      return false;
    }
    if (!separated) {
      throw expected("',' or '" + closer + "'");
    }
    return true;
  }

  private String string(char quote) throws IOException {
    int start = position;
    while (position < text.length()) {
      char next = text.charAt(position++);
      if (next == quote) {
        return text.substring(start, position - 1);
      }
      if (next == '\\' && position < text.length()) {
        position++;
      }
    }
    throw expected("a closing quote");
  }

  private boolean accept(char punctuation) {
    accept(SPACE);
    boolean found = position < text.length() && text.charAt(position) == punctuation;
    if (found) {
      position++;
    }
    return found;
  }

  private boolean accept(Pattern pattern) {
    boolean found = token.usePattern(pattern).region(position, text.length()).lookingAt();
    if (found) {
      position = token.end();
    }
    return found;
  }

  private IOException expected(String what) {
    return NpyHeader.damaged("expected " + what + " at character " + (position + 1));
  }
}
