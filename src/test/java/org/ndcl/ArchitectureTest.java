package org.ndcl;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("host")
class ArchitectureTest {
  /**
   * A package may use only its own layer and those after it. In ArchUnit's patterns, {@code .*} is
   * any direct subpackage, {@code ..} is a package with all its subpackages, and {@code [a|b]} is
   * either.
   */
  private static final List<String> LAYERS =
      List.of(
          "org.ndcl.testing",
          "org.ndcl.interop",
          "org.ndcl.io",
          "org.ndcl.internal.format.plot",
          "org.ndcl.internal.format.csv",
          "org.ndcl.internal.format.image",
          "org.ndcl.internal.format.mtx",
          "org.ndcl.internal.format.npy",
          "org.ndcl.internal.format.safetensors",
          "org.ndcl.internal.format",
          "org.ndcl",
          "org.ndcl.internal.dlpack",
          "org.ndcl.internal.[ops.*|grad]",
          "org.ndcl.internal.ops",
          "org.ndcl.internal.[lazy|tracking]",
          "org.ndcl.internal.opencl",
          "org.ndcl.internal.opencl.kernels",
          "org.ndcl.internal.opencl.runtime",
          "org.ndcl.internal.opencl.direct",
          "org.ndcl.internal.opencl.source",
          "org.ndcl.internal.jvm..",
          "org.ndcl.internal.backend",
          "org.ndcl.internal.ir.math",
          "org.ndcl.internal.ir",
          "org.ndcl.internal.memory",
          "org.ndcl.internal.optimize",
          "org.ndcl.internal.spectral",
          "org.ndcl.internal.util",
          "org.ndcl.internal.layout",
          "org.ndcl.internal.text",
          "org.ndcl.core");

  private static final int MAX_FILES_PER_FOLDER = 30;
  private static final Pattern TAG = Pattern.compile("@[\\w.]*Tag\\(\"([^\"]*)\"\\)");

  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .importUrl(Nd.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void importsPointDownOnly() {
    classes().should().resideInAnyPackage(LAYERS.toArray(String[]::new)).check(LIBRARY);
    for (int layer = 1; layer < LAYERS.size(); layer++) {
      noClasses()
          .that()
          .resideInAPackage(LAYERS.get(layer))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(LAYERS.subList(0, layer).toArray(String[]::new))
          .check(LIBRARY);
    }
  }

  @Test
  void theManualNamesEveryPackage() throws IOException {
    String manual = Files.readString(Path.of("docs/architecture.md"));
    String table = manual.substring(manual.indexOf("## Layers"), manual.indexOf("The `.cl` files"));
    Stream<String> named =
        table
            .lines()
            .filter(line -> line.startsWith("| `"))
            .flatMap(line -> Stream.of(line.split("\\|")[1].replaceAll("[` ]", "").split(",")));
    assertThat(named)
        .containsExactlyInAnyOrderElementsOf(
            LIBRARY.stream()
                .map(each -> each.getPackageName().replace("org.ndcl.", ""))
                .distinct()
                .toList());
  }

  /** The configurations would take a misspelt tag for none. */
  @Test
  void testsUseOnlyTheDocumentedTags() throws IOException {
    String manual = Files.readString(Path.of("CONTRIBUTING.md"));
    String table = manual.substring(manual.indexOf("| tag |"));
    try (Stream<Path> files = Files.walk(Path.of("src/test/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        TAG.matcher(Files.readString(file))
            .results()
            .forEach(
                tag -> assertThat(table).as("%s", file).contains("| `" + tag.group(1) + "` |"));
      }
    }
  }

  @Test
  void onlyTheOpenClBackendCallsTheDriver() {
    noClasses()
        .that()
        .resideOutsideOfPackage("org.ndcl.internal.opencl..")
        .should()
        .accessClassesThat()
        .resideInAPackage("org.jocl")
        .check(LIBRARY);
  }

  @Test
  void theIrKnowsNoMemory() {
    noClasses()
        .that()
        .resideInAPackage("org.ndcl.internal.ir..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.ndcl.internal.memory")
        .check(LIBRARY);
  }

  /** {@code org.ndcl.core} is left out: it is public, so its classes cannot move. */
  @Test
  void noFolderOfSourcesIsCrowded() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src"))) {
      Map<Path, Long> counts =
          files
              .filter(file -> Files.isRegularFile(file) && !file.endsWith("package-info.java"))
              .filter(file -> !file.startsWith("src/main/java/org/ndcl/core"))
              .collect(groupingBy(Path::getParent, counting()));
      assertThat(counts)
          .isNotEmpty()
          .allSatisfy(
              (folder, count) ->
                  assertThat(count)
                      .as("files in %s", folder)
                      .isLessThanOrEqualTo(MAX_FILES_PER_FOLDER));
    }
  }

  @Test
  void onlyTheTestingPackageNeedsTestLibraries() {
    noClasses()
        .that()
        .resideOutsideOfPackage("org.ndcl.testing")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.assertj..", "org.junit..", "org.opentest4j..")
        .check(LIBRARY);
  }

  @Test
  void noPublicSignatureShowsAnInternalType() {
    List<JavaMember> published =
        LIBRARY.stream()
            .filter(type -> !type.getPackageName().contains(".internal"))
            .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(type -> type.getMembers().stream())
            .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
            .toList();
    assertThat(published)
        .flatExtracting(JavaMember::getAllInvolvedRawTypes)
        .extracting(JavaClass::getName)
        .contains(NdArray.class.getName())
        .noneMatch(name -> name.startsWith("org.ndcl.internal"));
  }
}
