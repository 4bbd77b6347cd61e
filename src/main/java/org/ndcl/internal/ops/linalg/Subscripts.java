package org.ndcl.internal.ops.linalg;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.ndcl.core.Shape;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.text.Quoted;

/**
 * Einstein's notation, parsed and checked against the operands' shapes. Each axis has a label: its
 * letter, or within an ellipsis its negative index there, so that ellipses align at their ends.
 */
final class Subscripts {
  private static final String ARROW = "->";
  private static final String ELLIPSIS = "...";

  private static final int MAX_TEXT_LENGTH = 20_000;

  /**
   * Four times NumPy's limit. The search for a contraction order is cubic in the number of
   * operands.
   */
  private static final int MAX_OPERANDS = 256;

  private final String text;
  private final List<List<Integer>> inputs = new ArrayList<>();

  /** The labels of all operands, each once. */
  private final List<Integer> known = new ArrayList<>();

  /** The length of each of those. */
  private long[] lengths = new long[8];

  private final List<Integer> output;

  Subscripts(String text, List<Shape> shapes) {
    this.text = text;
    Quoted.requireLength("einsum", text, MAX_TEXT_LENGTH);
    if (shapes.size() > MAX_OPERANDS) {
      throw error(
          "has %s operands, more than the limit of %s; contract some of them first"
              .formatted(shapes.size(), MAX_OPERANDS));
    }
    int arrow = text.indexOf(ARROW);
    String[] terms = (arrow < 0 ? text : text.substring(0, arrow)).split(",", -1);
    if (terms.length != shapes.size()) {
      throw error("describes " + terms.length + " operands, but there are " + shapes.size());
    }
    for (int i = 0; i < terms.length; i++) {
      inputs.add(parseInput(terms[i], i, shapes.get(i)));
    }
    this.output =
        arrow < 0 ? implicitOutput() : parseOutput(text.substring(arrow + ARROW.length()));
    Views.requireDimensions("einsum", output.size());
  }

  List<Integer> input(int operand) {
    return inputs.get(operand);
  }

  List<Integer> output() {
    return output;
  }

  /** The number of distinct labels. */
  int labelCount() {
    return known.size();
  }

  /** A label's number, below {@link #labelCount}. */
  int numberOf(int label) {
    return known.indexOf(label);
  }

  /** The length to which a label's axes broadcast. */
  long length(int label) {
    int place = known.indexOf(label);
    return place < 0 ? 1 : lengths[place];
  }

  long[] lengths(List<Integer> labels) {
    long[] each = new long[labels.size()];
    for (int i = 0; i < each.length; i++) {
      each[i] = length(labels.get(i));
    }
    return each;
  }

  boolean hasEmptyAxis() {
    for (int i = 0; i < known.size(); i++) {
      if (lengths[i] == 0) {
        return true;
      }
    }
    return false;
  }

  /** Whether the output has all the labels, so that nothing is summed. */
  boolean keepsAllLabels() {
    return output.size() == known.size();
  }

  private List<Integer> parseInput(String term, int operand, Shape shape) {
    List<Integer> named = labels(term, 0);
    int letters = named.size();
    List<Integer> labels = letters == shape.ndim() ? named : labels(term, shape.ndim() - letters);
    if (labels.size() != shape.ndim()) {
      throw error(
          "has %s letters for operand %s, of shape %s; give one for each axis, or \"...\" for the rest"
              .formatted(letters, operand, shape));
    }
    for (int axis = 0; axis < labels.size(); axis++) {
      int label = labels.get(axis);
      long own = shape.get(axis);
      if (own != shape.get(labels.indexOf(label))) {
        throw error(
            "repeats %s in operand %s, of shape %s, but a diagonal needs equal lengths"
                .formatted(name(label), operand, shape));
      }
      long earlier = length(label);
      if (own != earlier && own != 1 && earlier != 1) {
        throw error(
            "gives %s the length %s, and %s in operand %s, of shape %s; they do not broadcast"
                .formatted(name(label), earlier, own, operand, shape));
      }
      setLength(label, own == 1 ? earlier : own);
    }
    return labels;
  }

  private void setLength(int label, long length) {
    if (!known.contains(label)) {
      known.add(label);
      lengths = known.size() > lengths.length ? Arrays.copyOf(lengths, 2 * known.size()) : lengths;
    }
    lengths[known.indexOf(label)] = length;
  }

  private List<Integer> parseOutput(String term) {
    int unnamed = unnamedAxes();
    if (unnamed > 0 && !term.contains(ELLIPSIS)) {
      throw error("has no \"...\" in its output, for the " + unnamed + " axes that have no letter");
    }
    List<Integer> labels = labels(term, unnamed);
    for (int label : labels) {
      if (!known.contains(label)) {
        throw error("has " + name(label) + " in its output, but in no operand");
      }
      if (Collections.frequency(labels, label) > 1) {
        throw error("repeats " + name(label) + " in its output");
      }
    }
    return labels;
  }

  /** The ellipsis, and then the letters that occur once, capitals first. */
  private List<Integer> implicitOutput() {
    List<Integer> once = new ArrayList<>();
    for (int label : known) {
      int count = 0;
      for (List<Integer> input : inputs) {
        count += Collections.frequency(input, label);
      }
      if (label < 0 || count == 1) {
        once.add(label);
      }
    }
    Collections.sort(once);
    return once;
  }

  private int unnamedAxes() {
    int count = 0;
    for (int label : known) {
      count += label < 0 ? 1 : 0;
    }
    return count;
  }

  /** The labels of one term, in which an ellipsis stands for so many axes. */
  private List<Integer> labels(String term, int unnamed) {
    int ellipsis = term.indexOf(ELLIPSIS);
    if (ellipsis < 0) {
      return letters(term);
    }
    List<Integer> labels = letters(term.substring(0, ellipsis));
    for (int label = -unnamed; label < 0; label++) {
      labels.add(label);
    }
    labels.addAll(letters(term.substring(ellipsis + ELLIPSIS.length())));
    return labels;
  }

  private List<Integer> letters(String part) {
    List<Integer> letters = new ArrayList<>();
    for (int i = 0; i < part.length(); i++) {
      int symbol = part.codePointAt(i);
      if ((symbol >= 'a' && symbol <= 'z') || (symbol >= 'A' && symbol <= 'Z')) {
        letters.add(symbol);
      } else if (symbol != ' ') {
        throw error(
            "has a stray %s; a term is letters from a to z and A to Z, and at most one \"...\""
                .formatted(name(symbol)));
      }
    }
    return letters;
  }

  private static String name(int label) {
    if (label < 0) {
      return "axis " + label + " of \"...\"";
    }
    return Character.isBmpCodePoint(label)
        ? Quoted.mark((char) label)
        : "'" + Character.toString(label) + "'";
  }

  private IllegalArgumentException error(String problem) {
    return new IllegalArgumentException("einsum: " + Quoted.text(text) + " " + problem);
  }
}
