package org.ndcl.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a script from {@code src/test/python/checks}, for tests tagged {@code numpy}. */
public final class NumPyScript {
  private NumPyScript() {}

  /** Returns the script's output, and asserts that it succeeded. */
  public static String run(String script, Object... arguments)
      throws IOException, InterruptedException {
    String python = System.getenv("NDCL_PYTHON");
    assertThat(python).as("NDCL_PYTHON, the path of a Python that has NumPy").isNotNull();
    List<String> command = new ArrayList<>();
    command.add(python);
    command.add(Path.of("src", "test", "python", "checks", script).toString());
    for (Object argument : arguments) {
      command.add(argument.toString());
    }
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("exit status of %s after:%n%s", script, output).isZero();
    return output;
  }
}
