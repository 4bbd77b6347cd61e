import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes Java sources from templates, because Java has no generics over primitive types. Run it as
 * {@code java ExpandTemplates.java TEMPLATE_FOLDER OUTPUT_FOLDER}. A template is Java with these
 * additions, whose blocks may nest:
 *
 * <pre>
 * #each Type; type         repeats the block for each row of a table
 * #  Float; float
 * #  Double; double
 * #file ${Type}Loops       starts a Java file; ${name} is a cell of the current row
 * #if ${type} in int long  keeps the block if the first word is among the others
 * #else
 * #end
 * #end
 * </pre>
 */
public final class ExpandTemplates {
  private static final Pattern CELL = Pattern.compile("\\$\\{(\\w+)}");

  private final Path template;
  private final List<String> lines;
  private final Map<String, StringBuilder> files = new HashMap<>();
  private String file = "";

  private ExpandTemplates(Path template) throws IOException {
    this.template = template;
    this.lines = Files.readAllLines(template);
  }

  public static void main(String[] arguments) throws IOException {
    Path templates = Path.of(arguments[0]);
    Path output = Files.createDirectories(Path.of(arguments[1]));
    Map<Path, String> sources = new HashMap<>();
    for (Path template : filesEndingIn(".template", templates)) {
      ExpandTemplates expansion = new ExpandTemplates(template);
      expansion.expand(0, expansion.lines.size(), Map.of());
      Path folder = output.resolve(templates.relativize(template.getParent()));
      String header = "// Generated from " + template.getFileName() + ". Edit that file.\n";
      expansion.files.forEach((name, text) -> sources.put(folder.resolve(name), header + text));
    }
    for (Path old : filesEndingIn(".java", output)) {
      if (!sources.containsKey(old)) {
        Files.delete(old);
      }
    }
    for (Map.Entry<Path, String> source : sources.entrySet()) {
      Path path = source.getKey();
      // An untouched file spares Maven a compilation.
      if (!Files.exists(path) || !Files.readString(path).equals(source.getValue())) {
        Files.createDirectories(path.getParent());
        Files.writeString(path, source.getValue());
      }
    }
  }

  private static List<Path> filesEndingIn(String suffix, Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(path -> path.toString().endsWith(suffix)).toList();
    }
  }

  private void expand(int from, int to, Map<String, String> cells) {
    for (int at = from; at < to; at++) {
      String line = substitute(at, cells);
      if (line.startsWith("#each ")) {
        at = repeat(at, cells);
      } else if (line.startsWith("#if ")) {
        at = choose(at, List.of(line.split(" +")), cells);
      } else if (line.startsWith("#file ")) {
        file = line.substring("#file ".length()) + ".java";
      } else if (line.startsWith("#") || file.isEmpty()) {
        throw error(at, "expected #each, #if or #file");
      } else {
        files.computeIfAbsent(file, name -> new StringBuilder()).append(line).append('\n');
      }
    }
  }

  /** Expands an {@code #each}, and returns the line of its {@code #end}. */
  private int repeat(int start, Map<String, String> cells) {
    String[] names = lines.get(start).substring("#each ".length()).split(";");
    int end = endOfBlock(start);
    int body = start + 1;
    while (lines.get(body).startsWith("# ")) {
      body++;
    }
    for (int row = start + 1; row < body; row++) {
      String[] values = substitute(row, cells).substring(1).split(";", -1);
      if (values.length != names.length) {
        throw error(row, "expected " + names.length + " cells");
      }
      Map<String, String> inner = new HashMap<>(cells);
      for (int i = 0; i < names.length; i++) {
        inner.put(names[i].strip(), values[i].strip());
      }
      expand(body, end, inner);
    }
    return end;
  }

  /** Expands an {@code #if}, and returns the line of its {@code #end}. */
  private int choose(int start, List<String> words, Map<String, String> cells) {
    if (words.indexOf("in") != 2) {
      throw error(start, "expected #if WORD in WORD...");
    }
    int middle = endOfBlock(start);
    int end = lines.get(middle).equals("#else") ? endOfBlock(middle) : middle;
    boolean holds = words.lastIndexOf(words.get(1)) > 2;
    expand(holds ? start + 1 : middle + 1, holds ? middle : end, cells);
    return end;
  }

  /** The line of the {@code #else} or {@code #end} that closes a block. */
  private int endOfBlock(int start) {
    for (int at = start + 1, depth = 0; at < lines.size(); at++) {
      String line = lines.get(at);
      if (line.startsWith("#each ") || line.startsWith("#if ")) {
        depth++;
      } else if (line.equals("#else") ? depth == 0 : line.equals("#end") && depth-- == 0) {
        return at;
      }
    }
    throw error(start, "the block has no #end");
  }

  private String substitute(int at, Map<String, String> cells) {
    return CELL.matcher(lines.get(at))
        .replaceAll(
            name -> {
              String value = cells.get(name.group(1));
              if (value == null) {
                throw error(at, "no table has " + name.group());
              }
              return Matcher.quoteReplacement(value);
            });
  }

  private IllegalArgumentException error(int at, String message) {
    return new IllegalArgumentException(template + ":" + (at + 1) + ": " + message);
  }
}
