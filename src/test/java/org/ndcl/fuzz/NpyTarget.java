package org.ndcl.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.io.Npy;
import org.ndcl.io.NpyFiles;

/** Whole files. What loads survives a save, and files of integers match a naive reader. */
class NpyTarget extends FuzzTarget {
  private static final Pattern PLAIN_FILE =
      Pattern.compile(
          "\\x93NUMPY\\x01\\x00(?s:(.)\\x00)\\{'descr': '([<>])i([248])', 'fortran_order': (True|False),"
              + " 'shape': \\((\\d{1,4}), (\\d{1,4})\\), } *\n");

  private final Path file;
  private final Path copy;

  NpyTarget(Path folder) {
    file = folder.resolve("input.npy");
    copy = folder.resolve("copy.npy");
  }

  @Override
  List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (String name :
        "big-endian-complex64 c-order dates empty f-order records scalar version-2 version-3"
            .split(" ")) {
      seeds.add(NpyFiles.fromNumPy(name));
    }
    for (String descr : List.of(">i2", "<i4", "|b1")) {
      byte[] data = "\0\1\2\3\377 twenty-four bytes, or more".getBytes(ISO_8859_1);
      seeds.add(NpyFiles.withHeader(NpyFiles.header(descr, "(2, 3)"), data));
    }
    return seeds;
  }

  @Override
  List<String> words() {
    return List.of(
        "True False 0, 1, -1 4294967296 9223372036854775807 f2 c16 u8 b1 M8[s] > ( ) [ { ' L"
            .split(" "));
  }

  @Override
  boolean read(byte[] input) throws IOException {
    Files.write(file, input);
    Matcher plain = PLAIN_FILE.matcher(new String(input, ISO_8859_1));
    long[] expected =
        plain.lookingAt() && plain.group(1).charAt(0) == plain.end() - 10
            ? integers(plain, input)
            : null;
    NdArray x;
    try {
      x = Npy.load(file);
    } catch (IOException refusal) {
      assertThat(expected).as(refusal.getMessage()).isNull();
      return refused(refusal, "Npy.load: ");
    }
    assertThat(x.size() * x.dtype().itemSize()).isLessThan(input.length);
    if (expected != null) {
      assertThat(x.shape()).isEqualTo(Shape.of(number(plain, 5), number(plain, 6)));
      assertThat(x.toLongArray()).isEqualTo(expected);
    }
    if (x.dtype() == DType.BOOL) {
      assertThat(x.sum().getLong()).isEqualTo(x.astype(DType.INT8).notEqual(0).sum().getLong());
    }
    assertSameArray(Npy.load(file, Order.F), x);
    Npy.save(copy, x);
    assertSameArray(Npy.load(copy), x);
    return true;
  }

  /** NaN equals NaN. */
  static void assertSameArray(NdArray actual, NdArray expected) {
    assertThat(actual.dtype()).isEqualTo(expected.dtype());
    assertThat(actual.shape()).isEqualTo(expected.shape());
    NdArray bothNaN = actual.notEqual(actual).logicalAnd(expected.notEqual(expected));
    assertThat(actual.equal(expected).logicalOr(bothNaN).all().getBoolean()).isTrue();
  }

  /** Returns them in C order, or null if the file is too short. */
  private static long[] integers(Matcher header, byte[] file) {
    int size = number(header, 3);
    int rows = number(header, 5);
    int columns = number(header, 6);
    if (header.end() + (long) size * rows * columns > file.length) {
      return null;
    }
    long[] values = new long[rows * columns];
    for (int i = 0; i < values.length; i++) {
      int place = header.group(4).equals("True") ? i % columns * rows + i / columns : i;
      for (int k = 0; k < size; k++) {
        byte next =
            file[header.end() + place * size + (header.group(2).equals(">") ? k : size - 1 - k)];
        values[i] = k == 0 ? next : values[i] << 8 | (next & 0xff);
      }
    }
    return values;
  }

  private static int number(Matcher header, int group) {
    return Integer.parseInt(header.group(group));
  }
}
