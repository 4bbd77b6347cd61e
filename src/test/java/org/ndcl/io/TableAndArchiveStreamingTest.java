package org.ndcl.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.support.ForkedJvm;

@Tag("host")
@Tag("full")
class TableAndArchiveStreamingTest {
  /** No chunk holds a whole number of these rows. */
  private static final int COLUMNS = 7;

  private static final int ROWS = 450_000;

  @Test
  void savesAndLoadsMoreThanTheHeap(@TempDir Path folder) {
    String output = ForkedJvm.run(RoundTrip.class, List.of("-Xmx16m"), folder.toString());

    assertThat(output).contains("table true", "archive true");
  }

  /** Passes 24 MiB through each format. */
  static final class RoundTrip {
    private RoundTrip() {}

    public static void main(String[] folder) throws IOException {
      Path table = Path.of(folder[0], "x.csv");
      Path archive = Path.of(folder[0], "x.npz");
      NdArray x = Nd.arange(ROWS * COLUMNS).reshape(ROWS, COLUMNS);
      Csv.save(table, x);
      System.out.println("table " + Nd.arrayEqual(x, Csv.load(table, DType.INT64)));
      Npz.save(archive, Map.of("x", x));
      System.out.println("archive " + Nd.arrayEqual(x, Npz.load(archive).get("x")));
    }
  }
}
