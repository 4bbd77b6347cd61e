package org.ndcl.internal.lazy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the build's step {@code LimitInlining} on a copy of the classes, which may have had it. */
@Tag("host")
class InliningTest {
  /** The default of {@code -XX:FreqInlineSize}. */
  private static final int MAX_INLINED_BYTES = 325;

  private static final Pattern INSTRUCTION = Pattern.compile("^ +(\\d+): [a-z]");

  @TempDir static Path classes;

  @BeforeAll
  static void runTheStep() throws Exception {
    Path compiled =
        Path.of(Planner.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    for (Path file : classFiles(compiled)) {
      Files.createDirectories(classes.resolve(file).getParent());
      Files.copy(compiled.resolve(file), classes.resolve(file));
    }
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process step =
        new ProcessBuilder(
                java,
                "-XX:TieredStopAtLevel=1",
                "src/build/java/LimitInlining.java",
                classes.toString())
            .redirectErrorStream(true)
            .start();
    byte[] output = step.getInputStream().readAllBytes();
    assertThat(step.waitFor()).as(new String(output, UTF_8)).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "lazy.EagerCall, tryRun",
    "lazy.Expression, defer",
    "lazy.KernelCall, addAll",
    "lazy.Planner, compute",
    "lazy.Planner, run",
    "layout.IndexParser, parse",
    "jvm.interpreter.JvmMap, run"
  })
  void aMethodWithMuchBelowItIsTooLongToInline(String type, String method) {
    assertThat(longestOverload(type, method)).isGreaterThan(MAX_INLINED_BYTES);
  }

  @ParameterizedTest
  @CsvSource({"lazy.Tensor, storage", "layout.Layout, size", "util.Fma, of", "ir.Kind, isFloating"})
  void accessorsAndArithmeticCanStillBeInlined(String type, String method) {
    assertThat(longestOverload(type, method)).isBetween(1, MAX_INLINED_BYTES);
  }

  @Test
  void everyClassPassesTheVerifier() throws Exception {
    List<URL> path = new ArrayList<>();
    path.add(classes.toUri().toURL());
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      path.add(Path.of(entry).toUri().toURL());
    }
    int methods = 0;
    try (URLClassLoader loader =
        new URLClassLoader(path.toArray(new URL[0]), ClassLoader.getPlatformClassLoader())) {
      for (Path file : classFiles(classes)) {
        String name = file.toString().replace(File.separatorChar, '.').replace(".class", "");
        if (name.startsWith("org.ndcl.")) {
          // Listing the methods links the class, which verifies it.
          methods += Class.forName(name, false, loader).getDeclaredMethods().length;
        }
      }
    }
    assertThat(methods).isGreaterThan(1000);
  }

  private static List<Path> classFiles(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(file -> file.toString().endsWith(".class"))
          .map(folder::relativize)
          .toList();
    }
  }

  /** The offset of its last instruction, plus one. */
  private static int longestOverload(String type, String method) {
    Path file = classes.resolve("org/ndcl/internal/" + type.replace('.', '/') + ".class");
    StringWriter listing = new StringWriter();
    PrintWriter out = new PrintWriter(listing);
    ToolProvider.findFirst("javap").orElseThrow().run(out, out, "-p", "-c", file.toString());
    int longest = 0;
    boolean isInMethod = false;
    for (String line : listing.toString().lines().toList()) {
      Matcher instruction = INSTRUCTION.matcher(line);
      if (line.isBlank() || line.contains(" " + method + "(")) {
        isInMethod = !line.isBlank();
      } else if (isInMethod && instruction.find()) {
        longest = Math.max(longest, Integer.parseInt(instruction.group(1)) + 1);
      }
    }
    return longest;
  }
}
