package org.ndcl.internal.opencl.source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ndcl.internal.util.Memoized;

/**
 * Selects the parts of {@code kernels/common/library} that one kernel needs, since build time grows
 * with all that a driver parses.
 *
 * <p>The unit is a paragraph, the text between blank lines. It is needed if one of its macros or
 * functions is named. A paragraph with {@code $T} is a template, expanded once for {@code float}
 * and once for {@code double}. Within a function whose name ends in a type, the macro {@code
 * THIS_REAL} is that type.
 */
final class KernelLibrary {
  private static final List<String> OWN_MATHS =
      List.of("reals", "series", "exponential", "logarithm", "circular", "algebraic");
  private static final List<String> REALS = List.of("float", "double");

  /** Git may check the files out with Windows' line ends. */
  private static final Pattern BLANK_LINE = Pattern.compile("\n\r?\n");

  private static final Pattern COMMENT = Pattern.compile("//.*");
  private static final Pattern DEFINITION =
      Pattern.compile("(?m)^(?:#define (\\w+)|static inline \\S+ (\\w+)\\()");
  private static final Memoized<Map<String, String>> WITH_OWN_MATHS =
      new Memoized<>(
          () -> paragraphsByName(OWN_MATHS.stream().map(file -> "maths/" + file).toList()));
  private static final Memoized<Map<String, String>> WITH_DRIVER_MATHS =
      new Memoized<>(() -> paragraphsByName(List.of("driver_maths")));

  /** The words of each file and paragraph, which are the same for every kernel. */
  private static final Map<String, Set<String>> FIXED_WORDS = new ConcurrentHashMap<>();

  private final Map<String, String> paragraphs;
  private final Set<String> names = new HashSet<>();
  private final Set<String> visited = new HashSet<>();
  private final StringBuilder text = new StringBuilder();

  /**
   * Collects the paragraphs that the macros and the files' texts need, each after those that it
   * depends on.
   */
  KernelLibrary(String macros, List<String> fileTexts, boolean hasOwnMaths) {
    paragraphs = (hasOwnMaths ? WITH_OWN_MATHS : WITH_DRIVER_MATHS).get();
    link(wordsOf(macros));
    fileTexts.forEach(this::linkFixed);
  }

  String text() {
    return text.toString();
  }

  /** Every word of the source and of the paragraphs. */
  Set<String> names() {
    return names;
  }

  /**
   * The words of a source outside its comments, in order. A regular expression would cost the JIT
   * compiler about as much as loading the kernel costs the driver.
   */
  static Set<String> wordsOf(String source) {
    Set<String> words = new LinkedHashSet<>();
    char[] chars = (source + "\n").toCharArray();
    for (int start = 0, end = 0; start < chars.length; start = ++end) {
      while (chars[end] == '_' || Character.isLetterOrDigit(chars[end])) {
        end++;
      }
      if (end > start) {
        words.add(source.substring(start, end));
      }
      if (chars[end] == '/' && chars[end + 1] == '/') {
        while (chars[end] != '\n') {
          end++;
        }
      }
    }
    return words;
  }

  private void linkFixed(String fixedText) {
    link(FIXED_WORDS.computeIfAbsent(fixedText, KernelLibrary::wordsOf));
  }

  private void link(Set<String> words) {
    names.addAll(words);
    for (String word : words) {
      String paragraph = paragraphs.get(word);
      if (paragraph != null && visited.add(paragraph)) {
        linkFixed(paragraph);
        text.append(paragraph).append('\n');
      }
    }
  }

  private static Map<String, String> paragraphsByName(List<String> mathsFiles) {
    List<String> files = new ArrayList<>(List.of("convert", "ops"));
    files.addAll(mathsFiles);
    Map<String, String> found = new HashMap<>();
    for (String file : files) {
      for (String commented : BLANK_LINE.split(KernelSource.read("common/library/" + file), -1)) {
        String template = COMMENT.matcher(commented).replaceAll("");
        for (String real : template.contains("$T") ? REALS : REALS.subList(0, 1)) {
          index(template.replace("$T", real), found);
        }
      }
    }
    return found;
  }

  private static void index(String paragraph, Map<String, String> found) {
    for (Matcher definition = DEFINITION.matcher(paragraph); definition.find(); ) {
      String function = definition.group(2);
      if (function == null) {
        found.put(definition.group(1), paragraph);
      } else {
        String type = function.substring(function.lastIndexOf('_') + 1);
        found.put(function, "#undef THIS_REAL\n#define THIS_REAL " + type + "\n" + paragraph);
      }
    }
  }
}
