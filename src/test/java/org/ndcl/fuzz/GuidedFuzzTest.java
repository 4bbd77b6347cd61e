package org.ndcl.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.support.ForkedJvm;

/** Runs Jazzer on each target under a small heap. A failure prints the input and keeps it. */
@Tag("host")
@Tag("full")
class GuidedFuzzTest {
  private static final int RUNS = 30_000;
  private static final String READERS =
      String.join(
          ":",
          "org.ndcl.io.**",
          "org.ndcl.internal.format.**",
          "org.ndcl.internal.layout.**",
          "org.ndcl.internal.ops.DeviceFilter",
          "org.ndcl.internal.ops.linalg.Subscripts",
          "org.ndcl.internal.ops.linalg.Einsum**",
          "com.eclipsesource.json.**",
          "de.siegmar.fastcsv.reader.**",
          "java.util.zip.ZipFile**");

  @ParameterizedTest
  @EnumSource
  void jazzerFindsNothing(
      FuzzTarget.Name name, @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder)
      throws Exception {
    FuzzTarget target = name.in(folder);
    Path corpus = Files.createDirectory(folder.resolve("corpus"));
    for (byte[] seed : target.seeds()) {
      Files.write(Files.createTempFile(corpus, "seed", ""), seed);
    }
    HexFormat escapes = HexFormat.of().withPrefix("\\x");
    List<String> words =
        target.words().stream()
            .map(word -> '"' + escapes.formatHex(word.getBytes(ISO_8859_1)) + '"')
            .toList();

    String output =
        ForkedJvm.run(
            Starter.class,
            List.of(),
            "-Dfuzz.target=" + name,
            "-Dfuzz.folder=" + folder,
            "--target_class=" + Entry.class.getName(),
            "--instrumentation_includes=" + READERS,
            "--custom_hook_includes=" + READERS,
            "--reproducer_path=" + folder,
            "-artifact_prefix=" + folder + "/",
            "-dict=" + Files.write(folder.resolve("words"), words),
            "-max_len=" + FuzzTarget.MAX_INPUT_LENGTH,
            "-runs=" + RUNS,
            "-seed=1",
            corpus.toString());

    assertThat(output).contains("Done " + RUNS + " runs");
  }

  /**
   * Jazzer's memory limit goes by the peak resident size, which on Linux starts from the parent's.
   * The suite's JVM may have held gigabytes, so this small one stands between them.
   */
  static final class Starter {
    private Starter() {}

    public static void main(String[] args) throws ClassNotFoundException {
      Class<?> jazzer =
          Class.forName(
              "com.code_intelligence.jazzer.Jazzer", false, Starter.class.getClassLoader());
      List<String> flags = List.of("-Xmx128m", args[0], args[1]);
      System.out.print(ForkedJvm.run(jazzer, flags, Arrays.copyOfRange(args, 2, args.length)));
    }
  }

  /** What Jazzer calls. */
  public static final class Entry {
    private static final FuzzTarget TARGET =
        FuzzTarget.Name.valueOf(System.getProperty("fuzz.target"))
            .in(Path.of(System.getProperty("fuzz.folder")));

    private Entry() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
      TARGET.check(input);
    }
  }
}
