package org.ndcl.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.io.Npy;
import org.ndcl.io.NpyFiles;
import org.ndcl.io.Npz;
import org.ndcl.io.ZipFiles;

/** An archive that loads gives what its entries give when they are unpacked one by one. */
final class NpzTarget extends FuzzTarget {
  private final Path file;
  private final Path unpacked;

  NpzTarget(Path folder) {
    file = folder.resolve("input.npz");
    unpacked = folder.resolve("entry.npy");
  }

  @Override
  List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    Npz.save(file, new TreeMap<>(Map.of("a", Nd.arange(3), "\u00e9/b", Nd.ones(1))));
    seeds.add(Files.readAllBytes(file));
    seeds.add(ZipFiles.asZip64(seeds.get(0), 2));
    // The first array is too large for the heap, so that a refusal of the second could leak it.
    NdArray large = Nd.zeros(Shape.of(40_000), DType.FLOAT64);
    Npz.saveCompressed(file, new TreeMap<>(Map.of("a", large, "b", Nd.arange(3))));
    seeds.add(Files.readAllBytes(file));
    List<byte[]> contents =
        List.of(NpyFiles.fromNumPy("strings"), NpyFiles.fromNumPy("scalar"), new byte[3]);
    seeds.add(ZipFiles.of(contents));
    return seeds;
  }

  @Override
  List<String> words() {
    return List.of("PK\1\2", "PK\3\4", "PK\5\6", "PK\6\6", "\377\377\377\177", "\377\377\377\377");
  }

  @Override
  boolean read(byte[] input) throws IOException {
    Files.write(file, input);
    Map<String, NdArray> arrays;
    try {
      arrays = Npz.load(file);
    } catch (IOException refusal) {
      return refused(refusal, "Npz.load: ");
    }
    int found = 0;
    try (ZipFile zip = new ZipFile(file.toFile(), Charset.forName("IBM437"))) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        found += !entry.isDirectory() && holdsItsArray(zip, entry, arrays) ? 1 : 0;
      }
    }
    assertThat(arrays.size()).isEqualTo(found);
    return true;
  }

  private boolean holdsItsArray(ZipFile zip, ZipEntry entry, Map<String, NdArray> arrays)
      throws IOException {
    String name = entry.getName().replaceFirst("\\.npy\\z", "");
    try (InputStream content = zip.getInputStream(entry)) {
      Files.copy(content, unpacked, StandardCopyOption.REPLACE_EXISTING);
    }
    NdArray expected;
    try {
      expected = Npy.load(unpacked);
    } catch (IOException noArray) {
      assertThatThrownBy(() -> arrays.get(name)).isInstanceOf(UncheckedIOException.class);
      return false;
    }
    NpyTarget.assertSameArray(arrays.get(name), expected);
    return true;
  }
}
