package org.ndcl.internal.opencl;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives a kernel those paragraphs of the files in {@code kernels/library} that it needs, since a
 * driver's time grows with all that it parses. A paragraph is needed if one of its macros or
 * functions is named. A name that ends in {@code _$T} stands for those that end in {@code _float}
 * and {@code _double}, and so does each {@code $T} in its paragraph.
 */
final class KernelLibrary {
  private static final List<String> FILES = List.of("convert", "ops", "circular");
  private static final List<String> REALS = List.of("float", "double");
  private static final Pattern COMMENT = Pattern.compile("//.*");
  private static final Pattern NAME = Pattern.compile("\\w+");
  private static final Pattern DEFINITION =
      Pattern.compile("(?m)^(?:#define (\\w+)|(?:static|OUT_OF_LINE).*? ([a-z]\\w*)\\()");
  private static final Map<String, String> PARAGRAPHS = paragraphsByName();

  private final Set<String> names = new HashSet<>();
  private final Set<String> visited = new HashSet<>();
  private final StringBuilder text = new StringBuilder();

  /** Takes what the source needs, each paragraph after those that it needs in turn. */
  KernelLibrary(String source) {
    link(COMMENT.matcher(source).replaceAll(""));
  }

  String text() {
    return text.toString();
  }

  /** Every word of the source and of the paragraphs. */
  Set<String> names() {
    return names;
  }

  private void link(String source) {
    Set<String> words = new LinkedHashSet<>();
    for (Matcher word = NAME.matcher(source); word.find(); ) {
      words.add(word.group());
    }
    names.addAll(words);
    for (String word : words) {
      String paragraph = PARAGRAPHS.get(word);
      if (paragraph != null && visited.add(paragraph)) {
        link(paragraph);
        text.append(paragraph).append('\n');
      }
    }
  }

  private static Map<String, String> paragraphsByName() {
    Map<String, String> paragraphs = new HashMap<>();
    for (String file : FILES) {
      for (String commented : KernelSource.read("library/" + file).split("\n\n", -1)) {
        String template = COMMENT.matcher(commented).replaceAll("");
        for (String real : template.contains("$T") ? REALS : REALS.subList(0, 1)) {
          String paragraph = template.replace("$T", real);
          for (Matcher found = DEFINITION.matcher(paragraph); found.find(); ) {
            paragraphs.put(found.group(found.group(1) != null ? 1 : 2), paragraph);
          }
        }
      }
    }
    return paragraphs;
  }
}
