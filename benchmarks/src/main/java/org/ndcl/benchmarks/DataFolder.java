package org.ndcl.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Order;
import org.ndcl.io.Npy;

/** The .npy files that give every library the same inputs, and the result that each must match. */
record DataFolder(Path path) {
  List<Path> inputFiles(Row row) {
    return row.inputs().stream().map(this::file).toList();
  }

  Path expectedFile(Row row) {
    return path.resolve("expected-" + row.label() + ".npy");
  }

  void writeInputs(Row row) throws IOException {
    for (Input input : row.inputs()) {
      if (Files.notExists(file(input))) {
        try (Scope scope = Nd.scope()) {
          Npy.save(file(input), input.generate());
        }
      }
    }
  }

  NdArray[] loadInputs(Row row, Device device) throws IOException {
    List<Path> files = inputFiles(row);
    NdArray[] inputs = new NdArray[files.size()];
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = Npy.load(files.get(i), device).eval();
    }
    return inputs;
  }

  /** Throws unless a result has the expected dtype, shape, layout and values. */
  void check(Row row, NdArray result) throws IOException {
    try (Scope scope = Nd.scope()) {
      NdArray expected = Npy.load(expectedFile(row), Device.of("jvm"));
      if (!describe(result).equals(describe(expected))) {
        throw new IllegalStateException(
            row.label() + ": the result is " + describe(result) + ", not " + describe(expected));
      }
      checkValues(row, row.tolerance().compared(result), row.tolerance().compared(expected));
    }
  }

  private void checkValues(Row row, double[] actual, double[] expected) throws IOException {
    NdArray[] inputs = loadInputs(row, Device.of("jvm"));
    for (int i = 0; i < expected.length; i++) {
      if (!row.tolerance().accepts(inputs, i, actual[i], expected[i])) {
        throw new IllegalStateException(
            row.label() + ": element " + i + " is " + actual[i] + ", not " + expected[i]);
      }
    }
  }

  private Path file(Input input) {
    return path.resolve("input-" + input + ".npy");
  }

  /** The layout is part of it, or a view could pass for a copy. */
  private static String describe(NdArray x) {
    return x.dtype() + " " + x.shape() + (x.isContiguous(Order.C) ? " in C order" : " strided");
  }
}
