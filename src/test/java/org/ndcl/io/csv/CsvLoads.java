package org.ndcl.io.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.io.Csv;

/** Loads text through a scratch file, for the tests that extend it. */
abstract class CsvLoads {
  @TempDir Path folder;

  final void assertLoads(String text, Csv.Format format, int columns, double... values)
      throws IOException {
    NdArray x = Csv.load(write(text), format);

    assertThat(x.dtype()).isEqualTo(DType.FLOAT64);
    assertThat(x.shape()).isEqualTo(Shape.of(values.length / Math.max(1, columns), columns));
    assertThat(x.toDoubleArray()).isEqualTo(values);
  }

  final void assertRefused(String text, Csv.Format format, String... parts) {
    assertThatIOException()
        .isThrownBy(() -> Csv.load(write(text), format))
        .withMessageStartingWith("Csv.load: " + folder)
        .withMessageContainingAll(parts);
  }

  final Path write(String text) throws IOException {
    return Files.writeString(folder.resolve("x.csv"), text);
  }
}
