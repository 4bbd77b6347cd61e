package org.ndcl.internal.lazy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * HotSpot's optimising compiler inlines a hot method into each of its callers, with all that it
 * calls in turn, unless its bytecode is longer than a limit. The methods here have many callers and
 * much below them. Were one shortened, it would be compiled again for each caller, at up to a
 * quarter of a second each, while the program ran unoptimised code.
 */
@Tag("host")
class InliningTest {
  /** The default of {@code -XX:FreqInlineSize}. */
  private static final int MAX_INLINED_BYTES = 325;

  private static final Pattern INSTRUCTION = Pattern.compile("^ +(\\d+): [a-z]");

  @ParameterizedTest
  @CsvSource({
    "lazy.EagerCall, tryRun",
    "lazy.Expression, defer",
    "lazy.KernelCall, addAll",
    "lazy.Planner, compute",
    "lazy.Planner, run"
  })
  void aMethodIsTooLongToInline(String type, String method) throws ClassNotFoundException {
    assertThat(longestOverload(Class.forName("org.ndcl.internal." + type), method))
        .isGreaterThan(MAX_INLINED_BYTES);
  }

  /** The offset of its last instruction, plus one. */
  private static int longestOverload(Class<?> type, String method) {
    String file = type.getResource(type.getSimpleName() + ".class").toString();
    StringWriter listing = new StringWriter();
    PrintWriter out = new PrintWriter(listing);
    ToolProvider.findFirst("javap").orElseThrow().run(out, out, "-p", "-c", file);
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
