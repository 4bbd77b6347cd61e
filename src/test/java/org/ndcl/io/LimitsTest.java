package org.ndcl.io;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.io.Csv.Format.DEFAULT;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.support.ForkedJvm;

/** Input past a limit is refused, and input just within it is read, without filling the heap. */
@Tag("host")
class LimitsTest {
  @TempDir Path folder;

  @Test
  @Tag("full")
  void filesStayWithinASmallHeap() throws IOException {
    writeArchives();
    writeTables();
    writePictures();
    List<String> options =
        List.of(
            "-Xmx32m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+ExitOnOutOfMemoryError",
            "-Djava.io.tmpdir=" + Files.createDirectory(folder.resolve("tmp")));
    assertThat(ForkedJvm.run(Loads.class, options, folder.toString())).contains("all checked");
  }

  @Test
  void stringsHaveALimit() {
    NdArray x = Nd.arange(3);
    assertThat(x.get(":" + "9".repeat(9_999)).size()).isEqualTo(3);
    assertTooMuch(() -> x.get(":" + "9".repeat(1_000_000)), "get: ", "limit of 10000");
    assertTooMuch(() -> x.get("None,".repeat(64)), "get: ", "limit of 64");
    assertTooMuch(() -> Device.of("gpu,".repeat(1_000_000)), "Device.of: ", "limit of 10000");
    assertTooMuch(() -> Nd.einsum("i".repeat(1_000_000), x), "einsum: ", "limit of 20000");
  }

  @Test
  void einsumTakesManyOperandsButNotAnyNumber() {
    assertThat(powers(256).toLongArray()).containsExactly(1, 0, 1);
    assertTooMuch(() -> powers(257), "einsum: ", "257 operands, more than the limit of 256");
  }

  private static NdArray powers(int count) {
    NdArray[] operands = nCopies(count, Nd.arange(-1, 2)).toArray(NdArray[]::new);
    return Nd.einsum(String.join(",", nCopies(count, "i")) + "->i", operands);
  }

  private static void assertTooMuch(ThrowingCallable call, String function, String limit) {
    assertThatIllegalArgumentException()
        .isThrownBy(call)
        .withMessageStartingWith(function)
        .withMessageContaining(limit)
        .satisfies(refusal -> assertThat(refusal.getMessage()).hasSizeLessThan(300));
  }

  private void writeArchives() throws IOException {
    byte[] vast = NpyFiles.withHeader(NpyFiles.header("<f8", "(1000000000000,)"), new byte[8]);
    Files.write(folder.resolve("vast.npy"), vast);
    archive("vast", List.of(vast));
    archive("zeros", List.of(zeros(33 << 20)));
    archive("many", nCopies(7_000, zeros(1)));
    archive("too-many", nCopies(10_000, zeros(1)));
    archive("small", nCopies(200, zeros(100_000)));
    byte[] lying = ZipFiles.asZip64(ZipFiles.of(List.of(zeros(1))), 500_000_000);
    Files.write(folder.resolve("lying.npz"), lying);
  }

  private void archive(String name, List<byte[]> contents) throws IOException {
    Files.write(folder.resolve(name + ".npz"), ZipFiles.of(contents));
  }

  private static byte[] zeros(int count) {
    return NpyFiles.withHeader(NpyFiles.header("|u1", "(" + count + ",)"), new byte[count]);
  }

  private void writeTables() throws IOException {
    table("wide", ("1, ".repeat(28_000) + "1\n").repeat(6));
    table("too-wide", "1;".repeat(1_000_000));
    table("too-wide-later", "1,2\n".repeat(200) + "1,".repeat(1_000_000));
    table("tall", "1,2,3,4\n".repeat(1_000_000));
    table("tabs", "1\t".repeat(400_000));
    table("long-cell", "7".repeat(2_000_000) + "\n1\n");
    table("open-quote", "1,2\n\"" + "3,4\n".repeat(1_000_000));
    table("long-comment", "1,-2\n#a" + ",1".repeat(400_000));
  }

  private void table(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name + ".csv"), text);
  }

  private void writePictures() throws IOException {
    picture("large", 3000, 4000);
    picture("too-large", 5000, 6000);
    picture("one-row", 1, 12_000_000);
  }

  private void picture(String name, int height, int width) throws IOException {
    ByteArrayOutputStream black = new ByteArrayOutputStream();
    try (DeflaterOutputStream deflater = new DeflaterOutputStream(black)) {
      deflater.write(new byte[height * (width + 1)]);
    }
    PngFile png = new PngFile(height, width, 8, PngFile.GREY).chunk("IDAT", black.toByteArray());
    Files.move(png.writeIn(folder), folder.resolve(name + ".png"));
  }

  static final class Loads {
    private Loads() {}

    public static void main(String[] arguments) throws IOException {
      Path folder = Path.of(arguments[0]);
      loadArchives(folder);
      loadTables(folder);
      loadStreams(folder);
      assertThat(Images.load(folder.resolve("large.png")).size()).isEqualTo(12_000_000);
      assertRefused(() -> Images.load(folder.resolve("too-large.png")), "1/2 of the Java heap");
      assertRefused(() -> Images.load(folder.resolve("one-row.png")), "1/2 of the Java heap");
      System.out.println("all checked");
    }

    private static void loadArchives(Path folder) throws IOException {
      assertRefused(() -> Npy.load(folder.resolve("vast.npy")), "takes 8000000000000 bytes");
      assertRefused(() -> Npz.load(folder.resolve("vast.npz")), "takes 8000000000000 bytes");
      assertRefused(() -> Npz.load(folder.resolve("lying.npz")), "claims 500000000 entries");
      assertRefused(() -> Npz.load(folder.resolve("too-many.npz")), "1/64 of the Java heap");
      assertRefused(() -> Npz.load(folder.resolve("small.npz")), "the small arrays");
      assertThat(Npz.load(folder.resolve("many.npz")).size()).isEqualTo(7_000);
      Path zeros = folder.resolve("zeros.npz");
      assertThat(Npz.load(zeros).get("0").size()).isGreaterThan(1000 * Files.size(zeros));
    }

    private static void loadTables(Path folder) throws IOException {
      assertThat(Csv.load(folder.resolve("wide.csv")).shape()).isEqualTo(Shape.of(6, 28_001));
      String share = "1/16 of the Java heap";
      assertRefused(() -> Csv.load(folder.resolve("too-wide.csv")), share);
      assertRefused(() -> Csv.load(folder.resolve("too-wide-later.csv")), "line 201", share);
      assertRefused(() -> Csv.load(folder.resolve("tabs.csv"), DEFAULT.delimiter(' ')), share);
      assertRefused(() -> Csv.load(folder.resolve("long-cell.csv")), "line 1 has a cell");
      assertRefused(() -> Csv.load(folder.resolve("open-quote.csv")), "line 2", "its quotes");
      assertRefused(() -> Csv.load(folder.resolve("long-cell.csv"), DEFAULT.skipRows(1)), "-Xmx");
      assertThat(Csv.load(folder.resolve("long-comment.csv")).size()).isEqualTo(2);

      Path row = folder.resolve("one-row.csv");
      Csv.save(row, Nd.zeros(Shape.of(1, 1_000_000), DType.INT8));
      assertThat(row).hasSize(2_000_000);
    }

    private static void loadStreams(Path folder) throws IOException {
      byte[] none = new byte[0];
      byte[] png = Files.readAllBytes(folder.resolve("large.png"));
      assertRefused(() -> Images.load(new Endless(png, "x")), "1/2 of the Java heap");
      assertRefused(() -> Csv.load(new Endless(none, "1,")), "1/16 of the Java heap");
      assertRefused(() -> Csv.load(new Endless(none, "1,2\n")), "limit of 1,073,741,824 bytes");
      byte[] longHeader = {0, 0, 16, 0, 0, 0, 0, 0};
      assertRefused(() -> Safetensors.load(new Endless(longHeader, "[")), "1/128 of the Java heap");
      assertRefused(() -> Csv.loadTable(folder.resolve("tall.csv")), "1/2 of the Java heap");

      byte[] header = NpyFiles.withHeader(NpyFiles.header("|u1", "(40000000,)"), none);
      assertThat(Npy.load(new Endless(header, "\1\2")).sum().getLong()).isEqualTo(60_000_000);
      assertThat(Path.of(System.getProperty("java.io.tmpdir")))
          .isDirectoryNotContaining("glob:**/ndcl-*.tmp");
    }

    private static void assertRefused(ThrowingCallable load, String... parts) {
      assertThatIOException().isThrownBy(load).withMessageContainingAll(parts);
    }
  }
}
