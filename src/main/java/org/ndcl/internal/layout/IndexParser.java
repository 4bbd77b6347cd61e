package org.ndcl.internal.layout;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Index;
import org.ndcl.internal.text.Quoted;

/**
 * Parses the arguments of {@code get} and {@code at} into terms, each a {@code Long}, an {@link
 * Index} or a {@link Slicing.ArrayTerm}.
 */
final class IndexParser {
  /** The longest index string. Three bounds of 19 digits on each of 64 axes take half of this. */
  private static final int MAX_TEXT_LENGTH = 10_000;

  private static final int MAX_CACHED_TEXT_LENGTH = 64;

  private record Parsed(String text, List<Object> terms) {}

  /**
   * A cache of parsed index strings. Loops repeat a few strings, and parsing one takes longer than
   * making its view. Entries are immutable, so threads need no lock.
   */
  private static final @Nullable Parsed[] RECENT = new Parsed[251];

  private IndexParser() {}

  static List<Object> parse(String function, @Nullable Object[] arguments) {
    if (arguments.length == 1 && arguments[0] instanceof String only) {
      return termsOf(function, only);
    }
    List<Object> terms = new ArrayList<>(arguments.length + 2);
    for (Object argument : arguments) {
      if (argument instanceof Index || argument instanceof Slicing.ArrayTerm) {
        terms.add(argument);
      } else if (argument instanceof Integer
          || argument instanceof Long
          || argument instanceof Short
          || argument instanceof Byte) {
        terms.add(((Number) argument).longValue());
      } else if (argument instanceof String text) {
        terms.addAll(termsOf(function, text));
      } else {
        throw new IllegalArgumentException(
            function
                + ": an index is an integer, a slice string, an Index, or an array of integers or booleans, not "
                + (argument == null ? "null" : argument.getClass().getSimpleName()));
      }
    }
    return terms;
  }

  private static List<Object> termsOf(String function, String text) {
    int slot = Math.floorMod(text.hashCode(), RECENT.length);
    Parsed known = RECENT[slot];
    if (known == null || !known.text.equals(text)) {
      List<Object> terms = new ArrayList<>();
      parseText(function, text, terms);
      known = new Parsed(text, List.copyOf(terms));
      if (text.length() <= MAX_CACHED_TEXT_LENGTH) {
        RECENT[slot] = known;
      }
    }
    return known.terms;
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
    BigInteger value = new BigInteger(field.strip());
    return value.bitLength() < Long.SIZE ? value.longValue() : value.signum() * Long.MAX_VALUE;
  }
}
