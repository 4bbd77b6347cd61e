package org.ndcl.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Complex;

/**
 * Checks that a program gives the same bits on the default device as on {@code jvm}, and the bits
 * whose digest is recorded in {@code fixtures/digests}. All NaNs count as one value.
 *
 * <p>To record a table, empty its file and run its tests on {@code jvm} with the environment
 * variable {@code NDCL_RECORD_DIGESTS} set.
 */
public final class SameBits {
  private SameBits() {}

  /** The program makes its own inputs, on the default device. */
  public static void check(String table, String name, Supplier<NdArray> program) {
    check(table, name, program, (index, inJava) -> false);
  }

  /** An element may differ if it is excused, by its index and its value on {@code jvm}. */
  public static void check(
      String table,
      String name,
      Supplier<NdArray> program,
      BiPredicate<Integer, Object> isExcused) {
    Device jvm = Device.of("jvm");
    List<Object> elements = run(jvm, program);
    if (!Device.defaultDevice().equals(jvm)) {
      assertSame(name, run(Device.defaultDevice(), program), elements, isExcused);
    }
    String line = name + "|" + digest(elements);
    if (System.getenv("NDCL_RECORD_DIGESTS") != null) {
      append(Path.of("src/test/resources/fixtures/digests", table + ".txt"), line);
      return;
    }
    assertThat(Fixtures.rows("digests/" + table + ".txt"))
        .filteredOn(row -> row[0].equals(name))
        .extracting(row -> String.join("|", row))
        .containsExactly(line);
  }

  private static List<Object> run(Device device, Supplier<NdArray> program) {
    try (Device.Use use = device.use();
        Scope scope = Nd.scope()) {
      NdArray result = program.get();
      assertThat(result.device()).isEqualTo(device);
      return NaiveElements.read(result);
    }
  }

  private static void assertSame(
      String name,
      List<Object> actual,
      List<Object> inJava,
      BiPredicate<Integer, Object> isExcused) {
    assertThat(actual.size()).as(name).isEqualTo(inJava.size());
    for (int i = 0; i < actual.size(); i++) {
      if (!actual.get(i).equals(inJava.get(i)) && !isExcused.test(i, inJava.get(i))) {
        assertThat(actual.get(i)).as("%s, element %d", name, i).isEqualTo(inJava.get(i));
      }
    }
  }

  private static String digest(List<Object> elements) {
    CRC32C sum = new CRC32C();
    for (Object element : elements) {
      // The decimal text of a double differs between JDKs.
      String bits =
          element instanceof Complex z
              ? Double.doubleToLongBits(z.real()) + "," + Double.doubleToLongBits(z.imag())
              : element.toString();
      sum.update((bits + " ").getBytes(StandardCharsets.US_ASCII));
    }
    return "%08x".formatted(sum.getValue());
  }

  private static void append(Path file, String line) {
    try {
      Files.createDirectories(file.getParent());
      Files.write(file, List.of(line), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
