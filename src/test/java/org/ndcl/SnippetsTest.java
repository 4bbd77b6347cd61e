package org.ndcl;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.console.ConsoleLauncher;
import org.ndcl.support.ForkedJvm;

/**
 * Turns each Java block of the README and the manual into a test class, compiles them all, and runs
 * them in a folder of their own. It takes a CPU device as a reader would have it.
 */
@Tag("small-work")
class SnippetsTest {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```java\\n(.*?)^```");
  private static final Pattern IMPORT = Pattern.compile("(?m)^import .*$");

  private static final String CLASS =
      """
      import static org.ndcl.core.DType.*;
      import java.nio.file.*;
      import java.util.*;
      import org.apache.commons.math3.linear.*;
      import org.ndcl.*;
      import org.ndcl.core.*;
      import org.ndcl.interop.*;
      import org.ndcl.io.*;
      import org.ndcl.testing.*;
      %s
      class %s extends SnippetContext {
      %s
      }
      """;

  private static final String METHOD =
      """
      @org.junit.jupiter.api.Test void runs() throws Exception {
      %s
      }
      """;

  @Test
  void everySnippetCompilesAndRuns(@TempDir Path folder) throws IOException {
    List<Path> pages = new ArrayList<>(List.of(Path.of("README.md")));
    try (Stream<Path> manual = Files.list(Path.of("docs"))) {
      manual.filter(page -> page.toString().endsWith(".md")).forEach(pages::add);
    }
    // Its blocks need a cluster, so the tests in spark/ run them.
    pages.remove(Path.of("docs", "spark.md"));
    List<String> sources = new ArrayList<>();
    for (Path page : pages) {
      for (MatchResult block : BLOCK.matcher(Files.readString(page)).results().toList()) {
        String name = page.getFileName().toString().replaceAll("\\W", "_") + sources.size();
        sources.add(
            Files.writeString(folder.resolve(name + ".java"), asClass(name, block.group(1)))
                .toString());
      }
    }
    assertThat(sources).hasSizeGreaterThan(20);

    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-proc:none", "-encoding", "UTF-8", "-cp", System.getProperty("java.class.path")));
    arguments.addAll(sources);
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, arguments.toArray(String[]::new));
    assertThat(status).as("%s", errors).isZero();

    String output =
        ForkedJvm.runIn(
            folder,
            ConsoleLauncher.class,
            List.of("--add-opens=java.base/java.nio=ALL-UNNAMED"),
            "execute",
            "--details=summary",
            "--include-engine=junit-jupiter",
            "--include-classname=.*",
            "--class-path=.",
            "--scan-class-path=.");
    Matcher passed = Pattern.compile("(\\d+) tests successful").matcher(output);
    assertThat(passed.find()).as(output).isTrue();
    assertThat(Integer.parseInt(passed.group(1))).isGreaterThanOrEqualTo(sources.size());
  }

  /** A snippet is statements, unless it is itself a test method. */
  private static String asClass(String name, String snippet) {
    String imports =
        IMPORT.matcher(snippet).results().map(MatchResult::group).collect(Collectors.joining("\n"));
    String code = IMPORT.matcher(snippet).replaceAll("").strip();
    return CLASS.formatted(imports, name, code.startsWith("@") ? code : METHOD.formatted(code));
  }
}
