package org.ndcl.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.ndcl.io.NpyFiles.fromNumPy;
import static org.ndcl.io.NpyFiles.header;
import static org.ndcl.io.NpyFiles.withHeader;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.support.NumPyScript;

@Tag("host")
class NpzTest {
  private static final String DIRECTORY_RECORD = "PK\1\2";
  private static final int COMPRESSED_SIZE_FIELD = 20;
  private static final int SIZE_FIELD = 24;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {ZipEntry.STORED, ZipEntry.DEFLATED})
  void roundTripsNamesAndArraysInOrder(int method) throws IOException {
    Path file = save(method, samples());

    assertSamples(Npz.load(file));
    try (ZipFile zip = new ZipFile(file.toFile())) {
      assertThat(zip.stream().map(ZipEntry::getMethod)).containsOnly(method);
    }
    assertThat(folder.toFile().list()).containsExactly("x.npz");
  }

  @ParameterizedTest
  @ValueSource(ints = {ZipEntry.STORED, ZipEntry.DEFLATED})
  @Tag("numpy")
  void numPyReadsOursAndWeReadNumPys(int method) throws Exception {
    Path stored = folder.resolve("stored.npz");
    Path compressed = folder.resolve("compressed.npz");

    String output = NumPyScript.run("npz_resave.py", save(method, samples()), stored, compressed);

    assertThat(output.lines())
        .containsExactly(
            "first damaged entry: None",
            "'z' int32 [[0, 3], [1, 4], [2, 5]]",
            "'../layer/0.weight' int32 [5, 4, 3]",
            "'gr\\xf6\\xdfe \\u6570' float64 2.5",
            "'empty.npy' float64 []");
    assertSamples(Npz.load(stored));
    assertSamples(Npz.load(compressed));
  }

  @Test
  void roundTripsAnEmptyMap() throws IOException {
    assertThat(Npz.load(save(ZipEntry.STORED, Map.of()))).isEmpty();
  }

  @Test
  void loadsWhatCompressesBest() throws IOException {
    Path file = save(ZipEntry.DEFLATED, Map.of("x", Nd.zeros(3_000_000)));

    assertThat(Npz.load(file).get("x").size()).isEqualTo(3_000_000);
  }

  @Test
  void optionsApplyToEveryArray() throws IOException {
    Map<String, NdArray> arrays =
        Npz.load(save(ZipEntry.STORED, samples()), DType.FLOAT32, Order.C);

    assertThat(arrays.values())
        .hasSize(4)
        .allMatch(x -> x.dtype() == DType.FLOAT32 && x.isContiguous(Order.C));
  }

  @Test
  void onlyAskingForAnUnsupportedEntryFails() throws IOException {
    Map<String, byte[]> entries = new LinkedHashMap<>();
    entries.put("labels.npy", withHeader(header("<U1", "(2,)"), new byte[8]));
    entries.put("folder/", new byte[0]);
    entries.put("notes.txt", "hello".getBytes(ISO_8859_1));
    entries.put("x.npy", fromNumPy("scalar"));

    Map<String, NdArray> arrays = Npz.load(write(zip(entries)));

    assertThat(new LinkedHashMap<>(arrays)).containsOnlyKeys("x");
    assertThat(arrays.containsKey("labels")).isFalse();
    assertThat(arrays.get("absent")).isNull();
    assertThat(arrays).hasToString("{x=2.5}, unsupported: [labels, notes.txt]");
    assertThatExceptionOfType(UncheckedIOException.class)
        .isThrownBy(() -> arrays.get("labels"))
        .withMessageStartingWith("Npz.load: ")
        .withMessageContaining("entry \"labels\": it holds strings (dtype '<U1')");
    assertThatExceptionOfType(UncheckedIOException.class)
        .isThrownBy(() -> arrays.get("notes.txt"))
        .withMessageContaining("not a .npy file");
  }

  @Test
  void aRoundTripThatWouldLoseAnEntryIsRefused() throws IOException {
    byte[] labels = withHeader(header("<U1", "(2,)"), new byte[8]);
    byte[] archive =
        zip(Map.of("labels.npy", labels, "notes.txt", new byte[3], "x.npy", fromNumPy("scalar")));
    Path file = write(archive);
    Path other = folder.resolve("other.npz");
    Map<String, NdArray> loaded = Npz.load(file);
    Map<String, NdArray> edited = new LinkedHashMap<>(loaded);
    edited.put("y", Nd.ones(2));

    assertThatIOException()
        .isThrownBy(() -> Npz.save(file, loaded))
        .withMessageContainingAll("Npz.save: " + file, "\"labels\"", "\"notes.txt\"");
    assertThatIOException()
        .isThrownBy(() -> Npz.saveCompressed(file, edited))
        .withMessageContainingAll("\"labels\"", "another path, or delete the file first");
    assertThatIOException()
        .isThrownBy(() -> Npz.save(other, loaded))
        .withMessageContainingAll("\"labels\"", "new LinkedHashMap<>(arrays)");
    assertThat(file).hasBinaryContent(archive);
    assertThat(folder.toFile().list()).hasSize(1);

    Npz.save(other, edited);
    assertThat(Npz.load(other)).containsOnlyKeys("x", "y");
    Npz.save(file, Map.of("labels", Nd.arange(2), "notes.txt", Nd.ones(1)));
    assertThat(Npz.load(file)).containsOnlyKeys("labels", "notes.txt");
  }

  @Test
  void anyOtherFileIsReplaced() throws IOException {
    byte[] sound = zip(Map.of("x.npy", fromNumPy("scalar"), "folder/", new byte[0]));
    byte[] foreign = zip(Map.of("sheet.xml", new byte[9]));
    for (byte[] old : List.of(sound, Arrays.copyOf(sound, 40), foreign, new byte[0])) {
      Path file = write(old);
      Npz.save(file, samples());
      Npz.save(file, Npz.load(file));
      assertSamples(Npz.load(file));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"abcdefgh", "<f8", "NUMPY"})
  void aChangedByteFailsTheCrcAndFreesEarlierArrays(String place) throws IOException {
    Map<String, NdArray> arrays = new LinkedHashMap<>();
    arrays.put("first", Nd.ones(1000).eval());
    arrays.put("second", Nd.asarray(Double.longBitsToDouble(0x6867666564636261L)));
    byte[] bytes = Files.readAllBytes(save(ZipEntry.STORED, arrays));
    bytes[new String(bytes, ISO_8859_1).lastIndexOf(place) + 1] = 'S';
    long before = arrays.get("first").device().stats().bytesInUse();

    assertRefused(bytes, "entry \"second\": it is damaged: its CRC is");

    assertThat(arrays.get("first").device().stats().bytesInUse()).isLessThanOrEqualTo(before);
  }

  @Test
  void refusesClaimsThatTheFileCannotBack() throws IOException {
    byte[] boastful = zip(Map.of("x.npy", withHeader(header("<f8", "(200000000,)"), new byte[8])));

    assertRefused(boastful, "takes 1600000000 bytes, but only 8 are left");
    assertRefused(claiming(boastful, SIZE_FIELD), "cannot hold the 2000000000 it claims");
    assertRefused(claiming(boastful, COMPRESSED_SIZE_FIELD), "it claims 2000000000 bytes");
  }

  @Test
  void refusesACommentThatIsNotUtf8() throws IOException {
    byte[] archive = ZipFiles.of(List.of(NpyFiles.fromNumPy("scalar")));
    archive[new String(archive, ISO_8859_1).lastIndexOf("note")] = (byte) 0xff;

    assertRefused(archive, "damaged");
  }

  @Test
  void refusesOtherFiles() throws IOException {
    byte[] scalar = fromNumPy("scalar");
    byte[] sound = zip(Map.of("x.npy", scalar));

    assertRefused(scalar, "load it with Npy.load");
    assertRefused(new byte[0], "not an .npz file");
    assertRefused(Arrays.copyOf(sound, sound.length - 30), "damaged or truncated");
    assertRefused(zip(Map.of("sheet.xml", new byte[9])), "no .npy file in it");
    assertRefused(zip(Map.of("x.npy", scalar, "x", scalar)), "the same name");
    assertThatExceptionOfType(NoSuchFileException.class)
        .isThrownBy(() -> Npz.load(folder.resolve("absent.npz")));
  }

  @Test
  void leavesNoFileOpen() throws IOException {
    Path descriptors = Path.of("/proc/self/fd");
    assumeTrue(Files.isDirectory(descriptors));
    Path file = save(ZipEntry.DEFLATED, samples());

    assertSamples(Npz.load(file));
    assertRefused(zip(Map.of("sheet.xml", new byte[9])), "no .npy file");

    try (Stream<Path> open = Files.list(descriptors)) {
      assertThat(open.map(link -> target(link).startsWith(folder))).containsOnly(false);
    }
  }

  @Test
  void aFailedSaveLeavesTheOldFileWhole() throws IOException {
    Path file = save(ZipEntry.STORED, samples());
    NdArray released = Nd.ones(2);
    released.release();

    assertThatIllegalStateException().isThrownBy(() -> Npz.save(file, Map.of("x", released)));
    assertThatIllegalStateException()
        .isThrownBy(() -> Npz.saveCompressed(file, Map.of("x", released)));
    for (String name : List.of("a\0b", "\ud800", "x".repeat(70_000))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Npz.save(file, Map.of(name, Nd.ones(1))))
          .withMessageStartingWith("Npz.save: a zip archive cannot hold the name");
    }

    assertSamples(Npz.load(file));
    assertThat(folder.toFile().list()).containsExactly("x.npz");
  }

  private static Map<String, NdArray> samples() {
    NdArray table = Nd.asarray(new int[][] {{0, 1, 2}, {3, 4, 5}});
    Map<String, NdArray> arrays = new LinkedHashMap<>();
    arrays.put("z", table.transpose());
    arrays.put("../layer/0.weight", table.get("1, ::-1"));
    arrays.put("größe 数", Nd.asarray(2.5));
    arrays.put("empty.npy", Nd.zeros(0, 3));
    return arrays;
  }

  private static void assertSamples(Map<String, NdArray> loaded) {
    assertThat(loaded.keySet()).containsExactlyElementsOf(samples().keySet());
    samples()
        .forEach(
            (name, x) -> {
              assertThat(loaded.get(name).dtype()).isEqualTo(x.dtype());
              assertThat(loaded.get(name).shape()).isEqualTo(x.shape());
              assertThat(loaded.get(name).toDoubleArray()).isEqualTo(x.toDoubleArray());
            });
  }

  private void assertRefused(byte[] bytes, String message) throws IOException {
    Path file = write(bytes);
    assertThatIOException()
        .isThrownBy(() -> Npz.load(file))
        .withMessageStartingWith("Npz.load: " + file)
        .withMessageContaining(message);
  }

  private Path save(int method, Map<String, NdArray> arrays) throws IOException {
    Path file = folder.resolve("x.npz");
    if (method == ZipEntry.STORED) {
      Npz.save(file, arrays);
    } else {
      Npz.saveCompressed(file, arrays);
    }
    return file;
  }

  private Path write(byte[] bytes) throws IOException {
    return Files.write(Files.createTempFile(folder, "made", ".npz"), bytes);
  }

  private static byte[] claiming(byte[] archive, int field) {
    int record = new String(archive, ISO_8859_1).lastIndexOf(DIRECTORY_RECORD);
    byte[] changed = archive.clone();
    ByteBuffer.wrap(changed).order(ByteOrder.LITTLE_ENDIAN).putInt(record + field, 2_000_000_000);
    return changed;
  }

  private static byte[] zip(Map<String, byte[]> entries) throws IOException {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(archive)) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue());
      }
    }
    return archive.toByteArray();
  }

  private static Path target(Path link) {
    try {
      return Files.readSymbolicLink(link);
    } catch (IOException closedMeanwhile) {
      return link;
    }
  }
}
