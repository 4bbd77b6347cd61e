package org.ndcl.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Shape;

/** An index string selects what Python's rules select, and is refused if they refuse it. */
final class IndexTarget extends FuzzTarget {
  private static final long[] LENGTHS = {4, 3, 5};
  private static final long[] STRIDES = {15, 5, 1};
  private static final String SPACE = "\\p{javaWhitespace}*+";
  private static final String BOUND = SPACE + "(?:None|([-+]?\\d+))?" + SPACE;
  private static final Pattern SLICE = Pattern.compile(BOUND + ":" + BOUND + "(?::" + BOUND + ")?");
  private static final Pattern INTEGER = Pattern.compile("[-+]?\\d+");

  @Override
  List<byte[]> seeds() {
    return bytesOf(
        "1:-1, ::2, None, ...", "-1,2,+4", "..., ::-1,", "None:9:3, -99999999999999999999:", "0");
  }

  @Override
  List<String> words() {
    return List.of(
        ":", ",", "-", " ", "...", "None", "0", "2", "9223372036854775807", "-9223372036854775808");
  }

  @Override
  boolean read(byte[] input) {
    String text = new String(input, ISO_8859_1);
    Selected expected = select(text);
    NdArray x;
    try {
      x = Nd.arange(60).reshape(LENGTHS).get(text);
    } catch (IllegalArgumentException | IndexOutOfBoundsException refusal) {
      assertThat(expected).as(refusal.getMessage()).isNull();
      return refused(refusal, "get: ");
    }
    assertThat(expected).isNotNull();
    assertThat(x.shape())
        .isEqualTo(Shape.of(expected.shape.stream().mapToLong(Long::longValue).toArray()));
    assertThat(x.toLongArray()).isEqualTo(expected.positions);
    return true;
  }

  private record Selected(List<Long> shape, long[] positions) {}

  /** Returns null for an index that is not valid. */
  private static Selected select(String text) {
    List<String> terms = expand(text);
    if (terms == null) {
      return null;
    }
    List<Long> shape = new ArrayList<>();
    long[] positions = {0};
    int axis = 0;
    for (String term : terms) {
      if (term.equals("None")) {
        shape.add(1L);
        continue;
      }
      long[] picked = pick(term, LENGTHS[axis]);
      if (picked == null) {
        return null;
      }
      if (term.contains(":")) {
        shape.add((long) picked.length);
      }
      long stride = STRIDES[axis++];
      positions =
          LongStream.of(positions)
              .flatMap(start -> LongStream.of(picked).map(at -> start + at * stride))
              .toArray();
    }
    return shape.size() > 64 ? null : new Selected(shape, positions);
  }

  /** Returns one term for each axis, beside those for new axes. */
  private static List<String> expand(String text) {
    List<String> terms = new ArrayList<>(List.of(text.split(",", -1)));
    terms.replaceAll(String::strip);
    if (terms.size() > 1 && terms.get(terms.size() - 1).isEmpty()) {
      terms.remove(terms.size() - 1);
    }
    if (!terms.contains("...")) {
      terms.add("...");
    }
    int ellipsis = terms.indexOf("...");
    terms.remove(ellipsis);
    int open = LENGTHS.length - (terms.size() - Collections.frequency(terms, "None"));
    if (open < 0) {
      return null;
    }
    terms.addAll(ellipsis, Collections.nCopies(open, ":"));
    return terms;
  }

  /** Doubles hold any integer closely enough for such short axes. */
  private static long[] pick(String term, long length) {
    if (INTEGER.matcher(term).matches()) {
      double index = number(term, length);
      return index >= 0 && index < length ? new long[] {(long) index} : null;
    }
    Matcher slice = SLICE.matcher(term);
    double step =
        !slice.matches() ? 0 : slice.group(3) == null ? 1 : Double.parseDouble(slice.group(3));
    if (step == 0) {
      return null;
    }
    long low = step > 0 ? 0 : -1;
    long high = length + low;
    double start = bound(slice.group(1), step > 0 ? low : high, length, low);
    double stop = bound(slice.group(2), step > 0 ? high : low, length, low);
    LongStream.Builder picked = LongStream.builder();
    for (double at = start; step > 0 ? at < stop : at > stop; at += step) {
      picked.add((long) at);
    }
    return picked.build().toArray();
  }

  private static double bound(String digits, long open, long length, long low) {
    return digits == null ? open : Math.max(low, Math.min(length + low, number(digits, length)));
  }

  private static double number(String digits, long length) {
    double value = Double.parseDouble(digits);
    return value < 0 ? value + length : value;
  }
}
