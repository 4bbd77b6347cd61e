package org.ndcl;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.support.NumPyScript;

/**
 * Compares {@code docs/functions.md} with the public API. In each of its tables, the first column
 * names classes, and the second names members that all of those classes have. Only the tables of
 * other NumPy names differ.
 */
@Tag("host")
class FunctionIndexTest {
  private static final Pattern CODE = Pattern.compile("`([^`]+)`");
  private static final String FUNCTION_TABLE = "| class | functions | NumPy |";
  private static final String OTHER_NAMES_TABLE = "| NumPy | write |";
  private static final String ANY_TABLE = "|";
  private static final Set<String> OBJECT_METHODS = Set.of("equals", "hashCode", "toString");
  private static final Set<String> ENUM_METHODS = Set.of("values", "valueOf");

  @Test
  void listsEachPublicMemberOnceAndNothingElse() throws IOException {
    List<String> listed = new ArrayList<>();
    List<List<String>> rows = new ArrayList<>(rows(ANY_TABLE));
    rows.removeAll(rows(OTHER_NAMES_TABLE));
    for (List<String> row : rows) {
      for (String type : names(row.get(0))) {
        names(row.get(1)).forEach(member -> listed.add(type + "." + member));
      }
    }
    Set<String> members = publicMembers();

    assertThat(members.stream().filter(name -> !listed.contains(name)))
        .as("public members that the index lacks")
        .isEmpty();
    assertThat(listed.stream().filter(name -> !members.contains(name)))
        .as("names in the index that are not public members")
        .isEmpty();
    assertThat(listed).isNotEmpty().doesNotHaveDuplicates();
  }

  @Test
  void givesOneNumPyNameOrDashForEachFunction() throws IOException {
    assertThat(rows(FUNCTION_TABLE))
        .filteredOn(row -> !row.get(2).equals("–"))
        .isNotEmpty()
        .allSatisfy(row -> assertThat(row.get(2).split(", ")).hasSameSizeAs(names(row.get(1))));
  }

  @Test
  void saysOnlyOfAbsentNamesThatTheyHaveNoTwin() throws IOException {
    Set<String> members = publicMembers();

    assertThat(otherNames())
        .isNotEmpty()
        .map(
            name ->
                Pattern.compile("_(.?)")
                    .matcher(name)
                    .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT)))
        .noneMatch(name -> members.contains("Nd." + name));
  }

  @Test
  @Tag("numpy")
  void namesOnlyWhatNumPyHas() throws IOException, InterruptedException {
    Object[] names =
        Stream.concat(
                rows(FUNCTION_TABLE).stream().flatMap(row -> names(row.get(2)).stream()),
                otherNames())
            .toArray();

    assertThat(NumPyScript.run("find_missing_names.py", names))
        .as("names in the index that NumPy lacks")
        .isEmpty();
  }

  /** The NumPy names that the index says have no twin, without keywords and whole calls. */
  private static Stream<String> otherNames() throws IOException {
    return rows(OTHER_NAMES_TABLE).stream()
        .flatMap(row -> names(row.get(0)).stream())
        .filter(name -> name.matches("[\\w.]+"));
  }

  /** The cells of each row below the header, in the tables that start with this text. */
  private static List<List<String>> rows(String header) throws IOException {
    return Stream.of(Files.readString(Path.of("docs", "functions.md")).split("\n\n"))
        .filter(paragraph -> paragraph.startsWith(header))
        .flatMap(table -> table.lines().skip(2))
        .map(line -> Stream.of(line.substring(1).split("\\|")).map(String::strip).toList())
        .toList();
  }

  private static List<String> names(String cell) {
    return CODE.matcher(cell).results().map(match -> match.group(1)).toList();
  }

  /** Methods and constants, enum constants among them, as in {@code Csv.Format.header}. */
  private static Set<String> publicMembers() {
    URL library = Nd.class.getProtectionDomain().getCodeSource().getLocation();
    Set<String> members = new TreeSet<>();
    for (JavaClass type : new ClassFileImporter().importUrl(library)) {
      if (isPublicApi(type)) {
        String name = type.getName().substring(type.getPackageName().length() + 1);
        Stream.<JavaMember>concat(type.getMethods().stream(), type.getFields().stream())
            .filter(FunctionIndexTest::belongsInIndex)
            .forEach(member -> members.add(name.replace('$', '.') + "." + member.getName()));
      }
    }
    return members;
  }

  private static boolean isPublicApi(JavaClass type) {
    return !type.getName().startsWith("org.ndcl.internal.")
        && type.getModifiers().contains(JavaModifier.PUBLIC)
        && type.getEnclosingClass().map(FunctionIndexTest::isPublicApi).orElse(true);
  }

  private static boolean belongsInIndex(JavaMember member) {
    return member.getModifiers().contains(JavaModifier.PUBLIC)
        && !member.getModifiers().contains(JavaModifier.SYNTHETIC)
        && !OBJECT_METHODS.contains(member.getName())
        && !(member.getOwner().isEnum() && ENUM_METHODS.contains(member.getName()));
  }
}
