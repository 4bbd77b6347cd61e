package org.ndcl.support;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;

/** Reads the tables that the scripts in {@code src/test/python} record from NumPy. */
public final class Fixtures {
  private Fixtures() {}

  public static List<String[]> rows(String name) {
    try (InputStream in = Fixtures.class.getResourceAsStream("/fixtures/" + name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .map(line -> line.split("\\|", -1))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static long[] longs(String field) {
    return field.isEmpty()
        ? new long[0]
        : Arrays.stream(field.split(" ")).mapToLong(Long::parseLong).toArray();
  }

  public static int[] ints(String field) {
    return Arrays.stream(longs(field)).mapToInt(Math::toIntExact).toArray();
  }

  /** A vector on the default device, from little-endian bytes in hexadecimal. */
  public static NdArray vector(String hex, DType dtype) {
    ByteBuffer bytes = ByteBuffer.wrap(HexFormat.of().parseHex(hex)).order(ByteOrder.LITTLE_ENDIAN);
    return Nd.frombuffer(bytes, dtype, Shape.of(bytes.limit() / dtype.itemSize()));
  }
}
