package org.ndcl.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.io.Csv;

/** ndcl's side of {@code capabilities/tables.py}. */
final class Tables {
  private Tables() {}

  static Supplier<NdArray> loadTable(NdArray text) {
    try {
      Path file = Files.createTempFile("sales", ".csv");
      file.toFile().deleteOnExit();
      Files.write(file, text.astype(DType.INT8).toByteArray());
      return () -> totals(file);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static NdArray totals(Path file) {
    try {
      Csv.Table table = Csv.loadTable(file);
      NdArray cities = table.categories("city").codes();
      return Nd.stack(
          Stream.of("order", "quantity", "price", "score")
              .map(name -> Nd.bincount(cities, table.get(name)).astype(DType.FLOAT64))
              .toList());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
