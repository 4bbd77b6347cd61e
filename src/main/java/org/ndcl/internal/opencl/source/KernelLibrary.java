package org.ndcl.internal.opencl.source;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.util.Memoized;

/**
 * Selects the parts of {@code kernels/common/library} that one kernel needs, since build time grows
 * with all that a driver parses.
 *
 * <p>The unit is a paragraph, the text between blank lines. It is needed if one of its macros or
 * functions is named. A paragraph with {@code $T} is a template, expanded once for {@code float}
 * and once for {@code double}. Each operation that the IR defines by others is a paragraph too,
 * rendered when a kernel first names it.
 */
final class KernelLibrary {
  private static final List<String> FILES = List.of("convert", "ops");
  private static final List<DType> REALS = List.of(DType.FLOAT32, DType.FLOAT64);

  /** Git may check the files out with Windows' line ends. */
  private static final Pattern BLANK_LINE = Pattern.compile("\n\r?\n");

  private static final Pattern COMMENT = Pattern.compile("//.*");
  private static final Pattern DEFINITION =
      Pattern.compile("(?m)^(?:#define (\\w+)|static inline \\S+ (\\w+)\\()");
  private static final Memoized<Map<String, Memoized<String>>> PARAGRAPHS =
      new Memoized<>(KernelLibrary::paragraphsByName);

  /** The words of each file and paragraph, which are the same for every kernel. */
  private static final Map<String, Set<String>> FIXED_WORDS = new ConcurrentHashMap<>();

  private final Set<String> names = new HashSet<>();
  private final Set<String> visited = new HashSet<>();
  private final StringBuilder text = new StringBuilder();

  /**
   * Collects the paragraphs that the macros and the files' texts need, each after those that it
   * depends on.
   */
  KernelLibrary(String macros, List<String> fileTexts) {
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
      Memoized<String> paragraph = PARAGRAPHS.get().get(word);
      if (paragraph != null && visited.add(paragraph.get())) {
        linkFixed(paragraph.get());
        text.append(paragraph.get()).append('\n');
      }
    }
  }

  private static Map<String, Memoized<String>> paragraphsByName() {
    Map<String, Memoized<String>> found = new HashMap<>();
    for (String file : FILES) {
      for (String commented : BLANK_LINE.split(KernelSource.read("common/library/" + file), -1)) {
        String template = COMMENT.matcher(commented).replaceAll("");
        for (DType real : template.contains("$T") ? REALS : REALS.subList(0, 1)) {
          index(template.replace("$T", TypeNames.of(real)), found);
        }
      }
    }
    for (Op op : Op.values()) {
      for (DType real : REALS) {
        if (op.isDefined(real)) {
          found.put(
              OpText.functionName(op, real),
              new Memoized<>(() -> FunctionRenderer.render(op, real)));
        }
      }
    }
    return found;
  }

  private static void index(String paragraph, Map<String, Memoized<String>> found) {
    for (Matcher definition = DEFINITION.matcher(paragraph); definition.find(); ) {
      String macro = definition.group(1);
      found.put(macro != null ? macro : definition.group(2), new Memoized<>(() -> paragraph));
    }
  }
}
