package org.ndcl.internal.layout;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Index;
import org.ndcl.internal.text.Quoted;

/**
 * Parses the arguments of {@code get} and {@code at} into terms, each a {@code Number}, an {@link
 * Index} or a {@link Slicing.ArrayTerm}.
 */
final class IndexParser {
  /** The longest index string. Three bounds of 19 digits on each of 64 axes take half of this. */
  private static final int MAX_TEXT_LENGTH = 10_000;

  private static final int MAX_CACHED_TEXT_LENGTH = 64;

  private static final int MAX_DIGITS_OF_A_LONG = 18;
  private static final int SLOT_BITS = 10;
  private static final int GOLDEN_RATIO = 0x9e3779b9;

  @SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
  private record Parsed(String text, Object[] terms) {}

  /**
   * A cache of parsed index strings. Loops repeat a few strings, and parsing one takes longer than
   * making its view. A string may lie in either of two slots, so two that collide do not evict each
   * other. Entries are immutable, so threads need no lock.
   */
  private static final @Nullable Parsed[] RECENT = new Parsed[1 << SLOT_BITS];

  private IndexParser() {}

  /** The terms. The caller must not change the array, which may be its own or a cached one. */
  static Object[] parse(String function, Object[] arguments) {
    if (arguments.length == 1 && arguments[0] instanceof String only) {
      return termsOf(function, only);
    }
    int count = 0;
    boolean hasText = false;
    for (Object argument : arguments) {
      if (argument instanceof String text) {
        count += termsOf(function, text).length;
        hasText = true;
      } else {
        requireTerm(function, argument);
        count++;
      }
    }
    return hasText ? withTextParsed(function, arguments, count) : arguments;
  }

  private static Object[] withTextParsed(String function, Object[] arguments, int count) {
    Object[] terms = new Object[count];
    int next = 0;
    for (Object argument : arguments) {
      if (argument instanceof String text) {
        for (Object term : termsOf(function, text)) {
          terms[next++] = term;
        }
      } else {
        terms[next++] = argument;
      }
    }
    return terms;
  }

  private static void requireTerm(String function, @Nullable Object argument) {
    if (!(argument instanceof Integer
        || argument instanceof Index
        || argument instanceof Long
        || argument instanceof Slicing.ArrayTerm
        || argument instanceof Short
        || argument instanceof Byte)) {
      throw notAnIndex(function, argument);
    }
  }

  private static IllegalArgumentException notAnIndex(String function, @Nullable Object argument) {
    return new IllegalArgumentException(
        function
            + ": an index is an integer, a slice string, an Index, or an array of integers or booleans, not "
            + (argument == null ? "null" : argument.getClass().getSimpleName()));
  }

  private static Object[] termsOf(String function, String text) {
    int slot = (text.hashCode() * GOLDEN_RATIO) >>> (Integer.SIZE - SLOT_BITS);
    Parsed known = RECENT[slot];
    if (known == null || !known.text.equals(text)) {
      known = RECENT[slot ^ 1];
    }
    return known != null && known.text.equals(text) ? known.terms : parseInto(slot, function, text);
  }

  private static Object[] parseInto(int slot, String function, String text) {
    List<Object> terms = new ArrayList<>();
    parseText(function, text, terms);
    Parsed parsed = new Parsed(text, terms.toArray());
    if (text.length() <= MAX_CACHED_TEXT_LENGTH) {
      Parsed displaced = RECENT[slot];
      if (displaced != null) {
        RECENT[slot ^ 1] = displaced;
      }
      RECENT[slot] = parsed;
    }
    return parsed.terms;
  }

  private static void parseText(String function, String text, List<Object> terms) {
    Quoted.requireLength(function, text, MAX_TEXT_LENGTH);
    String[] parts = text.split(",", -1);
    boolean trailingComma = parts.length > 1 && parts[parts.length - 1].isBlank();
    for (int i = 0; i < parts.length - (trailingComma ? 1 : 0); i++) {
      try {
        terms.add(parseTerm(parts[i].strip()));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            (function + ": " + Quoted.text(parts[i].strip()) + " in " + Quoted.text(text))
                + " is not an integer, None, ... or start:stop:step with a step other than 0",
            e);
      }
    }
  }

  private static Object parseTerm(String term) {
    if (term.equals("...")) {
      return Index.ellipsis();
    }
    if (term.equals("None")) {
      return Index.newAxis();
    }
    String[] fields = term.split(":", 3);
    if (fields.length == 1) {
      return integer(term);
    }
    Index slice;
    if (isOpen(fields[0])) {
      slice = isOpen(fields[1]) ? Index.all() : Index.to(integer(fields[1]));
    } else {
      long start = integer(fields[0]);
      slice = isOpen(fields[1]) ? Index.from(start) : Index.range(start, integer(fields[1]));
    }
    return fields.length == 2 || isOpen(fields[2]) ? slice : slice.step(integer(fields[2]));
  }

  private static boolean isOpen(String field) {
    return field.isBlank() || field.strip().equals("None");
  }

  /** A number beyond a {@code long} is beyond every axis too, so it saturates. */
  private static long integer(String field) {
    String digits = field.strip();
    if (digits.length() <= MAX_DIGITS_OF_A_LONG) {
      return Long.parseLong(digits);
    }
    BigInteger value = new BigInteger(digits);
    return value.bitLength() < Long.SIZE ? value.longValue() : value.signum() * Long.MAX_VALUE;
  }
}
