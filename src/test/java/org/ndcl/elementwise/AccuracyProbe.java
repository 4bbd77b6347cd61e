package org.ndcl.elementwise;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.ndcl.NdArray;
import org.ndcl.io.Npy;

/** The Java half of {@code scripts/accuracy}. */
final class AccuracyProbe {
  private AccuracyProbe() {}

  /** Each FUNCTION-DTYPE.npy in the first folder has a row for each operand. */
  public static void main(String[] folders) throws IOException {
    try (Stream<Path> files = Files.list(Path.of(folders[0]))) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString();
        NdArray rows = Npy.load(file);
        Object[] operands = LongStream.range(0, rows.shape(0)).mapToObj(rows::get).toArray();
        NdArray result = Functions.callStatic(name.substring(0, name.indexOf('-')), operands);
        Npy.save(Path.of(folders[1], name), result);
      }
    }
  }
}
