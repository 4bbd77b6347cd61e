package org.ndcl.interop;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Nd;

@Tag("host")
class OptionalDependenciesTest {
  private static final String ARROW_CLASSES = "org\\.ndcl\\.interop\\.Arrow.*";

  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .importUrl(Nd.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void onlyArrowsClassesUseArrowAndJackson() {
    noClasses()
        .that()
        .haveNameNotMatching(ARROW_CLASSES)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.arrow..", "com.fasterxml.jackson..")
        .orShould()
        .dependOnClassesThat()
        .haveNameMatching(ARROW_CLASSES)
        .check(LIBRARY);
  }

  @Test
  void onlyTheTestingPackageUsesAssertJAndJUnit() {
    noClasses()
        .that()
        .resideOutsideOfPackage("org.ndcl.testing..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.assertj..", "org.junit..", "org.opentest4j..", "org.ndcl.testing..")
        .check(LIBRARY);
  }
}
