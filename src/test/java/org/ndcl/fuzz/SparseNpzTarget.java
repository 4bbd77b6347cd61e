package org.ndcl.fuzz;

import static org.ndcl.testing.NdAssertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.SparseArray;
import org.ndcl.core.Index;
import org.ndcl.io.Npy;
import org.ndcl.io.Npz;

/**
 * Packs the input's bytes as the arrays of an archive, so that its CRCs hold and a change reaches
 * the checks of the matrix. One that loads has the sums that a loop over those arrays gives.
 *
 * <p>The bytes are the format, the shape, the length of {@code indptr} or {@code row}, that array,
 * and then a value and an index for each entry.
 */
final class SparseNpzTarget extends FuzzTarget {
  private static final List<String> FORMATS = List.of("csr", "csc", "coo", "bsr");
  private static final int HEAD = 4;

  @Override
  List<byte[]> seeds() {
    return bytesOf("\0\2\3\3\0\2\3\5\2\6\0\7\1", "\1\4\2\3\0\0\2\5\3\6\3", "\2\3\3\2\2\0\5\1\6\2");
  }

  @Override
  List<String> words() {
    return List.of("\0", "\1", "\2", "\3", "\177", "\377");
  }

  @Override
  boolean read(byte[] input) throws IOException {
    if (input.length < HEAD || input[3] < 0 || input.length < HEAD + input[3]) {
      return false;
    }
    String format = FORMATS.get(input[0] & 3);
    byte[] major = Arrays.copyOfRange(input, HEAD, HEAD + input[3]);
    NdArray rest = Nd.asarray(input).get(Index.from(HEAD + major.length));
    SparseArray loaded;
    try {
      loaded = Npz.loadSparse(archive(format, Nd.asarray(input).get("1:3"), major, rest));
    } catch (IOException refusal) {
      return refused(refusal, "Npz.loadSparse: ");
    }
    byte[] pairs = rest.to(byte[].class);
    byte[][] expected = new byte[input[1]][input[2]];
    for (int entry = 0, segment = 0; 2 * entry < pairs.length; entry++) {
      while (!format.equals("coo") && major[segment + 1] <= entry) {
        segment++;
      }
      int first = format.equals("coo") ? major[entry] : segment;
      int second = pairs[2 * entry + 1];
      boolean byColumns = format.equals("csc");
      expected[byColumns ? second : first][byColumns ? first : second] += pairs[2 * entry];
    }
    assertThat(loaded).isEqualTo(Nd.asarray(expected).reshape(input[1], input[2]));
    return true;
  }

  private static InputStream archive(String format, NdArray shape, byte[] major, NdArray rest)
      throws IOException {
    boolean isCoo = format.equals("coo");
    Map<String, NdArray> arrays =
        Map.of(
            "shape",
            shape,
            "data",
            rest.get("::2"),
            isCoo ? "row" : "indptr",
            Nd.asarray(major),
            isCoo ? "col" : "indices",
            rest.get("1::2"));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, NdArray> named : arrays.entrySet()) {
        zip.putNextEntry(new ZipEntry(named.getKey() + ".npy"));
        Npy.save(zip, named.getValue());
      }
      String header = "{'descr': '|S3', 'fortran_order': False, 'shape': (), }\n";
      zip.putNextEntry(new ZipEntry("format.npy"));
      zip.write(bytesOf("\223NUMPY\1\0" + (char) header.length() + "\0" + header + format).get(0));
    }
    return new ByteArrayInputStream(bytes.toByteArray());
  }
}
