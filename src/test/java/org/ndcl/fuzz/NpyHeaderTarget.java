package org.ndcl.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.ndcl.io.NpyFiles;

/** A header's text alone, in a file that is otherwise sound, so that its length may change. */
final class NpyHeaderTarget extends NpyTarget {
  private final byte[] data = new byte[512];

  NpyHeaderTarget(Path folder) {
    super(folder);
    new Random(1).nextBytes(data);
  }

  @Override
  List<byte[]> seeds() {
    return bytesOf(
        NpyFiles.header("<i8", "(3, 4)"),
        NpyFiles.header(">f2", "()"),
        NpyFiles.header("|b1", "(0, 3037000499, 3037000499)"),
        "{'descr': '>i2', 'fortran_order': True, 'shape': (5, 2), }\n",
        "{u\"shape\": (2L,), 'fortran_order': True, 'descr': u'c8'}",
        "{'descr': [('a\\'', '<f4', (2,))], 'fortran_order': False, 'shape': (1,)}");
  }

  @Override
  boolean read(byte[] input) throws IOException {
    return super.read(NpyFiles.withHeader(new String(input, ISO_8859_1), data));
  }
}
