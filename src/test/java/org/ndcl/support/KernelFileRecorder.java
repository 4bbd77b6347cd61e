package org.ndcl.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestPlan;

/**
 * Writes which {@code .cl} files a run of the suite compiled for which device, to the file that the
 * configuration parameter {@code kernelFiles} names. {@code scripts/test} checks that none is
 * missing.
 */
public final class KernelFileRecorder extends Handler implements TestExecutionListener {
  private static final String PARAMETER = "kernelFiles";
  private static final Pattern FILE_START = Pattern.compile("#line 1 \"(\\w+\\.cl)\"");

  private final Logger logger = Logger.getLogger("org.ndcl.kernels");
  private final Set<String> lines = new ConcurrentSkipListSet<>();

  @Override
  public void testPlanExecutionStarted(TestPlan plan) {
    if (plan.getConfigurationParameters().get(PARAMETER).isPresent()) {
      logger.setLevel(Level.ALL);
      logger.setUseParentHandlers(false);
      logger.addHandler(this);
    }
  }

  @Override
  public void publish(LogRecord built) {
    String heading = built.getMessage().lines().findFirst().orElseThrow();
    FILE_START
        .matcher(built.getMessage())
        .results()
        .forEach(file -> lines.add(file.group(1) + " " + heading));
  }

  @Override
  public void testPlanExecutionFinished(TestPlan plan) {
    plan.getConfigurationParameters().get(PARAMETER).map(Path::of).ifPresent(this::write);
  }

  private void write(Path file) {
    try {
      Files.write(file, lines);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
