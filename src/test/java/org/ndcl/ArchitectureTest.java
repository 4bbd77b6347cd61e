package org.ndcl;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("host")
class ArchitectureTest {
  /** A package may use only those after it. */
  private static final List<String> LAYERS =
      List.of(
          "org.ndcl.testing",
          "org.ndcl.interop",
          "org.ndcl.io",
          "org.ndcl",
          "org.ndcl.internal.dlpack",
          "org.ndcl.internal.ops",
          "org.ndcl.internal.lazy",
          "org.ndcl.internal.opencl",
          "org.ndcl.internal.jvm",
          "org.ndcl.internal.backend",
          "org.ndcl.internal.npy",
          "org.ndcl.internal.spectral",
          "org.ndcl.internal.layout",
          "org.ndcl.internal.text",
          "org.ndcl.core");

  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .importUrl(Nd.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void importsPointDownOnly() {
    assertThat(LIBRARY).extracting(JavaClass::getPackageName).isNotEmpty().isSubsetOf(LAYERS);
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
  void onlyTheOpenClBackendCallsTheDriver() {
    noClasses()
        .that()
        .resideOutsideOfPackage("org.ndcl.internal.opencl")
        .should()
        .accessClassesThat()
        .resideInAPackage("org.jocl")
        .check(LIBRARY);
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
