package org.ndcl.benchmarks;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A piece of work that each library does in its own way. */
public enum Row {
  CAST(2.5, Input.DOUBLES),
  TRANSPOSE(8, Input.FLOATS),
  IMAGES(3, Input.PIXELS),
  STRIDED(1, Input.FLOATS);

  private final double target;
  private final List<Input> inputs;

  Row(double target, Input... inputs) {
    this.target = target;
    this.inputs = List.of(inputs);
  }

  /** Returns the rows named on a command line, or all if none is; exits if one is unknown. */
  static List<Row> fromCommandLine(List<String> labels) {
    List<String> known = Arrays.stream(values()).map(Row::label).toList();
    for (String label : labels) {
      if (!known.contains(label)) {
        System.err.println("benchmarks: no row is called " + label + "; the rows are " + known);
        System.exit(1);
      }
    }
    return Arrays.stream(values())
        .filter(row -> labels.isEmpty() || labels.contains(row.label()))
        .toList();
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns how many times as fast as NumPy ndcl must be, at least. */
  double target() {
    return target;
  }

  List<Input> inputs() {
    return inputs;
  }
}
