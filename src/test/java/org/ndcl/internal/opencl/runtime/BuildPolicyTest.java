package org.ndcl.internal.opencl.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.internal.opencl.runtime.BuildPolicy.COMPILE_NANOS;
import static org.ndcl.internal.opencl.runtime.BuildPolicy.FIRST_COMPILE_NANOS;
import static org.ndcl.internal.opencl.runtime.BuildPolicy.LOAD_NANOS;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("host")
class BuildPolicyTest {
  private final Set<String> onDisk = new HashSet<>();
  private BuildPolicy<String> policy = new BuildPolicy<>(onDisk::contains);

  @Test
  void aShortProgramCompilesNothing() {
    assertThat(run("a", FIRST_COMPILE_NANOS - 1)).isEmpty();
    assertThat(run("a", 1)).containsExactly("a");
  }

  @Test
  void laterKernelsCostLessThanTheFirst() {
    assertThat(run("a", FIRST_COMPILE_NANOS)).containsExactly("a");
    assertThat(run("b", COMPILE_NANOS - 1)).isEmpty();
    assertThat(run("b", 1)).containsExactly("b");
  }

  @Test
  void aKernelOnDiskOnlyHasToRepayItsLoading() {
    onDisk.add("a");
    assertThat(run("a", LOAD_NANOS - 1)).isEmpty();
    assertThat(run("a", 1)).containsExactly("a");
    assertThat(run("b", COMPILE_NANOS)).as("the compiler has not started").isEmpty();
  }

  @Test
  void theCostliestGoesFirst() {
    assertThat(run("cheap", COMPILE_NANOS)).isEmpty();
    assertThat(run("costly", 2 * COMPILE_NANOS)).isEmpty();
    assertThat(run("long", FIRST_COMPILE_NANOS)).containsExactly("long", "costly", "cheap");
  }

  @Test
  void timeDuringACompilationPaysForNoOther() {
    policy.record("a", "a", FIRST_COMPILE_NANOS);
    assertThat(policy.takeDue()).isEqualTo("a");
    assertThat(policy.record("b", "b", FIRST_COMPILE_NANOS)).isFalse();
    policy.forget("a");
    assertThat(run("b", COMPILE_NANOS)).containsExactly("b");
  }

  @Test
  void briefWorkThatNeverRecursBuildsNothing() {
    for (int i = 0; i < 2000; i++) {
      assertThat(run("kernel " + i, BuildPolicy.SINGLE_RUN_NANOS - 1)).isEmpty();
    }
    assertThat(policy.keys()).hasSize(1024);
  }

  @Test
  void aRepeatedProgramOfManyBriefKernelsFillsTheCache() {
    List<Integer> cached = new ArrayList<>();
    for (int launch = 0; launch < 4; launch++) {
      policy = new BuildPolicy<>(onDisk::contains);
      for (int step = 0; step < 8; step++) {
        for (int kernel = 0; kernel < 20; kernel++) {
          onDisk.addAll(run("kernel " + kernel, LOAD_NANOS / 3));
        }
      }
      cached.add(onDisk.size());
    }
    assertThat(cached).isSorted().doesNotHaveDuplicates().doesNotContain(0);
  }

  /** Notes a run in Java, and returns the kernels that are then built. */
  private List<String> run(String kernel, long nanos) {
    List<String> built = new ArrayList<>();
    if (policy.record(kernel, kernel, nanos)) {
      for (Object due = policy.takeDue(); due != null; due = policy.takeDue()) {
        built.add((String) due);
        policy.forget(due);
      }
    }
    return built;
  }
}
