package org.ndcl.spark;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.spark.Cluster.assertClose;
import static org.ndcl.spark.Cluster.assertJobFails;
import static org.ndcl.spark.Cluster.assertSame;
import static org.ndcl.spark.Cluster.nd;
import static org.ndcl.testing.NdAssertions.assertThat;
import static org.ndcl.testing.NdAssertions.assertThatIOException;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.format.npy.NpyHeader;
import org.ndcl.internal.format.npy.NpyType;
import org.ndcl.io.Npy;

class FilesTest {
  @TempDir private Path folder;

  private final NdArray local = Nd.arange(42, INT32).reshape(7, 3, 2);

  private String path(String name) {
    return folder.resolve(name).toString();
  }

  private static List<String> names(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
    }
  }

  @Test
  void readsRangesOfEitherOrder() throws IOException {
    for (Order order : List.of(Order.C, Order.F)) {
      Npy.save(folder.resolve("a 50%.npy"), local.copy(order));
      BlockArray x = nd(3).load(path("a 50%.npy"));
      assertThat(x.blockRows()).containsExactly(3, 3, 1);
      assertSame(x, local);
    }
  }

  @Test
  void readsBlocksInSeveralRequests() throws IOException {
    NdArray x = Nd.arange(60_000).reshape(-1, 2).copy(Order.F);
    Npy.save(folder.resolve("x.npy"), x);
    assertSame(nd(20_000).load(path("x.npy")), x);
  }

  @Test
  void readsBigEndianNumbers() throws IOException {
    ByteBuffer header =
        new NpyHeader(new NpyType(COMPLEX64, ByteOrder.BIG_ENDIAN), Order.C, Shape.of(3)).bytes();
    ByteBuffer file = ByteBuffer.allocate(header.remaining() + 24).put(header);
    file.asFloatBuffer().put(new float[] {1, 2, 3, 4, 5, 6});
    Files.write(folder.resolve("big.npy"), file.array());
    Complex[] expected = {new Complex(1, 2), new Complex(3, 4), new Complex(5, 6)};
    assertSame(nd(2).load(path("big.npy")), Nd.asarray(expected, COMPLEX64));
  }

  @Test
  void readsRowsBeyondFourGibibytes() throws IOException {
    Shape shape = Shape.of(5L << 30);
    ByteBuffer header =
        new NpyHeader(new NpyType(INT8, ByteOrder.nativeOrder()), Order.C, shape).bytes();
    long end = header.remaining() + shape.size();
    // The file is sparse, and takes no space.
    try (var file = FileChannel.open(Files.createFile(folder.resolve("long.npy")), WRITE)) {
      file.write(header);
      file.write(ByteBuffer.wrap(new byte[] {1, 2, 3}), end - 3);
    }
    BlockArray x = nd(shape.size() / 1024 - 1).load(path("long.npy"));
    List<byte[]> last = x.node().bytes().collectPartitions(new int[] {1024})[0];
    assertThat(last.get(0)).hasSize(1024).endsWith(0, 1, 2, 3);
  }

  @Test
  void joinsShardsInNaturalOrder() throws IOException {
    Npy.save(folder.resolve("part-2.npy"), local.get(":4").copy(Order.F));
    Npy.save(folder.resolve("part-003.npy"), local.get("4:4"));
    Npy.save(folder.resolve("part-009.npy"), local.get("4:6"));
    Npy.save(folder.resolve("part-10.npy"), local.get("6:"));
    for (String other : List.of("_SUCCESS", "._part-2.npy", ".part-1.npy.crc", "README.md")) {
      Files.writeString(folder.resolve(other), "no shard");
    }
    BlockArray x = nd(3).load(folder.toUri().toString());
    assertThat(x.blockRows()).containsExactly(3, 1, 2, 1);
    assertSame(x, local);
  }

  @Test
  void refusesFilesThatMakeNoArray() throws IOException {
    assertLoadFails("absent.npy", "absent.npy");
    assertLoadFails(".", "holds no .npy file");
    Npy.save(folder.resolve("a.npy"), local);
    Npy.save(folder.resolve("b.npy"), local.astype(FLOAT32));
    assertLoadFails(".", "a.npy holds INT32 (7, 3, 2), but", "b.npy holds FLOAT32 (7, 3, 2)");
    Npy.save(folder.resolve("b.npy"), local.reshape(7, 6));
    assertLoadFails(".", "b.npy holds INT32 (7, 6)");
    Npy.save(folder.resolve("b.npy"), Nd.asarray(1));
    assertLoadFails("b.npy", "0-d");
    Files.write(
        folder.resolve("b.npy"), Arrays.copyOf(Files.readAllBytes(folder.resolve("a.npy")), 140));
    assertLoadFails(".", "b.npy", "truncated");
    Files.writeString(folder.resolve("b.npy"), "1,2,3\n4,5,6\n");
    assertLoadFails("b.npy", "not a .npy file");
  }

  private void assertLoadFails(String name, String... message) {
    assertThatIOException()
        .isThrownBy(() -> nd(3).load(path(name)))
        .withMessageContainingAll(message);
  }

  @Test
  void savesTheBytesThatOneProcessWould() throws IOException {
    for (NdArray x : List.of(local.astype(FLOAT16), Nd.zeros(0, 2))) {
      nd(3).asarray(x).save(path("spark.npy"));
      Npy.save(folder.resolve("local.npy"), x);
      assertThat(folder.resolve("spark.npy")).hasSameBinaryContentAs(folder.resolve("local.npy"));
      assertThat(names(folder)).containsExactly("local.npy", "spark.npy");
      assertSame(nd(4).load(path("spark.npy")), x);
    }
  }

  @Test
  void replacesShardsEvenWithTheirOwnResult() throws IOException {
    nd(3).asarray(local).saveShards(path("x"));
    assertClose(Npy.load(folder.resolve("x/part-00001.npy")), local.get("3:6"), 0);
    BlockArray old = nd(7).load(path("x"));
    old.add(1).reblock(4).saveShards(path("x"));
    assertThat(names(folder)).containsExactly("x");
    assertThat(names(folder.resolve("x"))).containsExactly("part-00000.npy", "part-00001.npy");
    assertSame(nd(7).load(path("x")), local.add(1));
    assertJobFails(old::toNdArray, "load: ", "x/part-0000");
  }

  @Test
  void failsWhenAFileHasBeenRewritten() throws IOException {
    Npy.save(folder.resolve("x.npy"), local);
    BlockArray old = nd(7).load(path("x.npy"));
    old.add(1).save(path("x.npy"));
    assertJobFails(old::toNdArray, "x.npy: the file has changed since it was loaded");
  }

  @Test
  void anotherProgramMayRewriteWhatWasSaved() throws IOException {
    nd(7).asarray(local).save(path("12:30.npy"));
    nd(7).asarray(local).saveShards(path("x"));
    for (String file : List.of("12:30.npy", "x/part-00000.npy")) {
      Npy.save(folder.resolve(file), local.add(1));
      assertSame(nd(7).load(path(file)), local.add(1));
    }
  }

  @Test
  void aSaveKeepsASymbolicLinkAndThePermissions() throws IOException {
    Path real = Files.createDirectory(folder.resolve("real 50%"));
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rwx------"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), real);
    nd(7).asarray(local).saveShards(link.toString());
    assertThat(link).isSymbolicLink();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rwx------");
    assertThat(names(real)).containsExactly("part-00000.npy");
  }

  @Test
  void aSaveKeepsTheOwnerAndGroup() throws IOException {
    Path file = Files.createFile(folder.resolve("x.npy"));
    if (Files.getAttribute(file, "unix:uid").equals(0)) {
      // Only root may give a file away.
      Files.setAttribute(file, "unix:uid", 1);
      Files.setAttribute(file, "unix:gid", 2);
    }
    Object before = Files.readAttributes(file, "unix:uid,gid");
    nd(7).asarray(local).save(file.toString());
    assertThat(file).isNotEmptyFile();
    assertThat(Files.readAttributes(file, "unix:uid,gid")).isEqualTo(before);
  }

  @Test
  void aFailedSaveLeavesWhatWasThere() throws IOException {
    BlockArray good = nd(3).asarray(local);
    good.save(path("x.npy"));
    good.saveShards(path("x"));
    // Only the last block lacks a second row.
    BlockArray bad = good.mapBlocks(block -> block.add(block.get(1)));
    assertJobFails(() -> bad.save(path("x.npy")), "IndexOutOfBounds");
    assertJobFails(() -> bad.saveShards(path("x")), "IndexOutOfBounds");
    assertJobFails(() -> bad.saveShards(path("new")), "IndexOutOfBounds");
    assertThat(names(folder)).containsExactly("x", "x.npy");
    assertClose(Npy.load(folder.resolve("x.npy")), local, 0);
    assertSame(nd(3).load(path("x")), local);
  }

  @Test
  void aSaveDeletesNothingButItsOwnKind() throws IOException {
    BlockArray x = nd(3).asarray(local);
    Npy.save(folder.resolve("mine.npy"), local);
    assertThatIOException()
        .isThrownBy(() -> x.saveShards(path(".")))
        .withMessageContaining("delete mine.npy");
    assertThatIOException()
        .isThrownBy(() -> x.saveShards(path("mine.npy")))
        .withMessageContaining("is a file");
    assertThatIOException()
        .isThrownBy(() -> x.save(path(".")))
        .withMessageContaining("is a folder");
    assertThatIOException()
        .isThrownBy(() -> x.save(path("mine.npy/x.npy")))
        .withMessageContaining("mine.npy");
    assertThat(names(folder)).containsExactly("mine.npy");
  }
}
