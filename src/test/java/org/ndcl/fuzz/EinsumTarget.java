package org.ndcl.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Shape;

/** Subscripts are given operands that suit them, and must agree with a loop over every index. */
final class EinsumTarget extends FuzzTarget {
  private static final Pattern TERM = Pattern.compile("[a-zA-Z ]*(\\.\\.\\.)?[a-zA-Z ]*");

  /** Labels for the axes of an ellipsis. They sort before the letters. */
  private static final String UNNAMED = "12";

  private static final int MAX_AXES = 32;
  private static final int MAX_OPERANDS = 24;
  private static final int MAX_ELEMENTS = 2000;

  @Override
  List<byte[]> seeds() {
    return bytesOf(
        "ij,jk->ik", "...ii", "bi, ij, bj -> b", "i...,...j,->j...i", "aAb,Ba", "xi,i->", "i\n");
  }

  @Override
  List<String> words() {
    return List.of(",", "->", "...", " ", "i", "j", "k", "x", ",ij", "ii");
  }

  @Override
  boolean read(byte[] input) {
    String text = new String(input, ISO_8859_1);
    String[] sides = text.split("->", 2);
    String[] terms = sides[0].split(",", -1);
    List<String> inputs = Stream.of(terms).map(EinsumTarget::labels).toList();
    String all = distinct(String.join("", inputs));
    if (terms.length > MAX_OPERANDS || isLarge(all) || inputs.stream().anyMatch(this::isLarge)) {
      return false;
    }
    String output = sides.length == 1 ? implicit(inputs) : labels(sides[1]);
    if (!all.contains(UNNAMED)) {
      output = output.replace(UNNAMED, "");
    }
    boolean isValid =
        Stream.of(terms).allMatch(TERM.asMatchPredicate())
            && (sides.length == 1 || TERM.matcher(sides[1]).matches())
            && output.equals(distinct(output))
            && output.chars().allMatch(label -> all.indexOf(label) >= 0)
            && output.contains(UNNAMED) == all.contains(UNNAMED);
    NdArray[] operands = inputs.stream().map(EinsumTarget::operand).toArray(NdArray[]::new);
    NdArray result;
    try {
      result = Nd.einsum(text, operands);
    } catch (IllegalArgumentException refusal) {
      assertThat(isValid).as(refusal.getMessage()).isFalse();
      return refused(refusal, "einsum: ");
    }
    assertThat(isValid).isTrue();
    assertThat(result.shape()).isEqualTo(shape(output));
    assertThat(result.toLongArray()).isEqualTo(sums(inputs, all, output));
    return true;
  }

  /** Integers wrap, so every order of contraction gives the same. */
  private static long[] sums(List<String> inputs, String all, String output) {
    long[] sums = new long[(int) shape(output).size()];
    int[] indices = new int[128];
    for (long count = 0, end = shape(all).size(); count < end; count++) {
      long rest = count;
      for (char label : all.toCharArray()) {
        indices[label] = (int) (rest % length(label));
        rest /= length(label);
      }
      long product = 1;
      for (String labels : inputs) {
        product *= element(position(labels, indices));
      }
      sums[position(output, indices)] += product;
    }
    return sums;
  }

  private static int position(String labels, int[] indices) {
    int position = 0;
    for (char label : labels.toCharArray()) {
      position = position * length(label) + indices[label];
    }
    return position;
  }

  private static String implicit(List<String> inputs) {
    String joined = String.join("", inputs);
    return distinct(joined)
        .chars()
        .filter(label -> label < 'A' || joined.indexOf(label) == joined.lastIndexOf(label))
        .sorted()
        .mapToObj(Character::toString)
        .collect(Collectors.joining());
  }

  private static String labels(String term) {
    return term.replaceAll("[^a-zA-Z.]", "").replace("...", UNNAMED).replace(".", "");
  }

  private static String distinct(String labels) {
    return labels.chars().distinct().mapToObj(Character::toString).collect(Collectors.joining());
  }

  private boolean isLarge(String labels) {
    return labels.length() > MAX_AXES || shape(labels.replace("x", "")).size() > MAX_ELEMENTS;
  }

  private static NdArray operand(String labels) {
    Shape shape = shape(labels);
    return Nd.asarray(LongStream.range(0, shape.size()).map(at -> element(at)).toArray(), shape);
  }

  private static long element(long position) {
    return position * position + 3;
  }

  private static Shape shape(String labels) {
    return Shape.of(labels.chars().mapToLong(EinsumTarget::length).toArray());
  }

  private static int length(int label) {
    return label == 'x' ? 0 : 1 + label % 3;
  }
}
