package org.ndcl.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ndcl.io.NpyFiles.fromNumPy;
import static org.ndcl.io.NpyFiles.header;
import static org.ndcl.io.NpyFiles.withHeader;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ndcl.core.ArrayOption;
import org.ndcl.internal.format.npy.NpyStream;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Options;

@Tag("host")
class NpyRefusalTest {
  private static final byte[] SOME_DATA = new byte[64];

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          objects; pickled Python objects (dtype '|O')
          records; records (dtype [("it's", '<f8'), ('xy', '<i4', (2,))])
          strings; strings (dtype '<U2')
          dates; datetime64 values (dtype '<M8[D]')
          """)
  void namesATypeThatNumPyWrote(String name, String fault) throws IOException {
    assertRefused(fromNumPy(name), fault);
  }

  @ParameterizedTest
  @CsvSource({
    "<f16, long doubles",
    ">c32, long doubles",
    "|S5, strings",
    "<m8[ns], timedelta64 values",
    "|V2, raw bytes",
    "<i3, elements of an unknown type"
  })
  void namesOtherTypes(String descr, String kind) throws IOException {
    assertRefused(withHeader(header(descr, "(1,)"), SOME_DATA), kind + " (dtype '" + descr + "')");
  }

  @Test
  void refusesAFileCutAtAnyByte() throws IOException {
    for (String name : new String[] {"c-order", "version-2"}) {
      byte[] whole = fromNumPy(name);
      for (int length = 1; length < whole.length; length++) {
        assertRefused(Arrays.copyOf(whole, length), "the file is truncated");
      }
    }
  }

  /** Allocating first would end in a DeviceMemoryException or an OutOfMemoryError. */
  @Test
  void refusesAClaimOfPetabytesBeforeAllocating() throws IOException {
    assertRefused(
        withHeader(header("<f8", "(1000000000, 1000000)"), SOME_DATA),
        "FLOAT64 (1000000000, 1000000) takes 8000000000000000 bytes, but only 64 are left");
  }

  @Test
  void refusesAFileThatShrinksWhileItIsRead() throws IOException {
    byte[] whole = fromNumPy("c-order");
    ReadableByteChannel shrunk =
        Channels.newChannel(new ByteArrayInputStream(whole, 0, whole.length - 1));
    Options none = ArrayAccess.get().options("Npy.load", new ArrayOption[0]);

    assertThatIOException()
        .isThrownBy(() -> NpyStream.read(shrunk, whole.length, none))
        .withMessageContaining("truncated while it was read");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          (4294967296, 4294967296); overflows a long
          (2305843009213693952,); the size in bytes of FLOAT64 (2305843009213693952,) overflows
          (18446744073709551617,); no 64-bit integer
          ('2',); no 64-bit integer
          (-1,); negative dimension
          3; not a tuple
          (1.5,); expected ',' or ')' at character 53
          (,); expected a value
          """)
  void refusesImpossibleShapes(String shape, String fault) throws IOException {
    assertRefused(withHeader(header("<f8", shape), SOME_DATA), fault);
  }

  @Test
  void refusesTooManyDimensions() throws IOException {
    String shape = "(" + "1,".repeat(65) + ")";
    assertRefused(withHeader(header("<f8", shape), SOME_DATA), "65 dimensions");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          ``; expected a value
          [1]; just the keys
          {'descr': '<f8', 'shape': ()}; just the keys
          {'descr': '<f8', 'fortran_order': False, 'shape': (), 'x': 1}; just the keys
          {'descr': '<f8', 'fortran_order': 1, 'shape': ()}; fortran_order is 1
          {'descr': 8, 'fortran_order': False, 'shape': ()}; descr is 8
          {'descr' '<f8'}; expected ':'
          {'descr': '<f8\\; expected a closing quote
          {} {}; expected nothing more
          """)
  void refusesDamagedHeaders(String header, String fault) throws IOException {
    assertRefused(withHeader(header, SOME_DATA), fault);
  }

  @Test
  void refusesDeepNestingWithoutOverflowingTheStack() throws IOException {
    assertRefused(withHeader("(".repeat(9000), SOME_DATA), "nests more than 32 levels");
  }

  @Test
  void refusesAnOversizedHeader() throws IOException {
    assertRefused(bytes("\u0093NUMPY\2\0\377\377\377\377{"), "claims 4294967295 bytes");
  }

  @Test
  void refusesAnUnknownVersion() throws IOException {
    assertRefused(bytes("\u0093NUMPY\4\0\0\0\0\0"), "format version 4.0 is unknown");
  }

  @Test
  void namesOtherKindsOfFile() throws IOException {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(archive)) {
      zip.putNextEntry(new ZipEntry("x.npy"));
      zip.write(fromNumPy("scalar"));
    }

    assertRefused(archive.toByteArray(), ".npz file is; load it with Npz.load");
    assertRefused(new byte[0], "the file is empty");
    assertRefused(bytes("1,2\n3,4\n"), "not a .npy file: it starts with the text \"1,2\"");
    assertRefused(bytes("\u0089PNG\r\n\32\n"), "starts with the bytes 89 50 4e 47 0d 0a");
  }

  @Test
  void namesADirectory() {
    assertRefused(folder, "it is a directory");
  }

  @Test
  void namesAMissingFile() {
    Path missing = folder.resolve("missing.npy");

    assertThatThrownBy(() -> Npy.load(missing))
        .isInstanceOf(NoSuchFileException.class)
        .hasMessage(missing + ": Npy.load: no such file");
  }

  private void assertRefused(byte[] file, String fault) throws IOException {
    assertRefused(Files.write(folder.resolve("x.npy"), file), fault);
  }

  private static void assertRefused(Path path, String fault) {
    assertThatIOException()
        .isThrownBy(() -> Npy.load(path))
        .withMessageStartingWith("Npy.load: " + path + ": ")
        .withMessageContaining(fault);
  }

  private static byte[] bytes(String latin1) {
    return latin1.getBytes(ISO_8859_1);
  }
}
