package org.ndcl.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs a class in a JVM of its own, with this JVM's class path and ndcl settings. */
public final class ForkedJvm {
  private static final int PATIENCE_MINUTES = 5;

  private ForkedJvm() {}

  /** Returns all that the program printed, after asserting that it succeeded. */
  public static String run(Class<?> main, List<String> jvmOptions, String... args) {
    return run(main, Map.of(), jvmOptions, args);
  }

  public static String run(
      Class<?> main, Map<String, String> environment, List<String> jvmOptions, String... args) {
    ProcessBuilder builder = new ProcessBuilder(command(main, jvmOptions, args));
    builder.environment().putAll(environment);
    return outputOf(builder);
  }

  /** With another working directory. */
  public static String runIn(Path folder, Class<?> main, List<String> jvmOptions, String... args) {
    return outputOf(new ProcessBuilder(command(main, jvmOptions, args)).directory(folder.toFile()));
  }

  public static List<String> command(Class<?> main, List<String> jvmOptions, String... args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--enable-native-access=ALL-UNNAMED");
    if (!Sweep.IS_FULL_RUN) {
      // Such a program ends before the optimising compiler repays its time.
      command.add("-XX:TieredStopAtLevel=1");
    }
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> name.startsWith("ndcl."))
        .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(args));
    return command;
  }

  private static String outputOf(ProcessBuilder builder) {
    try {
      Path log = Files.createTempFile("ndcl-fork", ".log");
      Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
      try {
        boolean ended = process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES);
        String output = Files.readString(log);
        assertThat(ended).as("the program ends; it printed:%n%s", output).isTrue();
        assertThat(process.exitValue()).as("exit status; it printed:%n%s", output).isZero();
        return output;
      } finally {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        Files.delete(log);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(e);
    }
  }
}
