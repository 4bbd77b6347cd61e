package org.ndcl.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Shape;
import org.ndcl.support.ForkedJvm;

@Tag("large")
@Tag("full")
class NpyStreamingTest {
  private static final int ROWS = 8191;
  private static final int COLUMNS = 8209;
  private static final int HEADER_BYTES = 128;

  @Test
  void savesAndLoadsEightTimesTheHeap(@TempDir Path folder) throws Exception {
    Path first = folder.resolve("first.npy");
    Path second = folder.resolve("second.npy");

    String output =
        ForkedJvm.run(RoundTrip.class, List.of("-Xmx32m"), first.toString(), second.toString());

    assertThat(output).contains("(8191, 8209) ends with [8206 8207 8208]");
    assertThat(first).hasSize(HEADER_BYTES + (long) ROWS * COLUMNS * Integer.BYTES);
    assertThat(Files.mismatch(first, second)).isEqualTo(-1);
  }

  /** Saves a strided view, then loads it and saves the contiguous result. */
  static final class RoundTrip {
    private RoundTrip() {}

    public static void main(String[] files) throws IOException {
      NdArray row = Nd.asarray(IntStream.range(0, COLUMNS).toArray());
      Npy.save(Path.of(files[0]), Nd.broadcastTo(row, Shape.of(ROWS, COLUMNS)));
      NdArray loaded = Npy.load(Path.of(files[0]));
      Npy.save(Path.of(files[1]), loaded);
      System.out.println(loaded.shape() + " ends with " + loaded.get("-1, -3:"));
    }
  }
}
