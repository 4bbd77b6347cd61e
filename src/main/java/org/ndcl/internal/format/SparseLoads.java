package org.ndcl.internal.format;

import java.io.IOException;
import java.util.Locale;
import org.ndcl.SparseArray;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.sparse.Csr;

/**
 * What the loads of sparse matrices share. A reader checks its file and makes the matrix on {@code
 * jvm}, so that a bad file never reaches a kernel.
 */
public final class SparseLoads {
  /** A row takes memory even if it is empty, and a list of entries need not mention it. */
  private static final long MAX_ROWS_BEYOND_ENTRIES = 1 << 26;

  private SparseLoads() {}

  /** Checks the options, and returns a load that puts the reader's matrix where they ask. */
  public static FileCalls.Load<SparseArray> of(
      String function, ArrayOption[] options, FileCalls.Load<Csr> reader) {
    Options asked =
        ArrayAccess.get().options(function, options).allow(Options.Key.DTYPE, Options.Key.DEVICE);
    return input -> {
      try (Csr read = reader.from(input)) {
        DType dtype = asked.dtype(read.dtype());
        Options target = new Options(function).add(dtype).add(asked.deviceOrDefault(dtype));
        return ArrayAccess.get().wrapMatrix(read.convert(target), SparseArray.class);
      }
    };
  }

  /** Keeps a few bytes of header from taking gigabytes. */
  public static void requireRowsWithinLimit(Shape shape, long entries) throws IOException {
    if (shape.get(0) - entries > MAX_ROWS_BEYOND_ENTRIES) {
      throw new IOException(
          String.format(
              Locale.ROOT,
              "it claims %,d rows for %,d entries, and the limit is %,d more rows than entries; if it"
                  + " is not damaged, store the transpose, or pass its entries to Sparse.fromCoo",
              shape.get(0),
              entries,
              MAX_ROWS_BEYOND_ENTRIES));
    }
  }
}
